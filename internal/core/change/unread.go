package change

// A write may send a field that no read has under that name. What it changes is then not known, but its name may hint
// at it: state_event may set state, and assignee_ids may set assignees.0.id. No value is ever taken from a hint. It
// only stops a write, or takes back a promise.

import (
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
)

// hints are the names of unread fields, under each of their words.
type hints map[string][]hint

type hint struct {
	name  string
	words []string
}

func hintsOf(names []string) hints {
	h := hints{}
	for _, name := range names {
		words := stems(name)
		for _, word := range words {
			h[word] = append(h[word], hint{name, words})
		}
	}
	return h
}

// unreadIn returns the fields that are sent and that no read has, and those inside them.
func unreadIn(sent *jsontree.Value, s States) (names []string) {
	stored := s.Now.Index()
	for _, field := range sent.Members() {
		if stored.Get(field.Name) != nil || s.IsRead(field.Name) {
			continue
		}
		names = append(names, field.Name)
		for _, inner := range field.Value.Members() {
			names = append(names, inner.Name)
		}
	}
	return names
}

// naming returns the unread fields whose names have every word of this one.
func (h hints) naming(read string) (names []string) {
	words := stems(read)
	if words == nil {
		return nil
	}
	rarest := slices.MinFunc(words, func(a, b string) int { return len(h[a]) - len(h[b]) })
	for _, candidate := range h[rarest] {
		if !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(candidate.words, word) }) {
			names = append(names, candidate.name)
		}
	}
	return names
}

// mayWrite goes by a path's last name, and by the one before a position or a key.
func (h hints) mayWrite(path Path) bool {
	for i, step := range slices.Backward(path) {
		if h.naming(step) != nil {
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

// MayShow returns those of the absent fields that may set a value of the record, at its top or one step down.
// A writable field is set under its own name.
func MayShow(record *jsontree.Value, absent, writable []string) map[string]bool {
	h, isWritable := hintsOf(absent), setOf(writable)
	var names []string
	for _, member := range record.Members() {
		if isWritable[member.Name] {
			continue
		}
		fields := []jsontree.Member{member}
		if !hasOneOf(member.Value, identityNames) {
			fields = append(fields, member.Value.Members()...)
		}
		for _, field := range fields {
			if !isEmpty(field.Value) {
				names = append(names, h.naming(field.Name)...)
			}
		}
	}
	return setOf(names)
}
