// Package change works out what a write does to a record: which fields it changes, whether another writer got there
// first, and what would put the record back. It only compares JSON, and sends nothing.
package change

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"specgate/internal/base/jsontree"
)

// Path leads to a value, by names and by positions in lists.
type Path []string

func (p Path) String() string { return strings.Join(p, ".") }

func (p Path) child(step string) Path { return append(slices.Clip(p), step) }

func (p Path) isWithin(outer Path) bool {
	return len(outer) <= len(p) && slices.Equal(outer, p[:len(outer)])
}

func (p Path) overlaps(other Path) bool { return p.isWithin(other) || other.isWithin(p) }

// In returns the value that the path leads to, or nil.
func (p Path) In(value *jsontree.Value) *jsontree.Value {
	for _, step := range p {
		if i, isThere := position(value, step); isThere {
			value = value.Items()[i]
		} else {
			value = value.Get(step)
		}
	}
	return value
}

func position(list *jsontree.Value, step string) (int, bool) {
	i, err := strconv.Atoi(step)
	return i, err == nil && i >= 0 && i < len(list.Items())
}

// Set returns a copy of whole with a value at the path. A nil value removes what is there.
func (p Path) Set(whole, value *jsontree.Value) *jsontree.Value {
	if len(p) == 0 {
		return value
	}
	inner := p[:1].In(whole)
	if inner == nil && value == nil {
		return whole
	}
	inner = p[1:].Set(inner, value)
	i, isItem := position(whole, p[0])
	switch {
	case isItem && inner == nil:
		return jsontree.NewArray(slices.Delete(slices.Clone(whole.Items()), i, i+1)...)
	case isItem:
		return jsontree.NewArray(slices.Replace(slices.Clone(whole.Items()), i, i+1, inner)...)
	case inner == nil:
		return whole.Without(p[0])
	}
	return whole.Without().Set(p[0], inner)
}

// Field is one difference. A nil value is absent.
type Field struct {
	Path          Path
	Before, After *jsontree.Value
}

// Between returns the differences between two values. It looks into objects, and into lists of as many objects.
func Between(before, after *jsontree.Value) []Field {
	return appendDifferences(nil, nil, before, after)
}

func appendDifferences(found []Field, at Path, before, after *jsontree.Value) []Field {
	switch {
	case isObject(before) && isObject(after):
		earlier, later := before.Index(), after.Index()
		for _, member := range after.Members() {
			found = appendDifferences(found, at.child(member.Name), earlier.Get(member.Name), member.Value)
		}
		for _, member := range before.Members() {
			if later.Get(member.Name) == nil {
				found = appendDifferences(found, at.child(member.Name), member.Value, nil)
			}
		}
	case holdsObjects(before) && holdsObjects(after) && len(before.Items()) == len(after.Items()):
		for i, item := range after.Items() {
			found = appendDifferences(found, at.child(strconv.Itoa(i)), before.Items()[i], item)
		}
	case !at.holdsSame(before, after):
		found = append(found, Field{at, before, after})
	}
	return found
}

// holdsSame is Equal, but takes an id for the same as a text and as a number, since specs confuse the two.
func (p Path) holdsSame(a, b *jsontree.Value) bool {
	isID := len(p) > 0 && p[len(p)-1] == "id" && a.Text() != ""
	return isID && a.Text() == b.Text() || Equal(a, b)
}

// Equal takes null and absence for the same, and 1.0 for 1.
func Equal(a, b *jsontree.Value) bool {
	switch {
	case a.Kind() <= jsontree.Null || b.Kind() <= jsontree.Null:
		return a.Kind() <= jsontree.Null && b.Kind() <= jsontree.Null
	case a.Kind() != b.Kind():
		return false
	case isObject(a):
		return Between(a, b) == nil
	case a.Kind() == jsontree.Array:
		return slices.EqualFunc(a.Items(), b.Items(), Equal)
	case a.Kind() == jsontree.Number:
		return withoutIdleZeros(a.Text()) == withoutIdleZeros(b.Text())
	}
	return a.Text() == b.Text()
}

func withoutIdleZeros(digits string) string {
	if !strings.Contains(digits, ".") || strings.ContainsAny(digits, "eE") {
		return digits
	}
	return strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
}

func isObject(value *jsontree.Value) bool { return value.Kind() == jsontree.Object }

func holdsObjects(list *jsontree.Value) bool {
	isOther := func(item *jsontree.Value) bool { return !isObject(item) }
	return len(list.Items()) > 0 && !slices.ContainsFunc(list.Items(), isOther)
}

func anyOverlaps(fields []Field, path Path) bool {
	return slices.ContainsFunc(fields, func(f Field) bool { return f.Path.overlaps(path) })
}

// Completed returns a record with the fields that only another read of it has.
func Completed(record, other *jsontree.Value) *jsontree.Value {
	if !isObject(record) || !isObject(other) {
		return cmp.Or(record, other)
	}
	all := record.Without().Index()
	for _, field := range other.Members() {
		all.Set(field.Name, Completed(all.Get(field.Name), field.Value))
	}
	return all.Object()
}
