//go:build corpus

package corpus

import (
	"cmp"
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/openapi/spec"
	"specgate/internal/openapi/tool"
	"specgate/internal/openapi/whitelist"
	"specgate/internal/reply/paging"
	"specgate/test/spectest"
)

var (
	pagingSample = flag.Int("sample", 0, "print this many providers' paged operations, one of each")
	pagingHalf   = flag.String("half", heldOut, "the half of the providers that -sample prints: "+tuned+" or "+heldOut)
)

// The rules were written with only the tuned half of the providers in view.
const (
	tuned   = "tuned"
	heldOut = "held-out"
)

// These say what counts as paged. They are looser than the rules under test, and share nothing with them.
var (
	positionName = regexp.MustCompile(`page(number|num|no|nr|index|token|key|id|after|start)?$|offset$|skip(token)?$|` +
		`cursor|marker$|continu(e|ation)|bookmark|(next|pagination|paging|start)token|^next|starting?after|` +
		`^start(index|at|position|row|record)$|^afterid$`)
	notPosition = regexp.MustCompile(`perpage|(home|web|landing|max)page|(zone|utc|tz|time)offset`)
	vagueName   = regexp.MustCompile(`^(start|from|after)$`)
	sizeName    = regexp.MustCompile(`limit|size|count|max|rows|perpage`)
	nextName    = regexp.MustCompile(`^(odata)?next(page)?(link|url|uri|token|cursor|marker)?$`)
	linkName    = regexp.MustCompile(`link|url|uri$|href`)
	tokenName   = regexp.MustCompile(`token|cursor|marker`)
	moreName    = regexp.MustCompile(`more|next|truncated`)
)

// tally counts one provider's paged list operations.
type tally struct {
	paged, recognised int
	// example is the operation with the least digest, which is as good as one drawn by lot.
	example string
}

// TestPagingIsRecognised gives each paged GET a full first page, made from its reply's schema, and counts those for
// which a next request comes out. Whether that request is the right one is for a reader of the sample to say.
func TestPagingIsRecognised(t *testing.T) {
	halves := map[string]map[string]*tally{tuned: {}, heldOut: {}}
	for _, name := range directory(t) {
		provider := strings.TrimSuffix(strings.Split(name, "/")[1], ".json")
		half := halves[[]string{tuned, heldOut}[digest(provider)%2]]
		half[provider] = cmp.Or(half[provider], &tally{})
		half[provider].addSpec(t, name)
	}
	for _, name := range []string{tuned, heldOut} {
		providers := slices.Collect(maps.Values(halves[name]))
		providers = slices.DeleteFunc(providers, func(p *tally) bool { return p.paged == 0 })
		var sum tally
		var shares float64
		for _, p := range providers {
			sum.paged, sum.recognised = sum.paged+p.paged, sum.recognised+p.recognised
			shares += float64(p.recognised) / float64(p.paged)
		}
		share := float64(sum.recognised) / float64(sum.paged)
		fmt.Printf("%s: %d of %d operations (%.1f%%); the mean of %d providers is %.1f%%\n",
			name, sum.recognised, sum.paged, 100*share, len(providers), 100*shares/float64(len(providers)))
		if share < 0.9 {
			t.Errorf("the %s half is below 90%%", name)
		}
		if name == *pagingHalf {
			slices.SortFunc(providers, func(a, b *tally) int {
				return cmp.Compare(digest(operationOf(a.example)), digest(operationOf(b.example)))
			})
			for _, p := range providers[:min(*pagingSample, len(providers))] {
				fmt.Printf("%d/%d %s\n", p.recognised, p.paged, p.example)
			}
		}
	}
}

func digest(s string) uint32 { return crc32.ChecksumIEEE([]byte(s)) }

func operationOf(example string) string {
	operation, _, _ := strings.Cut(example, "\n")
	return operation
}

func (c *tally) addSpec(t *testing.T, name string) {
	data, err := os.ReadFile(pathOf(name))
	if err != nil {
		t.Fatal(err)
	}
	doc, err := spectest.Parse(data)
	if err != nil {
		return // TestCorpus judges these
	}
	whole, _ := jsontree.Parse(data)
	paths := whole.Get("paths").Index()
	for _, op := range doc.Operations {
		if op.Method != http.MethodGet {
			continue
		}
		made, err := tool.New(whitelist.Pick{Name: "list", Operation: op, Entry: &whitelist.Entry{}}, tool.Policy{})
		if err != nil {
			continue
		}
		responses := paths.Get(op.Path).Get("get").Get("responses")
		response, _ := doc.Follow(cmp.Or(responses.Get("200"), responses.Get("2XX"), responses.Get("default")))
		if page := newFirstPage(doc, response); page.hasList && page.isPaged(op) {
			c.add(name, made, page)
		}
	}
}

func (c *tally) add(specName string, made *tool.Tool, first *firstPage) {
	style := made.Paging()
	page, _ := style.Read(paging.Step{}, jsontree.NewObject(), paging.Fetched{
		URL: &url.URL{Path: "/list"}, Header: first.header, Body: first.body.JSON(),
		Filter: func(query string) string { return query },
	})
	c.paged++
	next := "none " + page.Obstacle
	if page.Next != nil {
		c.recognised++
		query, _ := page.Next.Link()
		next = cmp.Or(query, style.Arguments(jsontree.NewObject(), *page.Next).String())
	}
	operation := specName + " " + made.Operation.Path
	if c.example != "" && digest(operationOf(c.example)) < digest(operation) {
		return
	}
	c.example = fmt.Sprintf("%s\n  next: %s\n  items: %q, among %s",
		operation, next, page.List.Path, text.Clip(strings.Join(first.names, " "), 250))
	for _, argument := range made.Schema().Get("properties").Members() {
		if name := text.Fold(argument.Name); argument.Name != tool.CursorArgument &&
			(positionName.MatchString(name) || vagueName.MatchString(name) || strings.Contains(next, argument.Name)) {
			c.example += fmt.Sprintf("\n  %s: %s", argument.Name, text.Clip(argument.Value.String(), 220))
		}
	}
}

