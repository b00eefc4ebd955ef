package rule

// A name in a rule may match only what is not exposed. A pruned spec must keep that much, or the rules that passed
// with the whole one would stop its start.

import (
	"slices"

	"specgate/internal/openapi/whitelist"
)

// Names reports whether a pattern of the rules matches this operation, and none of the exposed ones.
func (s Set) Names(pick whitelist.Pick, exposed []whitelist.Pick) bool {
	return slices.ContainsFunc(s, func(r *Rule) bool {
		return r.preset == "" && slices.ContainsFunc(slices.Concat(r.tools, r.unfenced), func(pattern string) bool {
			matches := func(pick whitelist.Pick) bool { return pick.MatchesAnyName([]string{pattern}) }
			return matches(pick) && !slices.ContainsFunc(exposed, matches)
		})
	})
}

// IdleNames returns the rules' names of arguments and fields that only operations which are not exposed have.
func (s Set) IdleNames(spec Spec) (names []string) {
	for _, r := range s {
		for _, u := range r.uses() {
			has := func(pick whitelist.Pick) bool {
				return r.fits(pick) && spec.Tool(pick) != nil && u.isIn(inputsOf(spec.Tool(pick)))
			}
			if r.preset != "" || slices.ContainsFunc(spec.Exposed, has) {
				continue
			}
			if slices.Contains(spec.PrunedNames, u.name) || slices.ContainsFunc(spec.Others(), has) {
				names = append(names, u.name)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
