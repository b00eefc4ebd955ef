package spec

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
)

// The extensions of a pruned spec. Users store these, so they only ever gain fields.
const (
	prunedKey     = "x-specgate-pruned"
	prunedVersion = "1"
	nameKey       = "x-specgate-name"
	returnsKey    = "x-specgate-returns"
	ruleNamesKey  = "ruleNames"
)

// IsPruned reports whether a file's content is a pruned spec.
func IsPruned(content []byte) bool { return bytes.Contains(content, []byte(`"`+prunedKey+`":`)) }

// IsPruned reports whether specgate wrote the document.
func (d *Document) IsPruned() bool { return d.main.root.child(prunedKey) != nil }

// RuleNames returns the names in the operator's rules that only operations which were pruned away had.
func (d *Document) RuleNames() []string {
	return d.optional(d.main, d.main.root.child(prunedKey).child(ruleNamesKey)).Texts()
}

// Kept is an operation that a pruned spec offers.
type Kept struct {
	*Operation
	// ToolName is set where the name depends on operations that are pruned away.
	ToolName string
}

// Prune returns one self-contained document that gives the same tools, reply shapes
// and redaction for the kept operations. The omitted ones stay as bare routes,
// which can be excluded and guarded but never offered.
func (d *Document) Prune(kept []Kept, omitted []*Operation, ruleNames []string) (*jsontree.Value, error) {
	p := &pruner{doc: d, names: map[*jsontree.Value]string{}, taken: map[string]bool{}}
	// The first round finds the schemas that are referred to, so that the second writes each of them once.
	if _, err := p.paths(kept); err != nil {
		return nil, err
	}
	paths, err := p.paths(kept)
	if err != nil {
		return nil, err
	}
	p.writeMarks()
	pruned := p.header().Add("paths", paths)
	if d.swagger {
		pruned.Add("definitions", p.schemas).Add("securityDefinitions", p.schemes())
	} else {
		pruned.Add("components", jsontree.NewObject().Add("schemas", p.schemas).Add("securitySchemes", p.schemes()))
	}
	var routes jsontree.Builder
	for _, op := range omitted {
		addOperation(&routes, op, bareRoute(op))
	}
	own := jsontree.NewObject().Add("version", jsontree.NewNumber(prunedVersion)).Add("omitted", routes.Object())
	addText(own, routesKey, d.otherRoutes(kept, omitted))
	if len(ruleNames) > 0 {
		own.Add(ruleNamesKey, jsontree.NewStrings(ruleNames))
	}
	if isTooLarge(pruned.Add(prunedKey, own)) {
		return nil, errors.New("the pruned spec would be larger than the limit of 128 MiB; expose fewer operations")
	}
	return pruned, nil
}

// isTooLarge is needed since the parameters and bodies that operations share are written out for each.
func isTooLarge(pruned *jsontree.Value) bool {
	size := 0
	return pruned.Contains(func(name string, value *jsontree.Value) bool {
		size += len(name) + len(value.Text()) + len(`"":,`)
		return size > MaxSize
	})
}

type pruner struct {
	doc     *Document
	names   map[*jsontree.Value]string // of the schemas that are referred to
	taken   map[string]bool
	copies  map[*jsontree.Value]*jsontree.Value // of the schemas that operations hold
	due     map[*jsontree.Value]bool
	queue   []*jsontree.Value // the schemas that are due, in order
	schemas *jsontree.Value
	marks   markGraph
}

func (p *pruner) paths(kept []Kept) (*jsontree.Value, error) {
	p.schemas, p.queue = jsontree.NewObject(), nil
	p.copies, p.due = map[*jsontree.Value]*jsontree.Value{}, map[*jsontree.Value]bool{}
	var paths jsontree.Builder
	for _, op := range kept {
		source, err := p.operation(op)
		if p.marks.isTooLarge() {
			err = errTooManyMarks
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", op, err)
		}
		addOperation(&paths, op.Operation, source)
	}
	for i := 0; i < len(p.queue); i++ {
		p.schemas.Add(p.names[p.queue[i]], p.copySchema(p.queue[i]))
	}
	return paths.Object(), nil
}

