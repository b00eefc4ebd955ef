package redact

import (
	"maps"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
)

// This file says which part of a stored record is the same place as a part of a body.

var (
	envelopeNames = vocabularyOf("data result record item response payload resource entity")
	// asideNames are all that an envelope holds beside its record.
	asideNames = vocabularyOf(`status statuscode success ok code message messages msg error errors warnings meta links
		included requestid`)
)

// reshaping gives a body the shape in which it would be read.
type reshaping func(body *jsontree.Value) *jsontree.Value

// align returns the stored counterpart of the body.
func (w Write) align(stored *jsontree.Value) (*jsontree.Value, reshaping) {
	record, enveloped := alignEnvelopes(w.Body, stored, w.Route)
	var moved []string
	for _, name := range slices.Sorted(maps.Keys(w.Elsewhere)) {
		value, at := stored, w.Elsewhere[name]
		for _, step := range at {
			value = value.Get(step)
		}
		if value != nil && record.Get(name) == nil && w.Body.Get(at[0]) == nil {
			record, moved = record.Without().Add(name, value), append(moved, name)
		}
	}
	if moved == nil || w.Body.Kind() != jsontree.Object {
		return record, enveloped
	}
	return record, func(body *jsontree.Value) *jsontree.Value {
		read := enveloped(body.Without(moved...))
		for _, name := range moved {
			read = withField(read, w.Elsewhere[name], body.Get(name))
		}
		return read
	}
}

// withField returns a copy of an object with a value, which may be nil, at a path of names.
func withField(object *jsontree.Value, at []string, value *jsontree.Value) *jsontree.Value {
	if len(at) == 0 {
		return value
	}
	return object.Without(at[0]).Add(at[0], withField(object.Get(at[0]), at[1:], value))
}

// alignEnvelopes is for where only one of the two comes in an envelope.
func alignEnvelopes(body, stored *jsontree.Value, route string) (*jsontree.Value, reshaping) {
	inBody, inStored := envelopeOf(body, route), envelopeOf(stored, route)
	switch {
	case inStored != "" && body.Get(inStored) == nil && inBody == "":
		return stored.Get(inStored), func(b *jsontree.Value) *jsontree.Value { return jsontree.NewObject().Add(inStored, b) }
	case inBody != "" && stored.Get(inBody) == nil && inStored == "":
		return jsontree.NewObject().Add(inBody, stored), func(b *jsontree.Value) *jsontree.Value { return b.Get(inBody) }
	default:
		return stored, func(b *jsontree.Value) *jsontree.Value { return b }
	}
}

// envelopeOf returns the name under which an envelope holds its record, or "" if the value is no envelope.
func envelopeOf(value *jsontree.Value, route string) string {
	contents := slices.DeleteFunc(slices.Clone(value.Members()), func(m jsontree.Member) bool {
		return asideNames.has(text.Fold(m.Name))
	})
	if len(contents) != 1 || contents[0].Value.Kind() != jsontree.Object {
		return ""
	}
	name := text.Fold(contents[0].Name)
	isNoun := func(segment string) bool {
		return slices.Contains([]string{name, name + "s", name + "es", strings.TrimSuffix(name, "y") + "ies"},
			text.Fold(strings.TrimSuffix(segment, ".json")))
	}
	if envelopeNames.has(name) || slices.ContainsFunc(strings.Split(route, "/"), isNoun) {
		return contents[0].Name
	}
	return ""
}

var (
	idNames    = []string{"id", "uuid", "uid", "guid"}
	titleNames = []string{"name", "key", "slug"}
)

// sameItems returns, for each item that is sent, the stored one with its id, else its name, else its content; or nil.
// No stored item is given twice.
func (v *vault) sameItems(sent, tagged []*jsontree.Value) []*jsontree.Value {
	shown := v.shown(jsontree.NewArray(tagged...)).Items()
	same, isTaken := make([]*jsontree.Value, len(sent)), make([]bool, len(tagged))
	for _, by := range []identity{fieldOf(idNames), fieldOf(titleNames), contentOf} {
		stored := groupBy(by, shown, func(i int) bool { return isTaken[i] })
		for key, alike := range groupBy(by, sent, func(i int) bool { return same[i] != nil }) {
			// Of several that are alike, the order tells which is which, if they are all there and all unchanged.
			candidates := stored[key]
			isUnchanged := func(i, j int) bool { return contentOf(sent, i) == contentOf(shown, j) }
			if len(alike) != len(candidates) || len(alike) > 1 && !slices.EqualFunc(alike, candidates, isUnchanged) {
				continue
			}
			for n, i := range alike {
				if j := candidates[n]; !hasOtherID(sent, i, shown, j) {
					same[i], isTaken[j] = tagged[j], true
				}
			}
		}
	}
	return same
}

// counterparts is sameItems, but takes an item that fits no other for an edit of the one in its place.
func (v *vault) counterparts(sent, tagged []*jsontree.Value) []*jsontree.Value {
	if sent == nil {
		return nil
	}
	same, isTaken := v.sameItems(sent, tagged), map[*jsontree.Value]bool{}
	for _, item := range same {
		isTaken[item] = true
	}
	for i := range min(len(sent), len(tagged)) {
		if same[i] == nil && !isTaken[tagged[i]] {
			same[i] = tagged[i]
		}
	}
	return same
}

// identity tells an item of a list from the others, or gives "".
type identity func(items []*jsontree.Value, i int) string

func groupBy(by identity, items []*jsontree.Value, isDone func(int) bool) map[string][]int {
	groups := map[string][]int{}
	for i := range items {
		if isDone(i) {
			continue
		}
		if key := by(items, i); key != "" {
			groups[key] = append(groups[key], i)
		}
	}
	return groups
}

func hasOtherID(sent []*jsontree.Value, i int, shown []*jsontree.Value, j int) bool {
	id, stored := fieldOf(idNames)(sent, i), fieldOf(idNames)(shown, j)
	return id != "" && stored != "" && id != stored
}

func fieldOf(names []string) identity {
	return func(items []*jsontree.Value, i int) string {
		for _, name := range names {
			for _, member := range items[i].Members() {
				value := member.Value.Text()
				isNamed := strings.EqualFold(strings.TrimPrefix(member.Name, "_"), name)
				if isNamed && value != "" && !strings.Contains(value, Marker) {
					return name + "=" + value
				}
			}
		}
		return ""
	}
}

// contentOf knows a bare marker by the item before it, as in ["--token", marker].
func contentOf(items []*jsontree.Value, i int) string {
	if i > 0 && items[i].Text() == Marker {
		return items[i-1].Canonical() + Marker
	}
	return items[i].Canonical()
}
