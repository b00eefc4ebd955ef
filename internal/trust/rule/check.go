package rule

import (
	"slices"
	"strings"

	"specgate/internal/base/text"
	"specgate/internal/openapi/tool"
	"specgate/internal/openapi/whitelist"
)

// Spec is one API, as far as the rules' names are checked against it.
type Spec struct {
	// API is its name. Exposed is nil while its spec has not loaded.
	API     string
	Exposed []whitelist.Pick
	// Others returns the operations that are not exposed.
	Others func() []whitelist.Pick
	// Tool returns nil where the spec is too broken.
	Tool func(whitelist.Pick) *tool.Tool
	// PrunedNames were its IdleNames before it was pruned.
	PrunedNames []string
}

// Misfit is a rule that does not fit the specs.
type Misfit struct {
	Err error
	// APIs are those that the rule may have been meant for.
	APIs []string
}

// Check finds the names that match nothing, and the rules that a free-form body could pass by. What may be meant for
// a spec that has not loaded waits for it.
func (s Set) Check(specs []Spec) (misfits []Misfit) {
	for _, r := range s {
		if r.preset != "" {
			continue
		}
		for i, pattern := range slices.Concat(r.tools, r.unfenced) {
			owners := ownersOf(specs, pattern)
			if err := r.checkPattern(owners, pattern, i >= len(r.tools)); err != nil {
				misfits = append(misfits, Misfit{err, namesOf(owners)})
			}
		}
		misfits = append(misfits, r.checkNames(ownersOf(specs, r.tools...))...)
	}
	return misfits
}

// ownersOf returns the specs whose tools the patterns may mean: all, unless each begins with an API's name.
func ownersOf(specs []Spec, patterns ...string) []Spec {
	owns := func(s Spec, pattern string) bool { return strings.HasPrefix(strings.ToLower(pattern), s.API+"_") }
	isForAny := func(pattern string) bool {
		return !slices.ContainsFunc(specs, func(s Spec) bool { return owns(s, pattern) })
	}
	if patterns == nil || slices.ContainsFunc(patterns, isForAny) {
		return specs
	}
	return slices.DeleteFunc(slices.Clone(specs), func(s Spec) bool {
		return !slices.ContainsFunc(patterns, func(pattern string) bool { return owns(s, pattern) })
	})
}

func namesOf(specs []Spec) (names []string) {
	for _, s := range specs {
		names = append(names, s.API)
	}
	return names
}

func isAbsent(s Spec) bool { return s.Exposed == nil }

func (r *Rule) checkPattern(specs []Spec, pattern string, isUnfenced bool) error {
	key, matches := "tools", func(pick whitelist.Pick) bool { return pick.MatchesAnyName([]string{pattern}) }
	if isUnfenced {
		key, matches = "unfenced", func(pick whitelist.Pick) bool { return pick.Matches([]string{pattern}) }
	}
	if slices.ContainsFunc(specs, func(s Spec) bool { return isAbsent(s) || slices.ContainsFunc(s.Exposed, matches) }) {
		return nil
	}
	var names []string
	for _, s := range specs {
		for _, pick := range slices.Concat(s.Exposed, s.Others()) {
			if names = append(names, pick.WholeName); matches(pick) {
				return nil
			}
		}
	}
	return r.fault(at(key, pattern), "%q matches no operation%s", text.Clip(pattern, 80), nearest(pattern, names))
}

// use is a name in a rule, with where it was written.
type use struct {
	name  string
	place []string
	// fence is nil for an argument.
	fence *fence
}

func (r *Rule) uses() (uses []use) {
	for _, l := range r.limits {
		uses = append(uses, use{name: l.name, place: at("allow", l.name)})
	}
	for _, name := range r.only {
		uses = append(uses, use{name: name, place: at("arguments", name)})
	}
	for _, name := range r.withheld {
		uses = append(uses, use{name: name, place: at("arguments", "!"+name)})
	}
	if r.total != nil && r.total.of != "" {
		uses = append(uses, use{name: r.total.of, place: at("total", "of")})
	}
	for _, f := range r.fences {
		uses = append(uses, use{name: f.name, place: at("fence", f.name), fence: f})
	}
	return uses
}

