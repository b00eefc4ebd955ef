package spec

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
)

// subtypesOf returns the schemas to which a schema's discriminator may lead, less the heirs already known.
func (d *Document) subtypesOf(schema *jsontree.Value, known map[*jsontree.Value]bool) []*jsontree.Value {
	mapping := schema.Get("discriminator").Get("mapping")
	if mapping == nil {
		return d.descendants(schema, known)
	}
	var subtypes []*jsontree.Value
	for _, subtype := range mapping.Members() {
		if target, err := d.resolveSubtype(subtype.Value.Text()); err == nil {
			subtypes = append(subtypes, target)
		}
	}
	return subtypes
}

// Subtypes returns the schemas that a schema's discriminator names, each under the value that selects it.
func (d *Document) Subtypes(parent *jsontree.Value) []jsontree.Member {
	var subtypes jsontree.Builder
	isMapped := map[*jsontree.Value]bool{}
	mapping := parent.Get("discriminator").Get("mapping")
	for _, subtype := range mapping.Members() {
		if target, err := d.resolveSubtype(subtype.Value.Text()); err == nil {
			subtypes.Set(subtype.Name, target)
			isMapped[target] = true
		}
	}
	if d.IsPruned() { // whose schemas do not have the API's names
		return subtypes.Object().Members()
	}
	add := func(name string, target *jsontree.Value) {
		own := cmp.Or(target.Get("x-ms-discriminator-value"), target.Get("x-discriminator-value"))
		if tag := cmp.Or(own.Text(), name); !isMapped[target] && subtypes.Get(tag) == nil {
			subtypes.Set(tag, target)
		}
	}
	branches := cmp.Or(parent.Get("oneOf"), parent.Get("anyOf")).Items()
	for _, branch := range branches {
		ref := branch.Get("$ref").Text()
		if target, err := d.Resolve(ref); err == nil && strings.Contains(ref, "#/") {
			add(path.Base(ref), target)
		}
	}
	if mapping == nil && branches == nil {
		for _, heir := range d.taggedHeirs(parent) {
			add(d.subtypes().names[heir], heir)
		}
	}
	return subtypes.Object().Members()
}

// taggedHeirs returns the descendants that parent's discriminator selects. One with its own selects those below it.
func (d *Document) taggedHeirs(parent *jsontree.Value) []*jsontree.Value {
	const most = 500
	family, seen := []*jsontree.Value{parent}, map[*jsontree.Value]bool{parent: true}
	for i := 0; i < len(family); i++ {
		if i > 0 && family[i].Get("discriminator") != nil {
			continue
		}
		for _, child := range d.subtypes().heirs[family[i]] {
			if len(family) > most {
				return family[1:]
			}
			if !seen[child] {
				family, seen[child] = append(family, child), true
			}
		}
	}
	return family[1:]
}

// resolveSubtype returns the schema that a value in a discriminator's mapping names or refers to.
func (d *Document) resolveSubtype(ref string) (*jsontree.Value, error) {
	target, err := d.Resolve(d.subtypeReference(ref))
	// Many a mapping in another file points into the main one without naming it.
	if _, fragment, found := strings.Cut(ref, "#"); found && errors.Is(err, errNoTarget) {
		return d.Resolve("#" + fragment)
	}
	return target, err
}

func (d *Document) subtypeReference(written string) string {
	if isSchemaName(written) {
		return d.schemasPointer() + "/" + written
	}
	return written
}

func isSchemaName(ref string) bool {
	return !strings.ContainsAny(ref, "#/") && !slices.Contains([]string{".json", ".yaml", ".yml"}, path.Ext(ref))
}

func (d *Document) schemasPointer() string {
	if d.main.root.child("components") == nil {
		return "#/definitions"
	}
	return "#/components/schemas"
}

func (d *Document) namedSchemas() *node {
	root := d.main.root
	return cmp.Or(root.child("components").child("schemas"), root.child("definitions"))
}

func isReference(n *node) bool {
	for name := range jsontree.Elements(n.raw) {
		if string(name) == `"$ref"` {
			return true
		}
	}
	return n.child("$ref") != nil
}

// possibleHeirs returns the named schemas that may inherit from another, or references to them.
func (d *Document) possibleHeirs() (*jsontree.Value, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	in, all, err := d.followNode(d.main, d.namedSchemas(), 1)
	heirs := jsontree.NewObject()
	for _, named := range all.fields() {
		if named.mentions(`"allOf"`) || isReference(named) {
			heir, _ := d.parse(in, named)
			heirs.Add(named.name, heir)
		}
	}
	return heirs, err
}

// lineage says which named schemas inherit from which. A discriminator need not list them.
type lineage struct {
	heirs map[*jsontree.Value][]*jsontree.Value
	names map[*jsontree.Value]string
}

func (d *Document) findSubtypes() lineage {
	found := lineage{map[*jsontree.Value][]*jsontree.Value{}, map[*jsontree.Value]string{}}
	heirs, _ := d.possibleHeirs()
	for _, named := range heirs.Members() {
		heir := named.Value
		if heir.Get("allOf") == nil {
			heir, _ = d.Follow(heir)
		}
		found.names[heir] = cmp.Or(found.names[heir], named.Name)
		for _, part := range heir.Get("allOf").Items() {
			if parent, err := d.Follow(part); err == nil && parent != part {
				found.heirs[parent] = append(found.heirs[parent], heir)
			}
		}
	}
	return found
}

// descendants returns the schemas that inherit from parent, at any remove, and are not yet known. They then are.
func (d *Document) descendants(parent *jsontree.Value, known map[*jsontree.Value]bool) []*jsontree.Value {
	family := []*jsontree.Value{parent}
	for i := 0; i < len(family); i++ {
		for _, child := range d.subtypes().heirs[family[i]] {
			if !known[child] {
				family, known[child] = append(family, child), true
			}
		}
	}
	return family[1:]
}
