package plan

import (
	"fmt"
	"slices"

	"specgate/internal/base/text"
)

// Diff says all that the plan would send, and each field before and after.
func (d *Detail) Diff() string {
	lines := []string{Headline(d.Writes)}
	for _, g := range fold(d.bySending(), 1, Group.sameness) {
		first := d.Writes[g.Writes[0]]
		lines = append(lines, "", fmt.Sprintf("%d × %s", len(g.Writes), g.Tool))
		lines = append(lines, first.changeLines()...)
		if first.Sent != "" {
			lines = append(lines, "  Arguments: "+string(first.Sent))
		}
		for _, i := range g.Writes {
			lines = append(lines, "  "+d.Writes[i].Method+" "+d.Writes[i].label())
		}
	}
	return shownLines(append(append(lines, ""), d.caveatLines()...))
}

// bySending returns a group for each write, which is alike to others only if they send the same.
func (d *Detail) bySending() []Group {
	groups := make([]Group, len(d.Writes))
	for i, w := range d.Writes {
		groups[i] = Group{Writes: []int{i}, Tool: w.Tool, Kind: w.Kind, Options: w.Sent, Changes: w.Changes}
	}
	return groups
}

// changeLines are empty where the arguments say as much.
func (w *Write) changeLines() (lines []string) {
	if w.Kind != Update || !w.HasBefore() {
		return nil
	}
	for _, c := range w.Changes {
		lines = append(lines, "  "+c.spell(true, whole))
	}
	if lines == nil {
		return []string{"  It changes nothing."}
	}
	return lines
}

// Question returns all that a person is asked, as text.
func (d *Detail) Question() string { return questionOf(d.Plan, d.Writes) }

// questionOf returns what a client puts to its person.
func questionOf(p *Plan, writes []Write) string {
	d := &Detail{Plan: p, Writes: writes}
	switch p.Origin {
	case FromScript:
		lines := []string{"Allow this script? It may call:"}
		for _, calls := range p.Script.Calls {
			lines = append(lines, "- "+calls)
		}
		lines = slices.Concat(lines, p.lastSent(), []string{"Code:"})
		return shownLines(lines) + "\n" + text.Visible(p.Script.Code)
	case FromCall:
		w := writes[0]
		lines := []string{"Allow " + w.Tool + "?", w.Method + " " + w.Path}
		if w.Record != "" && w.HasBefore() {
			lines = append(lines, "Record: "+w.Record)
		}
		lines = slices.Concat(lines, w.changeLines(), []string{"Arguments: " + string(w.Shown)},
			p.Need.Reasons, p.lastSent())
		if w.NoUndo != "" {
			lines = append(lines, "It cannot be undone. "+w.NoUndo)
		}
		return shownLines(append(lines, w.Warnings...))
	}
	return "Apply this plan? " + d.Diff()
}
