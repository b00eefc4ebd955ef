package plan

import (
	"fmt"
	"slices"
)

// Caveat is what a person should know of some writes before they approve.
type Caveat struct {
	Tool, Text string
	Writes     int
	// IsNoUndo says that Text is why they cannot be taken back.
	IsNoUndo bool
}

// Caveats returns those of all writes, each once, and those without an undo first.
func Caveats(writes []Write) []Caveat {
	var lasting, others tally[Caveat]
	for _, w := range writes {
		if w.NoUndo != "" {
			lasting.add(Caveat{Tool: w.Tool, Text: w.NoUndo, IsNoUndo: true})
		}
		for _, warning := range w.Warnings {
			others.add(Caveat{Tool: w.Tool, Text: warning})
		}
	}
	var caveats []Caveat
	for _, t := range []tally[Caveat]{lasting, others} {
		for _, c := range t.order {
			c.Writes = t.counts[c]
			caveats = append(caveats, c)
		}
	}
	return caveats
}

// tally counts things in the order in which they first came.
type tally[T comparable] struct {
	order  []T
	counts map[T]int
}

func (t *tally[T]) add(thing T) {
	if t.counts == nil {
		t.counts = map[T]int{}
	}
	if t.counts[thing] == 0 {
		t.order = append(t.order, thing)
	}
	t.counts[thing]++
}

// foldedLines returns each line once, with its count, and only so many.
func foldedLines(lines []string) (folded []string) {
	const most = 20
	var t tally[string]
	for _, line := range lines {
		t.add(line)
	}
	for _, line := range t.order[:min(len(t.order), most)] {
		if n := t.counts[line]; n > 1 {
			line = fmt.Sprintf("%d × %s", n, line)
		}
		folded = append(folded, line)
	}
	if more := len(t.order) - most; more > 0 {
		folded = append(folded, fmt.Sprintf("And %d more.", more))
	}
	return folded
}

func (c Caveat) String() string {
	if c.IsNoUndo {
		return fmt.Sprintf("No undo for %d × %s: %s", c.Writes, c.Tool, c.Text)
	}
	return fmt.Sprintf("%d × %s: %s", c.Writes, c.Tool, c.Text)
}

func (d *Detail) caveatLines() (lines []string) {
	for _, c := range Caveats(d.Writes) {
		lines = append(lines, c.String())
	}
	for _, lost := range d.Lost {
		lines = append(lines, "Not wholly taken back: "+lost)
	}
	return slices.Concat(lines, d.Need.Reasons)
}
