package api

import (
	"fmt"
	"maps"
	"slices"

	"specgate/internal/base/text"
	"specgate/internal/openapi/spec"
)

// Prune returns the smallest spec of an API that, under the same settings, gives the
// same tools and the same redaction, and refuses the same path values.
func (d *Directory) Prune(c *Catalog) ([]byte, error) {
	if len(c.Incomplete) > 0 {
		return nil, fmt.Errorf("a file of the spec is missing: %s", text.List(c.Incomplete, 5))
	}
	var kept []spec.Kept
	isKept, isNeeded := map[*spec.Operation]bool{}, map[*spec.Operation]bool{}
	needsAll := map[string]bool{} // by method
	for _, op := range d.Operations {
		if op.Catalog != c || isKept[op.Operation] {
			continue
		}
		// Tool would keep each one, which is nearly half of all that a large spec's pruning holds.
		if _, err := op.newTool(nil); err != nil {
			continue
		}
		kept = append(kept, spec.Kept{Operation: op.Operation, ToolName: op.PrunedName()})
		isKept[op.Operation] = true
		if op.Entry.AllowEmpty != nil { // an empty value leads to shorter paths too
			needsAll[op.Operation.Method] = true
		}
	}
	reachable := c.Router().Reachable(slices.Collect(maps.Keys(isKept))...)
	for _, op := range slices.Concat(reachable, c.witnesses, c.namedByRules()) {
		isNeeded[op] = true
	}
	isLeftOut := func(op *spec.Operation) bool { return isKept[op] || !isNeeded[op] && !needsAll[op.Method] }
	omitted := slices.DeleteFunc(slices.Clone(c.Doc.Operations), isLeftOut)
	pruned, err := c.Doc.Prune(kept, omitted, d.registry.settings.Rules.IdleNames(c.ruleSpec()))
	return append(pruned.JSON(), '\n'), err
}
