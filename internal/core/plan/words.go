package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"specgate/internal/base/text"
)

// MaxSummary is the size of a plan's summary, in bytes, for any number of writes.
const MaxSummary = 1500

// String returns the counts as JSON.
func (c Counts) String() string {
	encoded, _ := json.Marshal(c) // it has only plain fields
	return string(encoded)
}

func whole(value JSON) string { return cmp.Or(string(value), "(none)") }

func brief(value JSON) string { return text.Clip(whole(value), 60) }

// Headline counts the writes by what they do.
func Headline(writes []Write) string {
	var kinds tally[string]
	for _, w := range writes {
		if w.ChangesNothing() {
			kinds.add("")
		} else {
			kinds.add(string(w.Kind))
		}
	}
	var parts []string
	for _, kind := range []Kind{Create, Update, Delete, Action} {
		if n := kinds.counts[string(kind)]; n > 0 {
			parts = append(parts, text.Count(n, string(kind)))
		}
	}
	if n := kinds.counts[""]; n > 0 {
		parts = append(parts, fmt.Sprintf("%d that would not change anything", n))
	}
	if parts == nil {
		return "No writes."
	}
	return text.Count(len(writes), "write") + ": " + strings.Join(parts, ", ") + "."
}

func (w *Write) label() string {
	if w.Record == "" {
		return w.Path
	}
	return fmt.Sprintf("%s (%s)", w.Path, w.Record)
}

func (c Change) spell(hasBefore bool, value func(JSON) string) string {
	if !hasBefore {
		return c.Field + ": " + value(c.After)
	}
	return c.Field + ": " + value(c.Before) + " → " + value(c.After)
}

func (g Group) line(writes []Write) string {
	first := writes[g.Writes[0]]
	var parts []string
	for _, c := range g.Changes {
		c.Field = text.Clip(c.Field, 60)
		parts = append(parts, c.spell(first.HasBefore(), brief))
	}
	if g.Options != "" {
		parts = append(parts, "with "+brief(g.Options))
	}
	if first.ChangesNothing() {
		parts = append(parts, "no change")
	}
	which := text.Clip(first.label(), 100)
	if n := len(g.Writes); n > 1 {
		which = fmt.Sprintf("%s and %d more", which, n-1)
	}
	return strings.TrimSuffix(fmt.Sprintf("%d × %s %s: %s", len(g.Writes), g.Tool, which, text.List(parts, 4)), ": ")
}

// Summary says in MaxSummary bytes, or in room if that is less, what the plan would change. The ending follows it.
func (d *Detail) Summary(ending string, room int) string {
	lines := []string{d.Counts().String(), Headline(d.Writes)}
	lasting := 0
	for _, w := range d.Writes {
		if w.NoUndo != "" {
			lasting++
		}
	}
	if lasting > 0 {
		lines[1] += fmt.Sprintf(" %d cannot be undone.", lasting)
	}
	room = min(room, MaxSummary) - len(lines[0]) - len(lines[1]) - len(ending) - 3
	caveats := Within(d.caveatLines(), room*2/5)
	var groups []string
	for _, g := range Groups(d.Writes) {
		groups = append(groups, g.line(d.Writes))
	}
	groups = Within(groups, room-len(strings.Join(caveats, "\n"))-1)
	return strings.Join(slices.Concat(lines, groups, caveats, []string{ending}), "\n")
}

// Within returns as many of the lines as fit so many bytes, and says how many are left out.
func Within(lines []string, room int) (fitting []string) {
	const forCount, longest = 40, 300
	for i, line := range lines {
		line = text.Clip(shownLines([]string{line}), longest)
		if room -= len(line) + 1; room < forCount && (i < len(lines)-1 || room < 0) {
			return append(fitting, fmt.Sprintf("And %s like these.", text.Count(len(lines)-i, "more line")))
		}
		fitting = append(fitting, line)
	}
	return fitting
}

// shownLines lets no text of a model's or an API's begin a line of its own.
func shownLines(lines []string) string {
	for i, line := range lines {
		lines[i] = strings.ReplaceAll(text.Visible(line), "\n", `\n`)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// Shortfall counts the writes that were not made, by their states.
func (p *Plan) Shortfall() string {
	var parts []string
	for _, state := range []State{Failed, Conflict, Skipped, Unknown} {
		if n := strings.Count(p.Progress.States, string(state)); n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, state))
		}
	}
	return strings.Join(parts, ", ")
}

// Outcomes has a line for each write that was not simply made, or is "".
func (d *Detail) Outcomes() string {
	var lines []string
	for i, r := range d.Results {
		if r.Why != "" {
			lines = append(lines, fmt.Sprintf("Write %d, %s %s: %s. %s",
				i+1, d.Writes[i].Tool, d.Writes[i].Path, r.State, r.Why))
		}
	}
	return shownLines(lines)
}
