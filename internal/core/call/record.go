package call

import (
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/core/api"
	"specgate/internal/openapi/request"
	"specgate/internal/openapi/spec"
	"specgate/internal/openapi/tool"
)

// Arguments returns the call's arguments, repaired, and without those that only shape its result.
func (p *Prepared) Arguments() *jsontree.Value {
	if p.tool.Takes(tool.FieldsArgument) {
		return p.arguments.Without(tool.FieldsArgument)
	}
	return p.arguments
}

// Body returns the body before it is encoded, and its media type; or nil.
func (p *Prepared) Body() (*jsontree.Value, string) {
	if p.values.Body == nil {
		return nil, ""
	}
	return p.values.Body.Value, p.values.Body.MediaType
}

// Reader returns the operation that reads the record which op is about: the one that its entry names as reads, or
// else the GET of the same path. It is nil if the caller has none.
func (s *Session) Reader(op *api.Operation) *api.Operation {
	reader := s.Grant.At(op, http.MethodGet, op.Operation.Path)
	if op.Entry.Reads != "" {
		reader = s.Grant.Named(op, op.Entry.Reads)
	}
	if reader == nil || !reader.ReadOnly {
		return nil
	}
	return reader
}

// ArgumentsFor returns what a call says of another operation's parameters: the path's variables, as far as the two
// paths run alike, and whatever else the other needs.
func (s *Session) ArgumentsFor(p *Prepared, other *api.Operation) *jsontree.Value {
	arguments := jsontree.NewObject()
	t, err := s.Grant.Tool(other)
	if err != nil {
		return arguments // its own call says what is wrong
	}
	renamed := sharedVariables(p.Operation.Operation.Path, other.Operation.Path)
	for _, value := range p.values.Values {
		if name := t.ParameterName(value.In, renamed[value.Name]); isInPath(value) && name != "" {
			arguments.Set(name, value.Value)
		}
	}
	offer := func(name string, value *jsontree.Value) {
		if name != "" && arguments.Get(name) == nil {
			arguments.Add(name, value)
		}
	}
	for _, value := range p.values.Values {
		// An optional id in the query names the record as much as one in the path.
		mayNameRecord := value.In == openapi3.ParameterInQuery && !choosesFields(value.Name)
		if name := t.NameOf(value.Name); t.Needs(name) || mayNameRecord || value.Required {
			offer(name, value.Value)
		}
	}
	body, _ := p.Body()
	for _, field := range body.Members() {
		if name := t.NameOf(field.Name); t.Needs(name) {
			offer(name, field.Value)
		}
	}
	return arguments
}

// choosingWords are in the names of parameters that cut a reply down to some of its fields. A view is not
// among them, since it may as well choose a draft.
var choosingWords = strings.Fields("field fields select columns projection mask only exclude excludes omit " +
	"attributes properties props minimal brief")

// choosesFields knows a parameter with which a read would not show the whole record.
func choosesFields(name string) bool {
	words := text.Words(name)
	return !slices.Contains(words, "id") && slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(choosingWords, word)
	})
}

// WithChosenFields adds to a read's arguments those of a call that choose fields. It is nil if there are none.
func (s *Session) WithChosenFields(p *Prepared, reader *api.Operation) *jsontree.Value {
	t, err := s.Grant.Tool(reader)
	if err != nil {
		return nil
	}
	arguments, isAdded := s.ArgumentsFor(p, reader), false
	for _, value := range p.values.Values {
		name := t.ParameterName(value.In, value.Name)
		if name != "" && value.In == openapi3.ParameterInQuery && arguments.Get(name) == nil {
			arguments, isAdded = arguments.Add(name, value.Value), true
		}
	}
	if !isAdded {
		return nil
	}
	return arguments
}

func isInPath(value request.Value) bool { return value.In == openapi3.ParameterInPath }

// sharedVariables returns what the second path calls each variable of the first, as far as they run alike.
func sharedVariables(path, other string) map[string]string {
	names, others := map[string]string{}, spec.SplitTemplate(other)
	for i, piece := range spec.SplitTemplate(path) {
		if i >= len(others) || piece.Variable != others[i].Variable || !piece.Variable && piece.Text != others[i].Text {
			break
		}
		if piece.Variable {
			names[piece.Text] = others[i].Text
		}
	}
	return names
}
