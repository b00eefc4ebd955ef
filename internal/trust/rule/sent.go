package rule

import (
	"net/url"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/request"
	"specgate/internal/openapi/tool"
)

// sent is the values of a request, in every way that an API might read them.
type sent struct {
	parts []part
	// strays are the objects and lists within a body's undeclared fields. An API may read any as the body itself.
	strays []*jsontree.Value
	// isOpen tells a value that is not known yet. It may be nil.
	isOpen func(*jsontree.Value) bool
}

// part is a value at the top of the path, the query or the body.
type part struct {
	place
	value *jsontree.Value
	// isEcho marks keys that were not given as arguments: those of a link, or of an object that is spread.
	isEcho bool
}

// moved stands for the value that a JSON Patch copies from elsewhere in the record.
var moved = jsontree.NewObject()

func keyed(key string, value *jsontree.Value) *jsontree.Value {
	return jsontree.NewObject(jsontree.Member{Name: key, Value: value})
}

// sentBy returns all that a call puts on the wire, with its pins and defaults.
func (in *inputs) sentBy(c Call) *sent {
	s := &sent{isOpen: c.IsOpen}
	for _, v := range c.Values.Values {
		s.addParameter(tool.Input{Key: v.Name, Parameter: v.Parameter}, v.Value)
	}
	if body := c.Values.Body; body != nil && in.form != tool.AFile {
		s.addBody(body.Value, in.TakesPatch())
	}
	in.addStrays(s)
	in.addQuery(s, c.Values.NextQuery)
	return s
}

// givenBy returns what the model gave, and what a link adds to that.
func (in *inputs) givenBy(c Call) *sent {
	s := &sent{isOpen: c.IsOpen}
	for _, given := range c.Arguments.Members() {
		switch input, isDeclared := in.named(given.Name); {
		case !isDeclared && (c.Values.Body == nil || c.Values.Body.Value.Get(given.Name) == nil):
			// It is one of specgate's own, and is not sent.
		case !isDeclared:
			s.addBody(keyed(given.Name, given.Value), false)
		case input.Parameter != nil:
			s.addParameter(input, given.Value)
		case input.Key != "":
			s.addBody(keyed(input.Key, given.Value), false)
		default:
			s.addBody(given.Value, in.TakesPatch())
		}
	}
	in.addStrays(s)
	in.addQuery(s, c.Values.NextQuery)
	return s
}

func (s *sent) addParameter(input tool.Input, value *jsontree.Value) {
	s.parts = append(s.parts, part{place: placeOf(input), value: keyed(input.Key, value)})
	if value.Kind() == jsontree.Object && spreads(input) {
		s.parts = append(s.parts, part{place: inQuery, value: value, isEcho: true})
	}
}

// addBody takes a JSON Patch as the fields that it writes. What it removes is null.
func (s *sent) addBody(body *jsontree.Value, takesPatch bool) {
	if !slices.ContainsFunc(body.Items(), tool.IsPatchOperation) {
		s.parts = append(s.parts, part{place: inBody, value: body})
		return
	}
	write := func(pointer, value *jsontree.Value) {
		key := strings.NewReplacer("/", ".", "~1", "/", "~0", "~").Replace(strings.TrimPrefix(pointer.Text(), "/"))
		s.parts = append(s.parts, part{place: inBody, value: keyed(key, value)})
	}
	for _, operation := range body.Items() {
		path, op := operation.GetInAnyCase("path"), strings.ToLower(operation.GetInAnyCase("op").Text())
		switch {
		case path.Kind() != jsontree.String:
			write(nil, moved)
		case op == "test":
		case op == "remove":
			write(path, jsontree.NewNull())
		case op == "move":
			write(operation.GetInAnyCase("from"), jsontree.NewNull())
			write(path, moved)
		case op == "add" || op == "replace":
			write(path, operation.GetInAnyCase("value"))
		default:
			write(path, moved)
		}
	}
	if !takesPatch { // it only looks like one, perhaps
		s.parts = append(s.parts, part{place: inBody, value: body})
	}
}

// addQuery adds the pairs of a link or a redirect.
func (in *inputs) addQuery(s *sent, query string) {
	if query == "" {
		return
	}
	request.FilterQuery(query, func(key, written string) bool {
		value := jsontree.NewString(written)
		if slices.Contains(in.lists, key) {
			value = jsontree.NewStrings(strings.Split(written, ","))
		}
		s.parts = append(s.parts, part{place: inQuery, value: keyed(key, value), isEcho: true})
		return false
	})
}

// valuesAt returns the call that a redirect to a URL would make of the tool. Path is the URL's, less the API's own.
func (in *inputs) valuesAt(path, query string) *request.Call {
	call := &request.Call{NextQuery: query}
	segments := strings.Split(strings.Trim(path, "/"), "/")
	for i, pattern := range strings.Split(strings.Trim(in.Operation.Path, "/"), "/") {
		for _, input := range in.all {
			if placeOf(input) == inPath && pattern == "{"+input.Key+"}" && i < len(segments) {
				written, _ := url.PathUnescape(segments[i]) // it comes from a parsed URL
				value := request.Value{Parameter: input.Parameter, Value: jsontree.NewString(written)}
				call.Values = append(call.Values, value)
			}
		}
	}
	return call
}
