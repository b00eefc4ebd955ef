package change

import (
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
)

// Style is how a body changes a record.
type Style int

// The styles.
const (
	// Fields sets the fields that it names. The API may merge or replace an object within one.
	Fields Style = iota
	// Replace stands for the whole record, as a PUT does.
	Replace
	// Merge is a merge patch (RFC 7396), and Strategic the kind that also merges lists by name.
	Merge
	Strategic
	// Patch is a JSON Patch (RFC 6902).
	Patch
)

// StyleOf returns the style of a request.
func StyleOf(method, mediaType string, body *jsontree.Value) Style {
	switch {
	case method == "PUT":
		return Replace
	case holdsObjects(body) && body.Items()[0].Get("op") != nil:
		return Patch
	case strings.Contains(mediaType, "strategic-merge-patch"):
		return Strategic
	case strings.Contains(mediaType, "merge-patch"):
		return Merge
	}
	return Fields
}

// Edit is a write to a record that exists.
type Edit struct {
	Style Style
	// Sent is the record's fields as the body has them, or the operations of a JSON Patch.
	Sent *jsontree.Value
	// Writable are the fields that the operation declares. With none, any may be.
	Writable []string
	// Noun is the path's. A field of that name is what the write is for, and never the server's own.
	Noun string
	// MayKeep says of a Replace that the API is likely to keep what it leaves out, though it may not.
	MayKeep bool
}

// IsByFields reports whether the body says which of the record's fields it changes. A plain list does not.
func (e Edit) IsByFields() bool { return e.Style == Patch || isObject(e.Sent) }

// IsForRows reports whether a read gave a list of records, and nothing that the edit's fields could be written to.
func (e Edit) IsForRows(read *jsontree.Value) bool {
	if read.Kind() == jsontree.Array {
		return e.Style != Replace // which stands for the list itself
	}
	isRows := func(m jsontree.Member) bool {
		return m.Value.Kind() == jsontree.Array && m.Value.Texts() == nil && !isOneOf(m.Name, besideNames)
	}
	isField := func(sent jsontree.Member) bool {
		stored := read.Get(sent.Name)
		return stored != nil && (stored.Kind() != jsontree.Array || !isObject(sent.Value))
	}
	isSetting := func(m jsontree.Member) bool { return !isRows(m) && slices.Contains(e.Writable, m.Name) }
	return isObject(e.Sent) && !hasOneOf(read, "id uid uuid name") && slices.ContainsFunc(read.Members(), isRows) &&
		!slices.ContainsFunc(e.Sent.Members(), isField) && !slices.ContainsFunc(read.Members(), isSetting)
}

func (e Edit) isWritable(name string) bool {
	if e.Writable == nil {
		return !isOneOf(name, birthmarks)
	}
	return slices.Contains(e.Writable, name) && !isOneOf(name, birthmarks)
}

func (e Edit) isBookkeeping(path Path, record *jsontree.Value) bool {
	return len(path) > 0 && path[0] != e.Noun && isBookkeeping(path, record)
}

// view returns a record with each reference that the edit sends cut down to its identity.
func (e Edit) view(record *jsontree.Value) *jsontree.Value {
	for _, field := range e.Sent.Members() {
		if stored := record.Get(field.Name); isReference(field.Value, stored) {
			record = Path{field.Name}.Set(record, identities(stored))
		}
	}
	return record
}

// Applied returns the record as the edit should leave it.
func (e Edit) Applied(record *jsontree.Value) *jsontree.Value {
	if e.Style == Patch {
		return patched(record, e.Sent)
	}
	after, stored := record.Without().Index(), record.Index()
	for _, field := range e.Sent.Members() {
		before := stored.Get(field.Name)
		switch {
		case isReference(field.Value, before) && len(keysThatGive(field.Value, before)) > 0:
		case e.Style == Replace:
			after.Set(field.Name, field.Value)
		default:
			after.Set(field.Name, e.merged(before, field.Value))
		}
	}
	if e.MayKeep {
		return after.Object()
	}
	isErased := setOf(e.LeftOut(record))
	return jsontree.NewObject(slices.DeleteFunc(slices.Clone(after.Object().Members()), func(m jsontree.Member) bool {
		return isErased[m.Name]
	})...)
}

