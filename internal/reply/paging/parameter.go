package paging

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
)

// parameter is an argument, or a field inside one, that has a role in paging.
type parameter struct {
	path []string
	// name is folded, and lacks a prefix such as "pagination.".
	name   string
	role   role
	schema *jsontree.Value
	// isRequired is known only of an outermost one.
	isRequired bool
}

func (p *parameter) String() string { return strings.Join(p.path, ".") }

const maxParameterDepth = 3

// findParameters returns the paging arguments in an object's schema, the outermost first.
func findParameters(schema *jsontree.Value, path []string) []*parameter {
	var found, nested []*parameter
	properties := propertiesOf(schema)
	has := func(names ...string) bool {
		return slices.ContainsFunc(properties, func(m jsontree.Member) bool { return among(m.Name, names) })
	}
	for _, property := range properties {
		if path == nil && (property.Name == "_cursor" || property.Name == "_fields") {
			continue
		}
		p := &parameter{path: append(slices.Clip(path), property.Name), schema: property.Value}
		inside := propertiesOf(p.schema)
		isGrouping := isGroup(text.Fold(property.Name)) || holdsPaging(inside) && !holdsPosition(properties)
		if len(p.path) < maxParameterDepth && inside != nil && isGrouping {
			nested = append(nested, findParameters(p.schema, p.path)...)
			continue
		}
		p.name, p.role = p.classify()
		p.isRequired = path == nil && slices.Contains(schema.Get("required").Texts(), property.Name)
		hasRange := has("end", "stop") || has("to", "until") && (p.name == "from" || !has("from"))
		beginsRange := hasRange && p.role == takesOffset && among(p.name, vagueNames) && !p.saysRows()
		if p.role != unrelated && !beginsRange {
			found = append(found, p)
		}
	}
	return append(found, nested...)
}

func isGroup(name string) bool {
	return slices.ContainsFunc(groupEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

// holdsPaging knows a group of any name by a position and a size in it.
func holdsPaging(properties []jsontree.Member) bool {
	return holdsNamed(properties, pageNames, offsetNames) && holdsNamed(properties, sizeNames)
}

func holdsPosition(properties []jsontree.Member) bool {
	return holdsNamed(properties, pageNames, offsetNames, startNames, tokenNames, lastIDNames)
}

func holdsNamed(properties []jsontree.Member, vocabularies ...[]string) bool {
	return slices.ContainsFunc(properties, func(m jsontree.Member) bool {
		return m.Name != "_cursor" && among(text.Fold(m.Name), vocabularies...)
	})
}

// branchesOf returns a schema and the branches of its union.
func branchesOf(schema *jsontree.Value) []*jsontree.Value {
	return append([]*jsontree.Value{schema}, schema.Get("anyOf").Items()...)
}

func propertiesOf(schema *jsontree.Value) (properties []jsontree.Member) {
	for _, branch := range branchesOf(schema) {
		properties = append(properties, branch.Get("properties").Members()...)
	}
	return properties
}

func (p *parameter) keyword(name string) (value *jsontree.Value) {
	for _, branch := range branchesOf(p.schema) {
		value = cmp.Or(value, branch.Get(name))
	}
	return value
}

func (p *parameter) hasType(names ...string) bool {
	return slices.ContainsFunc(branchesOf(p.schema), func(branch *jsontree.Value) bool {
		return slices.ContainsFunc(branch.Get("type").Texts(), func(t string) bool { return slices.Contains(names, t) })
	})
}

// unknown stands for a number that nothing gives.
const unknown = -1

// numberOf reads a count, which may be written as a text or as 20.0.
func numberOf(written string) int {
	if written == "" || written[0] < '0' || written[0] > '9' { // which spares the making of an error
		return unknown
	}
	n, err := strconv.Atoi(strings.TrimSuffix(written, ".0"))
	if err != nil || n < 0 || n > 1<<53 {
		return unknown
	}
	return n
}

func (p *parameter) number(keyword string) int { return numberOf(p.keyword(keyword).Text()) }

// in returns the parameter's value among a call's arguments. A nil parameter has none.
func (p *parameter) in(arguments *jsontree.Value) *jsontree.Value {
	if p == nil {
		return nil
	}
	for _, name := range p.path {
		arguments = arguments.Get(name)
	}
	return arguments
}

// with returns a copy of an object that has value at path, or nothing there if value is nil.
func with(object *jsontree.Value, path []string, value *jsontree.Value) *jsontree.Value {
	if len(path) > 1 {
		value = with(object.Get(path[0]), path[1:], value)
	}
	return object.Without(path[0]).Add(path[0], value)
}