func (u use) isIn(in *inputs) bool {
	if u.fence == nil {
		return in.resolve(u.name).declared != 0 || in.Takes(u.name)
	}
	answer := in.answerOf(u.fence)
	return in.fenceField(u.fence).declared != 0 || answer.hasRows || answer.isRecord
}

func (r *Rule) checkNames(specs []Spec) []Misfit {
	unmatched := r.uses()
	var seen []*inputs
	look := func(s Spec, pick whitelist.Pick) *inputs {
		t := s.Tool(pick)
		if t == nil {
			return nil
		}
		in := inputsOf(t)
		unmatched = slices.DeleteFunc(unmatched, func(u use) bool { return u.isIn(in) })
		seen = append(seen, in)
		return in
	}
	namesValues := slices.ContainsFunc(unmatched, func(u use) bool { return u.fence == nil })
	for _, s := range specs {
		for _, pick := range s.Exposed {
			if !r.fits(pick) || !namesValues && len(unmatched) == 0 {
				continue
			}
			if err := r.checkFreeForm(look(s, pick)); err != nil {
				return []Misfit{{err, []string{s.API}}}
			}
		}
	}
	if len(unmatched) == 0 || seen == nil || slices.ContainsFunc(specs, isAbsent) {
		return nil
	}
	for _, s := range specs {
		unmatched = slices.DeleteFunc(unmatched, func(u use) bool { return slices.Contains(s.PrunedNames, u.name) })
		for _, pick := range s.Others() {
			if r.fits(pick) && pick.Operation.Omitted && r.tools != nil {
				return nil // a pruned spec no longer says what it takes
			}
			if r.fits(pick) && len(unmatched) > 0 {
				look(s, pick)
			}
		}
	}
	if len(unmatched) == 0 {
		return nil
	}
	return []Misfit{{r.explainUnmatched(unmatched[0], seen), namesOf(specs)}}
}

func (r *Rule) explainUnmatched(u use, seen []*inputs) error {
	var names []string
	for _, in := range seen {
		if names = append(names, in.names()...); u.fence != nil {
			names = append(names, in.replyNames()...)
		}
	}
	what, where := "argument", "of its tools"
	if u.fence != nil {
		what = "argument or field"
	}
	if len(seen) == 1 {
		where = "of " + seen[0].Name
	}
	return r.fault(u.place, "%q matches no %s %s%s", text.Clip(u.name, 80), what, where, nearest(u.name, names))
}

// replyNames returns the fields of a reply, and of the rows in it.
func (in *inputs) replyNames() (names []string) {
	for _, f := range in.reader.Whole(in.Operation.Returns()).Fields {
		inside, prefix := in.reader.Whole(f.Source), f.Name+"."
		if names = append(names, f.Name); inside.IsList {
			prefix = ""
		}
		for _, inner := range inside.Fields {
			names = append(names, prefix+inner.Name)
		}
	}
	return names
}

// checkFreeForm refuses a limit on a value that a body of any content could also hold. In may be nil.
func (r *Rule) checkFreeForm(in *inputs) error {
	if in == nil {
		return nil
	}
	isBody := func(name string) bool { return in.resolve(name).steps == nil }
	isInBody := func(name string) bool { return isBody(name) || strings.HasPrefix(name, wholeBody+".") }
	if slices.ContainsFunc(r.withheld, isBody) || r.only != nil && !slices.ContainsFunc(r.only, isInBody) {
		return nil
	}
	for _, u := range r.uses() {
		isListed := slices.Contains(r.only, u.name) && u.place[0] == "arguments" && !isInBody(u.name)
		if u.fence == nil && !isListed && in.isFreeForm(in.resolve(u.name)) {
			return r.fault(u.place, "%s takes a free-form body, in which %q could pass the rule by; leave the tool "+
				`out of the rule, describe the body's fields in its whitelist entry, or add arguments: ["!body"]`,
				in.Name, text.Clip(u.name, 80))
		}
	}
	return nil
}
