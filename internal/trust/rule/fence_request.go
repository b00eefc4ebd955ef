package rule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
)

// Sieve is a fence for one call of one person.
type Sieve struct {
	*boundFence
	within []string
	// isNamed says that the call itself names values within the fence.
	isNamed bool
}

// Rule returns the one that the fence belongs to.
func (s *Sieve) Rule() *Rule { return s.rule }

// String says what is inside.
func (s *Sieve) String() string {
	return s.name + " is " + describeChoices(jsontree.NewStrings(s.within).Items())
}

func (s *Sieve) demand() string {
	return s.name + " must be " + describeChoices(jsontree.NewStrings(s.within).Items())
}

// judge holds a call's own values to the fence, and says how they leave it.
func (f *boundFence) judge(request *sent, claims *jsontree.Value) (sieve *Sieve, why string) {
	s := &Sieve{boundFence: f, within: f.valuesFor(claims)}
	if s.within == nil {
		return s, fmt.Sprintf("your identity has no %s, which says what %s may be",
			strings.Join(f.claims(), " or "), f.name)
	}
	for _, p := range request.parts {
		if key := s.findOutside(request, p.value, true); key != "" {
			return s, s.explainOutside(key)
		}
	}
	own := request.find(f.field)
	s.isNamed = own.isGiven
	switch {
	case f.needsValue && !own.isGiven:
		return s, s.demand() + ", and is missing"
	case f.isOwnWrite && !f.isInPath && own.isTouched && !own.isGiven:
		return s, s.demand() + ", and be given with what holds it, which could else lose it"
	}
	if key := f.findAlternative(request); key != "" {
		return s, fmt.Sprintf("%s would let in records of another %s", text.Clip(text.Line(key), 64), f.name)
	}
	if key := f.findUncheckedID(request); key != "" {
		return s, fmt.Sprintf("%s names records of which %s cannot be checked; use a tool with one id in its path",
			text.Clip(text.Line(key), 64), f.name)
	}
	return s, ""
}

func (s *Sieve) explainOutside(key string) string {
	if key = text.Clip(text.Line(key), 64); strings.HasPrefix(text.Fold(s.name), text.Fold(key)) {
		return s.demand()
	}
	return s.demand() + ", and " + key + " would name another"
}

// findOutside returns a key, at any depth, that stands for the field and holds a value outside the fence.
func (s *Sieve) findOutside(request *sent, value *jsontree.Value, isTop bool) (key string) {
	if request.isOpen != nil && request.isOpen(value) {
		return ""
	}
	for _, item := range value.Items() {
		key = cmp.Or(key, s.findOutside(request, item, isTop))
	}
	for _, m := range value.Members() {
		if !s.isWithin(request, m, isTop) {
			return cmp.Or(m.Name, s.name)
		}
		key = cmp.Or(key, s.findOutside(request, m.Value, false))
	}
	return key
}

func (s *Sieve) isWithin(request *sent, m jsontree.Member, isTop bool) bool {
	if isTop && s.isOtherName(m) {
		return s.admits(request, m.Value)
	}
	steps := stepsOf(m.Name)
	if m.Name == "" && m.Value == moved {
		return false
	}
	for i := range steps { // filter[project] holds it as much as project does
		search := search{sent: request, field: s.field}
		search.within(keyed(strings.Join(steps[i:], "."), m.Value), s.steps, true)
		if search.isUnreadable || !s.admitsAll(request, search.here) {
			return false
		}
	}
	return true
}

// isOtherName finds the owner that stands for owner.login and, in a write, the new_owner or owner_id that moves it.
func (s *Sieve) isOtherName(m jsontree.Member) bool {
	if m.Value.Kind() == jsontree.Object || m.Value.Kind() == jsontree.Bool {
		return false
	}
	if text.Fold(m.Name) == s.alias() {
		return true
	}
	isFenced := func(f *fence) bool { return text.Fold(f.name) == text.Fold(m.Name) }
	return s.isWrite && !slices.ContainsFunc(s.rule.fences, isFenced) && nounOf(m.Name) == s.noun
}

const (
	// namingKeys are those by which an object is known, the surest first.
	namingKeys = "login username slug key code id uuid name"
	// movingWords stand before the field's name in an argument that moves a record.
	movingWords = "new to target dest destination move"
)

// alias returns the name that an argument has for a field at a dotted path: the last step that names a thing.
func (f *fence) alias() string {
	last := len(f.steps) - 1
	if last > 0 && isAmong(f.steps[last], namingKeys) {
		last--
	}
	return f.steps[last]
}

// nounOf returns a name without the words that say how the thing is given: new_project_id gives project.
func nounOf(name string) string {
	words := text.Words(name)
	if len(words) > 1 && isAmong(strings.TrimSuffix(words[len(words)-1], "s"), namingKeys) {
		words = words[:len(words)-1]
	}
	for len(words) > 1 && isAmong(words[0], movingWords) {
		words = words[1:]
	}
	return cmp.Or(strings.Join(words, ""), name)
}

// admits reports whether all that a request gives for the field is within the fence.
func (s *Sieve) admits(request *sent, value *jsontree.Value) bool {
	switch {
	case request.isOpen != nil && request.isOpen(value):
		return true
	case value.Kind() == jsontree.Array:
		return (value.Items() != nil || !s.isWrite) && s.admitsAll(request, value.Items())
	case value.Kind() == jsontree.Object:
		var naming []*jsontree.Value
		for _, m := range value.Members() {
			if text.Fold(m.Name) == "name" && asNumber(m.Value) != nil { // a new record may be named as another's id
				return false
			}
			if isAmong(text.Fold(m.Name), namingKeys) {
				naming = append(naming, m.Value)
			}
		}
		return naming != nil && s.admitsAll(request, naming)
	default:
		return slices.Contains(s.within, value.Text())
	}
}

func (s *Sieve) admitsAll(request *sent, values []*jsontree.Value) bool {
	return !slices.ContainsFunc(values, func(value *jsontree.Value) bool { return !s.admits(request, value) })
}