// schemes keeps their descriptions, which may be all that tells of a key's prefix.
func (p *pruner) schemes() *jsontree.Value {
	inlined := jsontree.NewObject()
	for _, scheme := range p.doc.declaredSchemes() {
		value, _ := p.doc.Follow(scheme.Value)
		inlined.Add(scheme.Name, value)
	}
	return inlined
}

func (p *pruner) header() *jsontree.Value {
	d, header := p.doc, jsontree.NewObject()
	names := []string{"openapi", "swagger", "host", "basePath", "schemes", "consumes", "servers", "security"}
	for _, name := range names {
		header.Add(name, d.optional(d.main, d.main.root.child(name)))
	}
	// A bundled copy cannot resolve a server against where the spec was fetched from.
	if server, err := d.Server(); err == nil && d.URL() != nil {
		header = header.Without("host", "basePath", "schemes", "servers")
		if d.swagger {
			header.Add("host", jsontree.NewString(server.Host)).
				Add("basePath", jsontree.NewString(cmp.Or(server.EscapedPath(), "/"))).
				Add("schemes", jsontree.NewStrings([]string{server.Scheme}))
		} else {
			header.Add("servers", serverList(server.String()))
		}
	}
	return header.Add("info", pick(d.optional(d.main, d.main.root.child("info")), "title", "version", "description"))
}

func serverList(address string) *jsontree.Value {
	return jsontree.NewArray(jsontree.NewObject().Add("url", jsontree.NewString(address)))
}

func resolvedServers(op *Operation) *jsontree.Value {
	own := op.ownServers()
	if own == nil {
		return nil
	}
	if server, err := op.Server(); err == nil {
		return serverList(server.String())
	}
	return own
}

func addOperation(paths *jsontree.Builder, op *Operation, source *jsontree.Value) {
	item := cmp.Or(paths.Get(op.Path), jsontree.NewObject())
	paths.Set(op.Path, item)
	if slices.Contains(Methods, op.Method) {
		item.Set(strings.ToLower(op.Method), source)
		return
	}
	additional := cmp.Or(item.Get("additionalOperations"), jsontree.NewObject())
	item.Set("additionalOperations", additional.Set(op.Method, source))
}

func addText(object *jsontree.Value, name, value string) {
	if value != "" {
		object.Add(name, jsontree.NewString(value))
	}
}

func bareRoute(op *Operation) *jsontree.Value {
	route := jsontree.NewObject()
	addText(route, "operationId", op.ID)
	var spanning []*jsontree.Value
	for _, name := range op.route().spanning {
		parameter := jsontree.NewObject().Add("name", jsontree.NewString(name)).Add("in", jsontree.NewString("path"))
		spanning = append(spanning, parameter.Add("x-multi-segment", jsontree.NewBool(true)))
	}
	if spanning != nil {
		route.Add("parameters", jsontree.NewArray(spanning...))
	}
	return route
}

func (p *pruner) operation(op Kept) (*jsontree.Value, error) {
	out := jsontree.NewObject()
	addText(out, "operationId", op.ID)
	addText(out, nameKey, op.ToolName)
	addText(out, xmlRootKey, op.XMLRoot())
	addText(out, "summary", op.Summary())
	addText(out, "description", op.Description())
	for _, name := range []string{"tags", "security", "consumes", "x-ms-pageable"} {
		out.Add(name, p.doc.optional(op.file, op.node.child(name)))
	}
	out.Add("servers", resolvedServers(op.Operation))
	declared, err := op.declaredParameters()
	if err != nil {
		return nil, err
	}
	if len(declared) > 0 {
		parameters := jsontree.NewArray()
		for _, parameter := range declared {
			parameters.Append(p.holder(parameter))
		}
		out.Add("parameters", parameters)
	}
	body, err := p.doc.Follow(p.doc.optional(op.file, op.node.child("requestBody")))
	if body != nil {
		out.Add("requestBody", p.holder(body))
	}
	out.Add(returnsKey, p.sharedSchema(op.Returns()))
	p.addResponses(out, op.Replies())
	if op.TellsCreationApart() { // an undo must not delete what a 200 only found
		out.Get("responses").Add("201", emptyResponse())
	}
	return out, err
}
