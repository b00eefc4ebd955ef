package whitelist

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"specgate/internal/openapi/spec"
)

// Rules say what to expose.
type Rules struct {
	// Entries are the operator's. If none of them includes anything, Default does.
	Entries []*Entry
	// Default is a preset's whitelist; nil means every GET.
	Default []*Entry
	Filters []Filter
	// Confirm holds the patterns of the tools that a person confirms.
	Confirm []string
	// Reserved names are given to no operation.
	Reserved []string
	// Prefix is the API's name where there are several. It and an underscore begin every tool's name.
	Prefix string
}

// Selection is the outcome of Rules on a spec.
type Selection struct {
	Picks []Pick
	// Dead describes each entry, and each filter's value, that matches nothing.
	Dead []string
	// Unknown are the entries of Confirm that no operation fits.
	Unknown []string
	// Nameable are all the operations, by the names that they would have. It is nil unless some entry is Unknown.
	Nameable []Pick
	// Witnesses hold a match of each entry, so that a pruned spec can keep one.
	Witnesses []*spec.Operation
}

// Select applies the rules to a spec.
func (r Rules) Select(doc *spec.Document) (*Selection, error) {
	if err := checkToolNames(r.Entries); err != nil {
		return nil, err
	}
	entries, source := r.effective()
	operations := make([]candidate, len(doc.Operations))
	for i, op := range doc.Operations {
		operations[i] = candidate{op, segmentsOf(op.Path)}
	}
	s := &Selection{Picks: make([]Pick, 0, len(operations))}
	if err := s.findWitnesses(entries, operations); err != nil {
		return nil, err
	}
	for _, op := range operations {
		picks, err := r.picksOf(op, entries)
		if err != nil {
			return nil, err
		}
		s.Picks = append(s.Picks, picks...)
	}
	if len(s.Picks) == 0 {
		return nil, errors.New(strings.Join(append([]string{source + " leaves no operation to expose"}, s.Dead...), "; "))
	}
	if err := nameAll(s.Picks, r.Prefix, r.Reserved); err != nil {
		return nil, err
	}
	if err := s.applyFilters(r.Filters); err != nil {
		return nil, err
	}
	s.findUnknown(r, operations)
	return s, nil
}

// effective returns the entries that choose operations, and how to name them in an error.
func (r Rules) effective() (entries []*Entry, source string) {
	source = "the whitelist (SPECGATE_WHITELIST, SPECGATE_WHITELIST_FILE)"
	switch {
	case slices.ContainsFunc(r.Entries, func(e *Entry) bool { return !e.Exclude }):
		return r.withPresetSpelledOut(), source
	case r.Default != nil:
		return slices.Concat(r.Default, r.Entries), "the preset's whitelist (SPECGATE_PRESET, SPECGATE_WHITELIST)"
	}
	everyGet := &Entry{Pattern: Pattern{method: "GET", segments: []string{"**"}}}
	return append([]*Entry{everyGet}, r.Entries...), source + ", which is every GET by default,"
}

func (s *Selection) findWitnesses(entries []*Entry, operations []candidate) error {
	for _, entry := range entries {
		if i := slices.IndexFunc(operations, entry.matches); i >= 0 {
			s.Witnesses = append(s.Witnesses, operations[i].Operation)
			continue
		}
		// A typo in any of the first four would leave open what it was meant to close.
		switch {
		case entry.Exclude:
			return errors.New("the whitelist's exclusion " + entry.mismatch(operations))
		case LooksLikeExclusion(entry.written):
			const advice = "the whitelist's entry %q looks like an exclusion, but is none; give each its own entry, " +
				"with ! first, as in !DELETE /**"
			return fmt.Errorf(advice, entry.written)
		case entry.HasPins():
			return errors.New("the whitelist's pinned entry " + entry.mismatch(operations))
		case entry.Confirm && !entry.Optional:
			return errors.New("the whitelist's entry with confirm " + entry.mismatch(operations))
		case entry.meansPreset():
			s.Dead = append(s.Dead, fmt.Sprintf("the whitelist's entry %q stands for nothing, since no preset is set", entry))
		case entry.written != "" && !entry.Optional:
			s.Dead = append(s.Dead, "the whitelist's entry "+entry.mismatch(operations))
		}
	}
	return nil
}

// picksOf returns the tools that op becomes. An entry that says more outranks
// a bare pattern and a preset's entry, which would otherwise undo its pins.
func (r Rules) picksOf(op candidate, entries []*Entry) ([]Pick, error) {
	var bare, presets *Entry
	var chosen []*Entry
	for _, entry := range entries {
		switch {
		case !entry.matches(op):
		case entry.Exclude || op.Omitted:
			return nil, nil
		case slices.Contains(r.Default, entry):
			presets = entry
		case entry.SaysMore():
			chosen = append(chosen, entry)
		default:
			bare = entry
		}
	}
	if len(chosen) > 1 && slices.ContainsFunc(chosen, func(e *Entry) bool { return e.ToolName == "" }) {
		return nil, fmt.Errorf("the whitelist's entries %q and %q both describe %s; merge them, or give each a toolName",
			chosen[0].written, chosen[1].written, op.Operation)
	}
	switch {
	case chosen == nil && presets != nil:
		return []Pick{{Operation: op.Operation, Entry: presets}}, nil
	case chosen == nil && bare != nil:
		chosen = []*Entry{bare}
	}
	var picks []Pick
	for _, entry := range chosen {
		picks = append(picks, r.pickOverPreset(op, entry, presets != nil))
	}
	return picks, nil
}
