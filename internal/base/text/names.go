// Package text shapes the names and prose that come from specs, callers and APIs.
package text

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// Fold reduces a name to what all its spellings share: teamId, team_id and TEAM-ID give "teamid".
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(unicode.ToUpper(r)) // by way of upper case, which takes ſ to S
		}
		return -1
	}, name)
}

// Snake returns the ASCII words of name in snake case: "getHTTPStatus" gives "get_http_status".
func Snake(name string) string {
	var out strings.Builder
	out.Grow(len(name) + 8)
	for i := range len(name) {
		c := name[i]
		if !isAlphanumeric(c) {
			continue
		}
		if out.Len() > 0 && (!isAlphanumeric(name[i-1]) || isUpper(c) && capitalStartsWord(name, i)) {
			out.WriteByte('_')
		}
		out.WriteByte(c | 0x20) // lower case; a digit stays
	}
	return out.String()
}

// capitalStartsWord is false within an acronym, and for the last letter of a plural one, as in listIDs.
func capitalStartsWord(name string, i int) bool {
	isLowerAt := func(i int) bool { return i < len(name) && isLower(name[i]) }
	return !isUpper(name[i-1]) || isLowerAt(i+1) && (name[i+1] != 's' || isLowerAt(i+2))
}

// Words returns the words of Snake.
func Words(name string) []string {
	return strings.FieldsFunc(Snake(name), func(r rune) bool { return r == '_' })
}

func isUpper(c byte) bool        { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool        { return 'a' <= c && c <= 'z' }
func isAlphanumeric(c byte) bool { return isUpper(c) || isLower(c) || '0' <= c && c <= '9' }

// Nearest returns up to n candidates, the one spelled most like name first.
func Nearest(name string, candidates iter.Seq[string], n int) []string {
	name = strings.ToLower(Clip(name, 100))
	var nearest []string
	var distances []int
	for candidate := range candidates {
		spelled := strings.ToLower(Clip(candidate, 200))
		distance := levenshtein.ComputeDistance(name, spelled)
		if strings.Contains(name, "_") { // create_issue for issues_create
			distance = min(distance, 1+levenshtein.ComputeDistance(sortWords(name), sortWords(spelled)))
		}
		if strings.HasPrefix(spelled, name+"_") { // list_models for list_models_api_v1_models_get
			distance = min(distance, 2)
		}
		place := len(nearest)
		for place > 0 && distances[place-1] > distance {
			place--
		}
		if place < n {
			nearest = slices.Insert(nearest, place, candidate)[:min(len(nearest)+1, n)]
			distances = slices.Insert(distances, place, distance)[:len(nearest)]
		}
	}
	return nearest
}

func sortWords(name string) string {
	return strings.Join(slices.Sorted(strings.SplitSeq(name, "_")), "_")
}

// Match reports whether name fits pattern, in which * stands for any text, in any letter case.
func Match(pattern, name string) bool {
	if !strings.Contains(pattern, "*") {
		return strings.EqualFold(pattern, name)
	}
	pieces := strings.Split(strings.ToLower(pattern), "*")
	rest, ok := strings.CutPrefix(strings.ToLower(name), pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if ok {
			_, rest, ok = strings.Cut(rest, piece)
		}
	}
	return ok && strings.HasSuffix(rest, pieces[len(pieces)-1])
}

// MatchAny reports whether name fits one of patterns.
func MatchAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, name) })
}
