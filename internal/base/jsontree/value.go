// Package jsontree holds JSON values that keep what Go's maps and floats lose:
// the order of keys and the digits of numbers.
package jsontree

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// Kind is a JSON type. The zero Kind is that of a nil *Value.
type Kind uint8

// The kinds of Value.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

// String returns the kind's name in JSON Schema.
func (k Kind) String() string {
	return [...]string{"absent", "null", "boolean", "number", "string", "array", "object"}[k]
}

// Value is one JSON value. Its reading methods accept a nil receiver, so that
// a chain of Get calls needs no checks.
type Value struct {
	kind    Kind
	text    string
	items   []*Value
	members []Member
	written *string // in YAML, where that differs from text
}

// Member is one field of an object.
type Member struct {
	Name  string
	Value *Value
}

// NewNull returns null.
func NewNull() *Value { return &Value{kind: Null, text: "null"} }

// NewBool returns true or false.
func NewBool(b bool) *Value { return &Value{kind: Bool, text: strconv.FormatBool(b)} }

// NewNumber returns the number that digits spell, which must be valid JSON.
func NewNumber(digits string) *Value { return &Value{kind: Number, text: digits} }

// NewString returns a string.
func NewString(s string) *Value { return &Value{kind: String, text: s} }

// NewArray returns an array of items.
func NewArray(items ...*Value) *Value { return &Value{kind: Array, items: items} }

// NewStrings returns an array of strings.
func NewStrings(texts []string) *Value {
	array := NewArray()
	for _, text := range texts {
		array.Append(NewString(text))
	}
	return array
}

// NewObject returns an object of members, whose names must differ.
func NewObject(members ...Member) *Value { return &Value{kind: Object, members: members} }

// Kind returns the value's type.
func (v *Value) Kind() Kind {
	if v == nil {
		return Absent
	}
	return v.kind
}

// IsContainer reports whether v is an array or an object.
func (v *Value) IsContainer() bool { return v.Kind() >= Array }

// Text returns a string's content or another scalar's spelling, and "" for null and containers.
func (v *Value) Text() string {
	if v.Kind() <= Null {
		return ""
	}
	return v.text
}

// Written is Text, but for a number or boolean that YAML spelled in its own way, such as +4912, 0x1F or True.
// It is what the author meant where a string is wanted.
func (v *Value) Written() string {
	if v != nil && v.written != nil {
		return *v.written
	}
	return v.Text()
}

// WrittenAs notes how a scalar's author spelled it, and returns it.
func (v *Value) WrittenAs(written string) *Value {
	if written != v.text {
		v.written = &written
	}
	return v
}

// IsTrue reports whether v is true, or says so as sloppy documents do, in a string.
func (v *Value) IsTrue() bool { return v.Text() == "true" }

// Items returns an array's items.
func (v *Value) Items() []*Value {
	if v == nil {
		return nil
	}
	return v.items
}

// Texts returns the text of each scalar in an array; a lone scalar counts as a list of one.
func (v *Value) Texts() []string {
	if v.Text() != "" {
		return []string{v.text}
	}
	var texts []string
	for _, item := range v.Items() {
		if item.Text() != "" {
			texts = append(texts, item.text)
		}
	}
	return texts
}

// Members returns an object's fields in order.
func (v *Value) Members() []Member {
	if v == nil {
		return nil
	}
	return v.members
}

// Get returns an object's field, or nil.
func (v *Value) Get(name string) *Value {
	for _, member := range v.Members() {
		if member.Name == name {
			return member.Value
		}
	}
	return nil
}

// GetInAnyCase is Get as the servers have it that overlook a name's letter case.
func (v *Value) GetInAnyCase(name string) *Value {
	for _, member := range v.Members() {
		if strings.EqualFold(member.Name, name) {
			return member.Value
		}
	}
	return nil
}

// Append adds an item to an array.
func (v *Value) Append(item *Value) { v.items = append(v.items, item) }

// Add adds a field that the object does not have yet, unless value is nil, and returns the object.
func (v *Value) Add(name string, value *Value) *Value {
	if value != nil {
		v.members = append(v.members, Member{name, value})
	}
	return v
}

// Set adds or replaces an object's field, and returns the object.
func (v *Value) Set(name string, value *Value) *Value {
	for i := range v.members {
		if v.members[i].Name == name {
			v.members[i].Value = value
			return v
		}
	}
	return v.Add(name, value)
}

// Without returns a shallow copy of an object that lacks the named fields.
func (v *Value) Without(names ...string) *Value {
	return NewObject(slices.DeleteFunc(slices.Clone(v.Members()), func(m Member) bool {
		return slices.Contains(names, m.Name)
	})...)
}

// Any converts v to the types of encoding/json, with json.Number for numbers.
func (v *Value) Any() any {
	switch v.Kind() {
	case Bool:
		return v.IsTrue()
	case Number:
		return json.Number(v.text)
	case String:
		return v.text
	case Array:
		items := make([]any, len(v.items))
		for i, item := range v.items {
			items[i] = item.Any()
		}
		return items
	case Object:
		members := make(map[string]any, len(v.members))
		for _, member := range v.members {
			members[member.Name] = member.Value.Any()
		}
		return members
	default:
		return nil
	}
}

// Contains reports whether found is true of v or of any value inside it. Fields come with their names.
func (v *Value) Contains(found func(name string, value *Value) bool) bool {
	return v.contains("", found)
}

func (v *Value) contains(name string, found func(string, *Value) bool) bool {
	return found(name, v) ||
		slices.ContainsFunc(v.Items(), func(item *Value) bool { return item.contains("", found) }) ||
		slices.ContainsFunc(v.Members(), func(m Member) bool { return m.Value.contains(m.Name, found) })
}
