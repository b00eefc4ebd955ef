package change

// A write may send a field that no read has under that name. What it changes is then not known, but a name may hint at
// it. A hint only ever stops a write or warns of a loss.

import (
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
)

// unreadIn returns the fields that are sent and that a record lacks, and those inside them.
func unreadIn(sent, record *jsontree.Value) (names []string) {
	stored := record.Index()
	for _, field := range sent.Members() {
		if stored.Get(field.Name) != nil {
			continue
		}
		names = append(names, field.Name)
		for _, inner := range field.Value.Members() {
			names = append(names, inner.Name)
		}
	}
	return names
}

// mayWrite reports whether a field that is sent, and never read under its name, may set what is at a path:
// state_event may set state, and assignee_ids may set assignees.0.id.
func mayWrite(name string, path Path) bool {
	sent := stems(name)
	isUnsent := func(word string) bool { return !slices.Contains(sent, word) }
	for i, step := range slices.Backward(path) {
		if read := stems(step); len(read) > 0 && !slices.ContainsFunc(read, isUnsent) {
			return true
		}
		if isKey := i == len(path)-1 && isOneOf(step, referenceKeys); !isKey && strings.Trim(step, "0123456789") != "" {
			return false
		}
	}
	return false
}

func stems(name string) (words []string) {
	for _, word := range text.Words(name) {
		if word = strings.TrimSuffix(word, "s"); word != "id" {
			words = append(words, word)
		}
	}
	return words
}

// MayShow reports whether a record has a value, at its top or one step down, that a field which it lacks may set.
func MayShow(record *jsontree.Value, name string) bool {
	isSet := func(m jsontree.Member) bool { return !isEmpty(m.Value) && mayWrite(name, Path{m.Name}) }
	return slices.ContainsFunc(record.Members(), func(m jsontree.Member) bool {
		return isSet(m) || !hasOneOf(m.Value, identityNames) && slices.ContainsFunc(m.Value.Members(), isSet)
	})
}

// anyMayWrite is mayWrite for several fields.
func anyMayWrite(names []string, path Path) bool {
	return slices.ContainsFunc(names, func(name string) bool { return mayWrite(name, path) })
}
