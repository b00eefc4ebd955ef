package rule

import (
	"slices"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/request"
)

// found is what a request holds of one field.
type found struct {
	// values has a list for each part of the request that has any.
	values [][]*jsontree.Value
	// isGiven says that it stands where the spec has it and as the spec spells it, in every item of a list.
	isGiven bool
	// isTouched says that something on its way is written.
	isTouched bool
	// isUnreadable says that some of its value cannot be told from the request, and isOpen that it cannot yet.
	isUnreadable, isOpen bool
}

func (s *sent) find(f *field) found {
	search := search{sent: s, field: f}
	for _, p := range s.parts {
		if !f.isIn(p.place) {
			continue
		}
		if p.value.Kind() == jsontree.String && f.steps != nil && f.declared == inPath {
			continue // a document of the model's, which cannot change the path
		}
		isGiven := search.gather(p.value) && f.declared&p.place != 0
		search.isGiven = search.isGiven || isGiven
	}
	if f.isIn(inBody) && f.steps != nil {
		for _, stray := range s.strays {
			search.gather(stray)
		}
	}
	return search.found
}

// gather adds the values in one part of a request, and reports what within does.
func (s *search) gather(part *jsontree.Value) (isGiven bool) {
	s.here = nil
	isGiven = s.within(part, s.field.steps, true)
	if s.here != nil {
		s.values = append(s.values, s.here)
	}
	return isGiven
}

type search struct {
	*sent
	found
	field *field
	here  []*jsontree.Value
}

// within gathers what the steps lead to in a value, and reports whether that is all there as the spec spells it.
func (s *search) within(value *jsontree.Value, steps []string, isSpelled bool) (isGiven bool) {
	switch {
	case s.sent.isOpen != nil && s.sent.isOpen(value):
		s.found.isOpen = true
		return true
	case value == moved || value == nil:
		s.isUnreadable = true
	case len(steps) == 0:
		s.here = append(s.here, value)
		return isSpelled && (value.Kind() != jsontree.Array || value.Items() != nil)
	case value.Kind() == jsontree.String:
		s.isUnreadable = true // it may be a document that holds the field
	case value.Kind() == jsontree.Array:
		isGiven = value.Items() != nil
		for _, item := range value.Items() {
			isPlain := !item.IsContainer() && len(steps) == len(s.field.steps)
			isGiven = !isPlain && s.within(item, steps, isSpelled) && isGiven
		}
	}
	for _, m := range value.Members() {
		rest, isDeeper, isOnTheWay := follow(steps, m.Name)
		isPassedThrough := len(rest) == len(steps)
		if !isOnTheWay || isPassedThrough && !m.Value.IsContainer() {
			continue
		}
		s.isTouched, s.isUnreadable = s.isTouched || !isPassedThrough || m.Name == "", s.isUnreadable || isDeeper
		isGiven = s.within(m.Value, rest, isSpelled && s.field.spells(m.Name)) || isGiven
	}
	return isGiven
}

// spells reports whether a key is written as the spec has it. It has no spelling for the keys of a map.
func (f *field) spells(key string) bool {
	isOther := func(step string) bool { return !slices.Contains(f.spellings, step) && stepsOf(step) != nil }
	return f.isInMap || slices.Contains(f.spellings, key) || !slices.ContainsFunc(request.KeyPath(key), isOther)
}
