package whitelist

import (
	"slices"

	"specgate/internal/openapi/spec"
)

// Others returns the operations that are not among the exposed ones, under the names that they would have.
func (r Rules) Others(doc *spec.Document, exposed []Pick) []Pick {
	isExposed := map[*spec.Operation]bool{}
	for _, pick := range exposed {
		isExposed[pick.Operation] = true
	}
	var others []Pick
	for _, op := range doc.Operations {
		if isExposed[op] {
			continue
		}
		named := []Pick{{Operation: op, Entry: &Entry{}}}
		for _, entry := range slices.Concat(r.Entries, r.Default) {
			if entry.ToolName != "" && entry.matches(candidate{op, segmentsOf(op.Path)}) {
				named = append(named, Pick{Operation: op, Entry: entry})
			}
		}
		for i := range named {
			_ = nameAll(named[i:i+1], r.Prefix, nil) // one pick has no rival
		}
		others = append(others, named...)
	}
	return others
}

// Excludes reports whether an entry with ! takes an operation out.
func (r Rules) Excludes(op *spec.Operation) bool {
	entries, _ := r.effective()
	other := candidate{op, segmentsOf(op.Path)}
	return slices.ContainsFunc(entries, func(e *Entry) bool { return e.Exclude && e.matches(other) })
}
