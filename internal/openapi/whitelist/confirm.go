package whitelist

import (
	"slices"
	"strings"

	"specgate/internal/base/text"
)

// findUnknown notes each name or pattern that fits no tool, and is not idle for an operation that is left out.
func (s *Selection) findUnknown(r Rules, operations []candidate) {
	entries := slices.Concat(r.Entries, r.Default)
	for _, name := range r.Confirm {
		fits := func(p Pick) bool {
			return p.IsCalled(name) || strings.Contains(name, "*") && p.MatchesAnyName([]string{name})
		}
		if slices.ContainsFunc(s.Picks, fits) {
			continue
		}
		i := slices.IndexFunc(operations, func(op candidate) bool {
			isExposedAs := func(p Pick) bool { return p.Operation == op.Operation }
			return fits(pickAlone(op, entries, r.Prefix)) && !slices.ContainsFunc(s.Picks, isExposedAs)
		})
		if i < 0 {
			s.Unknown = append(s.Unknown, name)
		} else {
			s.Witnesses = append(s.Witnesses, operations[i].Operation)
		}
	}
	if s.Unknown == nil {
		return
	}
	s.Nameable = slices.Clone(s.Picks)
	for _, op := range operations {
		s.Nameable = append(s.Nameable, pickAlone(op, entries, r.Prefix))
	}
}

// pickAlone names an operation as if it were the only one exposed.
func pickAlone(op candidate, entries []*Entry, prefix string) Pick {
	alone := []Pick{{Operation: op.Operation, Entry: &Entry{}}}
	if i := slices.IndexFunc(entries, func(e *Entry) bool { return e.ToolName != "" && e.matches(op) }); i >= 0 {
		alone[0].Entry = entries[i]
	}
	_ = nameAll(alone, prefix, nil) // one name cannot be given twice
	return alone[0]
}

// NearestName returns the name of the tool that was most likely meant, among at least one.
func NearestName(name string, picks []Pick) string {
	var names []string
	for _, pick := range picks {
		if pick.MatchesAnyName([]string{name}) || text.Fold(pick.Operation.ID) == text.Fold(name) {
			return pick.Name
		}
		names = append(names, pick.Name)
	}
	// What a * stands for is not spelled, so only the start of each name is compared.
	if start, _, isPattern := strings.Cut(name, "*"); isPattern && start != "" {
		starts := make([]string, len(names))
		for i, whole := range names {
			starts[i] = whole[:min(len(whole), len(start))]
		}
		return names[slices.Index(starts, text.Nearest(start, slices.Values(starts), 1)[0])]
	}
	return strings.Join(text.Nearest(name, slices.Values(names), 1), "")
}