// firstPage is a reply that has a next page, as far as a schema can tell what one looks like. Each text holds its
// own path. Numbers and flags are left out, unless they are named for what comes next.
type firstPage struct {
	doc              *spec.Document
	body             *jsontree.Value
	header           http.Header
	names            []string
	hasList, hasNext bool
}

const sampleLink = "https://api.invalid/list?from="

func newFirstPage(doc *spec.Document, response *jsontree.Value) *firstPage {
	p := &firstPage{doc: doc, header: http.Header{}}
	for _, content := range response.Get("content").Members() {
		if p.body == nil && (strings.Contains(content.Name, "json") || content.Name == "*/*") {
			p.body = p.fill(content.Value.Get("schema"), nil)
		}
	}
	for _, header := range response.Get("headers").Members() {
		if strings.EqualFold(header.Name, "Link") {
			p.header.Set("Link", "<"+sampleLink+"header>; rel=next")
			p.hasNext = true
		} else if strings.Contains(strings.ToLower(header.Name), "next") {
			p.header.Set(header.Name, "2")
		}
	}
	return p
}

func (p *firstPage) isPaged(op *spec.Operation) bool {
	if p.hasNext || op.Extension("x-ms-pageable").Get("nextLinkName").Text() != "" {
		return true
	}
	detail, _ := op.Load() // the tool was made of it
	var isVague, isSized bool
	for _, parameter := range detail.Parameters {
		name := text.Fold(parameter.Name)
		if parameter.In == "path" {
			continue
		}
		if positionName.MatchString(name) && !notPosition.MatchString(name) {
			return true
		}
		isVague = isVague || vagueName.MatchString(name) && parameter.Schema.Get("type").Text() == "integer"
		isSized = isSized || sizeName.MatchString(name)
	}
	return isVague && isSized
}

// merged returns a schema with those that it is made of, taking the first branch of a union.
func (p *firstPage) merged(schema *jsontree.Value, depth int) []*jsontree.Value {
	schema, _ = p.doc.Follow(schema)
	parts := []*jsontree.Value{schema}
	union := cmp.Or(schema.Get("oneOf"), schema.Get("anyOf")).Items()
	for _, part := range slices.Concat(schema.Get("allOf").Items(), union[:min(1, len(union))]) {
		if depth < 5 {
			parts = append(parts, p.merged(part, depth+1)...)
		}
	}
	return parts
}

func (p *firstPage) fill(schema *jsontree.Value, path []string) *jsontree.Value {
	var object jsontree.Builder
	var kind, hints string
	for _, part := range p.merged(schema, 0) {
		kind = cmp.Or(kind, part.Get("type").Text())
		hints += part.Get("format").Text() + " " + part.Get("example").Text() + " " + part.Get("description").Text()
		if part.Get("items") != nil || kind == "array" {
			return p.fillArray(part.Get("items"), path)
		}
		for _, property := range part.Get("properties").Members() {
			if len(path) >= 3 {
				break
			}
			if value := p.fill(property.Value, append(slices.Clip(path), property.Name)); value != nil {
				object.Set(property.Name, value)
			}
		}
	}
	if len(path) == 0 || kind == "object" || object.Object().Members() != nil {
		return object.Object()
	}
	return p.fillScalar(kind, strings.ToLower(hints), path)
}

func (p *firstPage) fillArray(item *jsontree.Value, path []string) *jsontree.Value {
	p.names = append(p.names, strings.Join(path, ".")+"[]")
	p.hasList = p.hasList || len(path) <= 2
	isScalar := slices.ContainsFunc(p.merged(item, 0), func(part *jsontree.Value) bool {
		return slices.Contains([]string{"string", "integer", "number"}, part.Get("type").Text())
	})
	array := jsontree.NewArray()
	for i := range 20 {
		value := jsontree.NewString(fmt.Sprint("id", i))
		if !isScalar {
			value = jsontree.NewObject().Add("id", value)
		}
		array.Append(value)
	}
	return array
}

func (p *firstPage) fillScalar(kind, hints string, path []string) *jsontree.Value {
	dotted, name := strings.Join(path, "."), text.Fold(path[len(path)-1])
	p.names = append(p.names, dotted)
	p.hasNext = p.hasNext || nextName.MatchString(name) && len(path) <= 2 && kind != "boolean"
	saysLink := strings.Contains(hints, "url") || strings.Contains(hints, "uri") || strings.Contains(hints, "http") ||
		strings.Contains(hints, "link") || strings.Contains(hints, "?")
	switch {
	case kind == "boolean" && moreName.MatchString(name):
		return jsontree.NewBool(true)
	case (kind == "integer" || kind == "number") && strings.Contains(strings.ToLower(dotted), "next"):
		return jsontree.NewNumber("2")
	case kind != "string" && kind != "":
		return nil
	case linkName.MatchString(strings.ToLower(dotted)) || saysLink && !tokenName.MatchString(name):
		return jsontree.NewString(sampleLink + url.QueryEscape(dotted))
	}
	return jsontree.NewString("<" + dotted + ">")
}
