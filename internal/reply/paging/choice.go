package paging

// The list is chosen by the reply's schema, the path's noun and the usual names. Its length has no say, so that a call
// means the same for two rows as for two hundred. Where those leave a choice, the rivals are named.

import (
	"cmp"
	"slices"

	"specgate/internal/base/text"
)

// FindList finds the list in compact JSON of which nothing else is known.
func FindList(body []byte) List { return StyleOf(Operation{}, Statement{}).chooseList(body, false) }

// chooseList returns the whole of a reply that is an array, or the main array of an envelope. A caller that insists
// has said that the reply holds a list.
func (s *Style) chooseList(body []byte, insists bool) List {
	if body[0] == '[' {
		return listOfArray(body)
	}
	f := findCandidates(body)
	best := s.best(f.candidates, insists, s.isDeclared)
	if len(best) == 0 || s.isBesideAbsentList(best[0], f.candidates) {
		list := List{Crowded: f.longLists > 0, isLeftOut: len(best) > 0}
		if insists && !list.isLeftOut {
			isIdle := func(c candidate) bool { return c.aside || c.isEmpty() }
			list.Rivals = pathsOf(slices.DeleteFunc(f.candidates, isIdle))
		}
		return list
	}
	c := best[0]
	list := newList(c.array, c.offset, c.path)
	list.InRecord = c.inRecord && !among(c.name(), resultNames) && !s.takesPosition()
	hasOtherSubject := s.namesOne || c.hasDetails && s.likeness(c) == unnamed
	list.mayBeInRecord = c.inRecord || hasOtherSubject && !c.counted && !c.besidePaging && !c.hasListName()
	list.Crowded = f.longLists > 1 || f.longLists == 1 && (c.aside || !HoldsLongList(c.array))
	if !c.isEmpty() && (len(best) > 1 || c.aside && s.likeness(c) == unnamed && !s.isDeclared(c)) {
		list.Rivals = pathsOf(best)
		list.rivalsDiffer = slices.ContainsFunc(best, func(o candidate) bool {
			return !o.isEmpty() && count(o.array) != list.Count
		})
	}
	return list
}

func pathsOf(candidates []candidate) (paths []string) {
	for _, c := range candidates {
		paths = append(paths, c.String())
	}
	return paths
}

// best returns the candidates that nothing outranks, with the one to show first.
func (s *Style) best(all []candidate, insists bool, isDeclared func(candidate) bool) []candidate {
	best := slices.DeleteFunc(slices.Clone(all), func(c candidate) bool { return !s.mayBeList(c, insists) })
	hasRows := slices.ContainsFunc(best, func(c candidate) bool { return !c.aside && holdsContainers(c.array) })
	for _, merit := range []func(candidate) int{
		func(c candidate) int { return score(!c.aside || s.likeness(c) != unnamed) },
		func(c candidate) int { return score(isDeclared(c)) },
		func(c candidate) int { return int(s.likeness(c)) },
		func(c candidate) int { return score(s.isUsual(c)) },
		func(c candidate) int { return score(c.besidePaging) },
	} {
		if len(best) > 1 {
			top := merit(slices.MaxFunc(best, func(a, b candidate) int { return cmp.Compare(merit(a), merit(b)) }))
			best = slices.DeleteFunc(best, func(c candidate) bool { return merit(c) < top })
		}
	}
	if slices.ContainsFunc(best, func(c candidate) bool { return holdsContainers(c.array) }) {
		best = slices.DeleteFunc(best, func(c candidate) bool { return !c.isEmpty() && !holdsContainers(c.array) })
	}
	slices.SortStableFunc(best, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(score(a.isEmpty()), score(b.isEmpty())), cmp.Compare(len(a.path), len(b.path)))
	})
	if len(best) > 0 && !hasRows && !holdsContainers(best[0].array) && !s.standsOut(best[0]) {
		return nil
	}
	return best
}

func score(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// mayBeList leaves out a record's own arrays, such as its tags, and what lies too deep to be a reply's subject.
func (s *Style) mayBeList(c candidate, insists bool) bool {
	isNoun := s.nouns.match(singular(c.name())) == sameNoun
	holdsRows := holdsContainers(c.array) || c.isEmpty()
	switch {
	case c.aside && !isNoun:
		return !c.inRecord && holdsContainers(c.array) && len(c.path) == 1 &&
			!among(c.name(), []string{"link", "links"})
	case !c.inRecord:
		return len(c.path) <= usualEnvelopeDepth || c.hasListName() || c.besidePaging || isNoun
	case len(c.path) == 1 && (isNoun && (holdsRows || !s.namesOne) || among(c.name(), resultNames) && !c.isEmpty()):
		return true
	case s.takesPosition():
		return holdsRows && (len(c.path) == 1 || c.besidePaging)
	}
	return insists && holdsRows && len(c.path) == 1 && c.hasListName()
}

// standsOut reports whether an array without objects is a reply's subject, and not one field among others.
func (s *Style) standsOut(c candidate) bool {
	return c.hasListName() || s.likeness(c) != unnamed || c.subject <= 1 || c.counted || s.takesPosition()
}

func (c candidate) hasListName() bool { return among(c.name(), listNames, resultNames, c.totalled) }

// likeness also knows tickets.data for the path of tickets.
func (s *Style) likeness(c candidate) likeness {
	if c.hasListName() && len(c.path) > 1 {
		return max(s.nouns.match(singular(c.name())), s.nouns.match(singular(text.Fold(c.path[len(c.path)-2]))))
	}
	return s.nouns.match(singular(c.name()))
}

// isUsual reports whether the array has a list's name, and is not the data of something else.
func (s *Style) isUsual(c candidate) bool {
	return c.hasListName() && !slices.ContainsFunc(c.path[:len(c.path)-1], func(name string) bool {
		name = text.Fold(name)
		return !among(name, listNames, resultNames, wrapperNames) && s.nouns.match(singular(name)) == unnamed
	})
}

func (s *Style) declaredArrays() []candidate {
	if s.Sample == nil {
		return nil
	}
	if sample := s.Sample(); sample.Members() != nil {
		return findCandidates(sample.JSON()).candidates
	}
	return nil
}

func (s *Style) isDeclared(c candidate) bool {
	return slices.ContainsFunc(s.declared(), func(d candidate) bool { return slices.Equal(d.path, c.path) })
}

// isBesideAbsentList reports whether the schema has a better list than this one, which the reply leaves out for
// being empty.
func (s *Style) isBesideAbsentList(c candidate, present []candidate) bool {
	if s.likeness(c) != unnamed || s.isUsual(c) || !s.isDeclared(c) {
		return false
	}
	declared := s.best(s.declared(), false, func(candidate) bool { return true })
	isPresent := func(p candidate) bool { return slices.Equal(p.path, declared[0].path) }
	return len(declared) == 1 && (s.likeness(declared[0]) != unnamed || s.isUsual(declared[0])) &&
		!slices.ContainsFunc(present, isPresent)
}
