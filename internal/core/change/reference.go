package change

// Many APIs take a reference as an id or a name, and give it back as an object: `milestone: 5` is read as
// `milestone: {"id": 5, "title": "v1", "open_issues": 3}`.

import (
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
)

const referenceKeys = "id number name title login username slug key uuid"

// isReference reports whether what is sent as one or more scalars is stored as objects.
func isReference(sent, stored *jsontree.Value) bool {
	isScalars := len(sent.Texts()) > 0 && len(sent.Texts()) >= len(sent.Items())
	return isScalars && (isObject(stored) && !sent.IsContainer() || holdsObjects(stored) && sent.IsContainer())
}

// Linked returns the fields that are sent with the content of other records, and stored as their ids.
// Such a write may change or create those too.
func (e Edit) Linked(before, after *jsontree.Value) (names []string) {
	isID := func(name string, _ *jsontree.Value) bool { return name == "id" }
	isContent := func(name string, _ *jsontree.Value) bool { return name != "" && name != "id" }
	earlier, later := before.Index(), after.Index()
	for _, field := range e.Sent.Members() {
		wasLink := isReference(earlier.Get(field.Name), field.Value) && field.Value.Contains(isID)
		if (wasLink || isReference(later.Get(field.Name), field.Value)) && field.Value.Contains(isContent) {
			names = append(names, field.Name)
		}
	}
	return names
}

func mapObjects(stored *jsontree.Value, to func(*jsontree.Value) *jsontree.Value) *jsontree.Value {
	if isObject(stored) {
		return to(stored)
	}
	list := jsontree.NewArray()
	for _, item := range stored.Items() {
		made := to(item)
		if made == nil {
			return nil
		}
		list.Append(made)
	}
	return list
}

// identities returns what tells the stored objects from others, without what may change in them.
func identities(stored *jsontree.Value) *jsontree.Value {
	return mapObjects(stored, func(object *jsontree.Value) *jsontree.Value {
		kept := slices.DeleteFunc(slices.Clone(object.Members()), func(m jsontree.Member) bool {
			return !isOneOf(m.Name, referenceKeys)
		})
		if len(kept) == 0 {
			return object
		}
		return jsontree.NewObject(kept...)
	})
}

// byKey returns the stored objects as one field of each, or nil if one lacks it.
func byKey(stored *jsontree.Value, key string) *jsontree.Value {
	return mapObjects(stored, func(object *jsontree.Value) *jsontree.Value {
		if object.Get(key).Text() == "" {
			return nil
		}
		return object.Get(key)
	})
}

// keysThatGive returns the fields by which the stored objects are what was sent, in any order.
func keysThatGive(sent, stored *jsontree.Value) []string {
	want := slices.Sorted(slices.Values(sent.Texts()))
	return slices.DeleteFunc(strings.Fields(referenceKeys), func(key string) bool {
		return !slices.Equal(slices.Sorted(slices.Values(byKey(stored, key).Texts())), want)
	})
}

// agreed returns the stored objects by these keys if all that they have give the same, or else nil.
func agreed(stored *jsontree.Value, keys []string) (value *jsontree.Value) {
	for _, key := range keys {
		switch next := byKey(stored, key); {
		case value == nil:
			value = next
		case next != nil && !Equal(value, next):
			return nil
		}
	}
	return value
}

// AsReference returns stored objects as scalars of one kind, or nil unless just one such field can be meant.
func AsReference(stored *jsontree.Value, kind jsontree.Kind) *jsontree.Value {
	first := stored
	if holdsObjects(stored) {
		first = stored.Items()[0]
	}
	return agreed(stored, slices.DeleteFunc(strings.Fields(referenceKeys), func(key string) bool {
		return first.Get(key).Kind() != kind
	}))
}