// standsFor reports whether the edit says what a field holds even by leaving it out.
func (e Edit) standsFor(name string, record *jsontree.Value) bool {
	return e.Style == Replace && e.isWritable(name) && !mayDrift(Path{name}, record)
}

// LeftOut returns the fields that hold something, and that a Replace does not send.
func (e Edit) LeftOut(record *jsontree.Value) (names []string) {
	sent := e.Sent.Index()
	for _, field := range record.Members() {
		if sent.Get(field.Name) == nil && !isEmpty(field.Value) && e.standsFor(field.Name, record) {
			names = append(names, field.Name)
		}
	}
	return names
}

func (e Edit) merged(stored, sent *jsontree.Value) *jsontree.Value {
	if e.Style == Strategic && holdsObjects(stored) && holdsObjects(sent) && sent.Items()[0].Get("name") != nil {
		return e.mergedByName(stored, sent)
	}
	if !isObject(stored) || !isObject(sent) {
		return sent
	}
	merged := stored.Without().Index()
	for _, field := range sent.Members() {
		merged.Set(field.Name, e.merged(merged.Get(field.Name), field.Value))
	}
	return merged.Object()
}

func (e Edit) mergedByName(stored, sent *jsontree.Value) *jsontree.Value {
	items := slices.Clone(stored.Items())
	for _, item := range sent.Items() {
		isNamesake := func(old *jsontree.Value) bool { return Equal(old.Get("name"), item.Get("name")) }
		if i := slices.IndexFunc(items, isNamesake); i >= 0 {
			items[i] = e.merged(items[i], item)
		} else {
			items = append(items, item)
		}
	}
	return jsontree.NewArray(items...)
}

// Changes returns the fields that the edit is meant to change.
func (e Edit) Changes(record *jsontree.Value) []Field {
	record = e.view(record)
	return slices.DeleteFunc(Between(record, e.Applied(record)), func(f Field) bool {
		// A record that is written back whole carries the bookkeeping of the time when it was read.
		return e.Style == Replace && e.isBookkeeping(f.Path, record)
	})
}

// AtRisk returns what the edit leaves out of the objects that it sends. An API that replaces those erases it.
func (e Edit) AtRisk(record *jsontree.Value) []Field {
	if e.Style != Fields {
		return nil
	}
	return slices.DeleteFunc(Between(record, e.Sent), func(f Field) bool {
		isWithinObject := len(f.Path) > 1 && isObject(e.Sent.Get(f.Path[0]))
		return f.After != nil || !isWithinObject || e.mergesAsJSONAPI(f.Path) || isBookkeeping(f.Path, record)
	})
}

// mergesAsJSONAPI knows the attributes and relationships that a JSON:API server must keep if they are left out.
func (e Edit) mergesAsJSONAPI(path Path) bool {
	return e.Sent.Get("type") != nil && (path[0] == "relationships" || path[0] == "attributes" && len(path) == 2)
}

// touches reports whether sending the edit could overwrite what is at a path.
func (e Edit) touches(path Path, record *jsontree.Value) bool {
	switch {
	case len(path) == 0:
		return true
	case e.Style == Patch:
		return slices.ContainsFunc(e.Sent.Items(), func(op *jsontree.Value) bool { return reaches(op, path, record) })
	case e.Style == Replace:
		return e.Sent.Get(path[0]) != nil || e.isWritable(path[0])
	case e.Style == Fields:
		return e.Sent.Get(path[0]) != nil
	}
	sent := e.Sent
	for _, step := range path {
		if !isObject(sent) {
			break
		}
		sent = sent.Get(step)
	}
	return sent != nil
}
