package api

import (
	"net/http"
	"slices"
	"strings"

	"specgate/internal/openapi/spec"
)

// route is an operation's place in an API, whatever its variables are called.
type route struct {
	api           *API
	method, shape string
}

func routeOf(a *API, method, path string) route {
	var shape strings.Builder
	for _, piece := range spec.SplitTemplate(path) {
		if piece.Variable {
			piece.Text = "{}"
		}
		shape.WriteString(piece.Text)
	}
	return route{a, method, strings.TrimSuffix(shape.String(), "/")}
}

func (d *Directory) indexRoutes() map[route][]*Operation {
	routes := map[route][]*Operation{}
	for _, op := range d.Operations {
		at := routeOf(op.API, op.Operation.Method, op.Operation.Path)
		routes[at] = append(routes[at], op)
	}
	return routes
}

// At returns the caller's operation with this method and path in the API of another, or nil.
func (g *Grant) At(beside *Operation, method, path string) *Operation {
	found := g.Directory.routes()[routeOf(beside.API, method, path)]
	if i := slices.IndexFunc(found, func(op *Operation) bool { return g.has[op.Index] }); i >= 0 {
		return found[i]
	}
	return nil
}

// OperationsAt returns those of the spec, exposed or not, that the API would give an escaped path to.
func (c *Catalog) OperationsAt(method, path string) []*spec.Operation {
	found := c.wholeRouter().Find(method, path)
	if found == nil && method == http.MethodHead {
		return c.wholeRouter().Find(http.MethodGet, path)
	}
	return found
}

// Named returns the caller's operation that an entry beside it names, or nil.
func (g *Grant) Named(beside *Operation, name string) *Operation {
	if op := g.Directory.named(beside.API, name); op != nil && g.has[op.Index] {
		return op
	}
	return nil
}

// named takes a tool's name, an operationId, or a method and path.
func (d *Directory) named(a *API, name string) *Operation {
	isNamed := func(op *Operation) bool {
		isIt := op.Operation.ID == name || op.Operation.String() == name || op.MatchesAnyName([]string{name})
		return op.API == a && isIt
	}
	if i := slices.IndexFunc(d.Operations, isNamed); i >= 0 {
		return d.Operations[i]
	}
	return nil
}

// noteDeadReaders warns of an entry's reads that leads to no read, since its changes then have no diff and no undo.
func (d *Directory) noteDeadReaders() {
	for _, op := range d.Operations {
		if op.Entry.Reads == "" {
			continue
		}
		if reader := d.named(op.API, op.Entry.Reads); reader == nil || !reader.ReadOnly {
			problem := "the reads of " + op.Name + " names no exposed operation that only reads"
			d.Drift = append(d.Drift, problem)
			op.API.Log.Warn(problem, "reads", op.Entry.Reads)
		}
	}
}
