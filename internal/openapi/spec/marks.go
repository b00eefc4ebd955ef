package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"specgate/internal/base/jsontree"
)

// Marks stands for the schemas that may describe one place in a reply. It
// reads them as a reply reaches that place, since in a large API nearly every
// schema leads to every other. A nil *Marks marks nothing.
type Marks struct {
	doc     *Document
	schemas []*jsontree.Value

	once   sync.Once
	secret bool
	fields map[string]*Marks
	others *Marks // of the fields that are not named
	items  *Marks
	cost   int // how many schemas it took to read these
}

// Secret reports whether the value at this place is marked.
func (m *Marks) Secret() bool {
	if m == nil {
		return false
	}
	m.once.Do(m.read)
	return m.secret
}

// Field returns the marks of an object's field.
func (m *Marks) Field(name []byte) *Marks {
	if m == nil {
		return nil
	}
	m.once.Do(m.read)
	if field, ok := m.fields[string(name)]; ok {
		return field
	}
	return m.others
}

// Item returns the marks of an array's items. Where the spec expects no array, they are those of its one value.
func (m *Marks) Item() *Marks {
	if m == nil {
		return nil
	}
	m.once.Do(m.read)
	if m.items == nil {
		return m
	}
	return m.items
}

// With returns the marks of a reply that either m or other may describe.
func (m *Marks) With(other *Marks) *Marks {
	if m == nil || other == nil {
		return cmp.Or(m, other)
	}
	return m.doc.marksOf(slices.Concat(m.schemas, other.schemas))
}

func (d *Document) marksOf(schemas []*jsontree.Value) *Marks {
	var key []byte
	var telling []*jsontree.Value
	seen := map[*jsontree.Value]bool{}
	for _, schema := range schemas {
		schema = d.pastBareReferences(schema)
		if canMark(schema) && !seen[schema] {
			seen[schema] = true
			telling, key = append(telling, schema), fmt.Appendf(key, "%p", schema)
		}
	}
	if len(telling) == 0 {
		return nil
	}
	d.marksMu.Lock()
	defer d.marksMu.Unlock()
	if d.marks[string(key)] == nil {
		d.marks[string(key)] = &Marks{doc: d, schemas: telling}
	}
	return d.marks[string(key)]
}

// pastBareReferences follows references that add no mark of their own, so that places alike share their Marks.
func (d *Document) pastBareReferences(schema *jsontree.Value) *jsontree.Value {
	for range maxReferenceChain {
		ref := schema.Get("$ref")
		if ref.Kind() != jsontree.String || isMarked(schema) || slices.ContainsFunc(schema.Members(), holdsSchemas) {
			break
		}
		schema, _ = d.Resolve(ref.Text())
	}
	return schema
}

func holdsSchemas(keyword jsontree.Member) bool {
	return keyword.Name == "discriminator" || subschemaKeywords[keyword.Name] != 0
}

func isMarked(schema *jsontree.Value) bool {
	return schema.Get("writeOnly").IsTrue() || schema.Get("x-secret").IsTrue() ||
		strings.EqualFold(schema.Get("format").Text(), "password")
}

func canMark(schema *jsontree.Value) bool {
	return isMarked(schema) || schema.Get("$ref") != nil || slices.ContainsFunc(schema.Members(), holdsSchemas)
}

func (m *Marks) read() {
	fields := map[string][]*jsontree.Value{}
	var others, items []*jsontree.Value
	seen, heirs := map[*jsontree.Value]bool{}, map[*jsontree.Value]bool{}
	for pending := slices.Clone(m.schemas); len(pending) > 0; pending = pending[1:] {
		schema := pending[0]
		m.cost++
		if seen[schema] {
			continue
		}
		seen[schema] = true
		m.secret = m.secret || isMarked(schema)
		for _, keyword := range schema.Members() {
			switch value := keyword.Value; keyword.Name {
			case "$ref":
				target, _ := m.doc.Resolve(value.Text())
				pending = append(pending, target)
			case "dependentSchemas":
				for _, dependent := range value.Members() {
					pending = append(pending, dependent.Value)
				}
			case "allOf", "anyOf", "oneOf":
				pending = append(pending, value.Items()...)
			case "then", "else":
				pending = append(pending, value)
			case "discriminator":
				pending = append(pending, m.doc.subtypesOf(schema, heirs)...)
			case "properties":
				for _, property := range value.Members() {
					fields[property.Name] = append(fields[property.Name], property.Value)
				}
			case "patternProperties":
				for _, property := range value.Members() {
					others = append(others, property.Value)
				}
			case "additionalProperties", "unevaluatedProperties":
				others = append(others, value)
			case "items", "prefixItems":
				items = append(append(items, value), value.Items()...)
			}
		}
	}
	m.fields = make(map[string]*Marks, len(fields))
	for name, schemas := range fields {
		m.fields[name] = m.doc.marksOf(schemas)
		m.cost += len(schemas)
	}
	m.cost += len(others) + len(items)
	m.others, m.items = m.doc.marksOf(others), m.doc.marksOf(items)
}

// holding says how a keyword holds schemas.
type holding int

const (
	oneOrList holding = iota + 1
	byName
)

var subschemaKeywords = map[string]holding{
	"allOf": oneOrList, "anyOf": oneOrList, "oneOf": oneOrList, "not": oneOrList, "then": oneOrList, "else": oneOrList,
	"items": oneOrList, "prefixItems": oneOrList, "additionalProperties": oneOrList, "unevaluatedProperties": oneOrList,
	"properties": byName, "patternProperties": byName, "dependentSchemas": byName,
}

// SecretNames returns the names of the marked fields at any depth, the nearest first, within a bound on the work.
func (m *Marks) SecretNames() (names []string) {
	const mostPlaces = 5000
	seen := map[*Marks]bool{nil: true}
	for pending := []*Marks{m}; len(pending) > 0 && len(seen) < mostPlaces; pending = pending[1:] {
		at := pending[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		at.once.Do(at.read)
		for name, field := range at.fields {
			if field.Secret() || field.Item().Secret() {
				names = append(names, name)
			}
			pending = append(pending, field)
		}
		pending = append(pending, at.others, at.items)
	}
	return names
}
