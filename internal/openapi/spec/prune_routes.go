package spec

import (
	"net/http"
	"slices"
	"strings"
)

// routesKey holds a line for each operation of which a pruned spec keeps nothing else, and to which a redirect
// could lead. It is one text, so that a start passes over it.
const routesKey = "routes"

// PrunedAway returns the operations of which the document knows only the method and path.
func (d *Document) PrunedAway() (away []*Operation) {
	for line := range strings.Lines(d.main.root.child(prunedKey).child(routesKey).text()) {
		method, path, _ := strings.Cut(strings.TrimSpace(line), " ")
		away = append(away, &Operation{Method: method, Path: path, Omitted: true, doc: d})
	}
	return away
}

// otherRoutes returns the text for routesKey. A redirect keeps its method, or leads to a GET.
func (d *Document) otherRoutes(kept []Kept, omitted []*Operation) string {
	isWritten, methods := map[*Operation]bool{}, map[string]bool{http.MethodGet: true}
	for _, op := range kept {
		isWritten[op.Operation], methods[op.Method] = true, true
	}
	for _, op := range omitted {
		isWritten[op] = true
	}
	var lines []string
	for _, op := range slices.Concat(d.Operations, d.PrunedAway()) {
		if methods[op.Method] && !isWritten[op] {
			lines = append(lines, op.String())
		}
	}
	return strings.Join(lines, "\n")
}
