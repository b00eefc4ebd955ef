package plan

import (
	"cmp"
	"slices"
)

// Group is writes that change their records alike.
type Group struct {
	// Writes are their places in the plan, from 0.
	Writes []int
	Tool   string
	Kind   Kind
	// Options are the arguments beside the path and the body.
	Options JSON
	// Changes hold Various where the writes differ.
	Changes []Change
}

// Various stands for values that are not the same in all of a group's writes.
const Various JSON = "various"

// mostOdd is how many odd groups of one sort are shown apart before they are folded into one.
const mostOdd = 5

// Groups folds like changes together, the largest group first.
func Groups(writes []Write) []Group {
	groups := make([]Group, len(writes))
	for i, w := range writes {
		groups[i] = Group{Writes: []int{i}, Tool: w.Tool, Kind: w.Kind, Options: w.Options, Changes: w.Changes}
	}
	groups = fold(groups, 1, Group.sameness)
	groups = fold(groups, mostOdd, func(g Group) string {
		return g.likeness(func(c Change) Change { return Change{Field: c.Field, After: c.After} })
	})
	groups = fold(groups, mostOdd, func(g Group) string {
		g.Options = ""
		return g.likeness(func(c Change) Change { return Change{Field: c.Field} })
	})
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Or(len(b.Writes)-len(a.Writes), a.Writes[0]-b.Writes[0])
	})
	return groups
}

func (g Group) sameness() string { return g.likeness(func(c Change) Change { return c }) }

func (g Group) likeness(part func(Change) Change) string {
	parts := []string{g.Tool, string(g.Kind), string(g.Options)}
	for _, c := range g.Changes {
		c = part(c)
		parts = append(parts, c.Field, string(c.Before), string(c.After))
	}
	return digest(parts...)
}

// fold joins the groups of one likeness where there are more than most. One that has most of their writes stays apart,
// so that the usual case can be read.
func fold(groups []Group, most int, likeness func(Group) string) (folded []Group) {
	alike := map[string][]Group{}
	var order []string
	for _, g := range groups {
		key := likeness(g)
		if alike[key] == nil {
			order = append(order, key)
		}
		alike[key] = append(alike[key], g)
	}
	for _, key := range order {
		some, total := alike[key], 0
		for _, g := range some {
			total += len(g.Writes)
		}
		if i := slices.IndexFunc(some, func(g Group) bool { return 2*len(g.Writes) > total }); i >= 0 && most > 1 {
			folded = append(folded, some[i])
			some = slices.Delete(some, i, i+1)
		}
		if len(some) > most {
			some = []Group{joined(some)}
		}
		folded = append(folded, some...)
	}
	return folded
}

func joined(groups []Group) Group {
	all := groups[0]
	all.Writes, all.Changes = nil, slices.Clone(all.Changes)
	common := func(a, b JSON) JSON {
		if a != b {
			return Various
		}
		return a
	}
	for _, g := range groups {
		all.Writes, all.Options = append(all.Writes, g.Writes...), common(all.Options, g.Options)
		for i, c := range g.Changes {
			all.Changes[i].Before = common(all.Changes[i].Before, c.Before)
			all.Changes[i].After = common(all.Changes[i].After, c.After)
		}
	}
	slices.Sort(all.Writes)
	return all
}
