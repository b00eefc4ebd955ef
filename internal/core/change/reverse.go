package change

import (
	"cmp"
	"slices"

	"specgate/internal/base/jsontree"
)

// Reversal is a body's fields that take a change back.
type Reversal struct {
	// Sent is nil if there is nothing to send.
	Sent *jsontree.Value
	// Secrets cannot be brought back, since they were never read. Unsure are fields that may stay as they are.
	Secrets, Unsure []string
	// Unread were sent, and no read shows what they did.
	Unread []string
}

// Reverse returns the edit, in the same style, that turns after into before. It keeps to the shape of what was sent,
// since the API took that. With isForeseen, after is only what the edit should leave.
func (e Edit) Reverse(before, after *jsontree.Value, isForeseen bool) Reversal {
	r := reversing{Edit: e, target: after, before: before, after: after}
	r.Reversal.Unread = e.Unread(before, after)
	for _, f := range e.Changes(before) {
		if IsHidden(f.Before) && !IsHidden(f.After) {
			r.Secrets = append(r.Secrets, f.Path.String())
		}
	}
	for _, f := range e.Made(before, after) {
		r.takeBack(f, isForeseen)
	}
	r.Secrets = slices.Compact(slices.Sorted(slices.Values(r.Secrets)))
	switch {
	case r.changed == nil:
	case e.Style == Patch:
		r.Reversal.Sent = r.operations()
	default:
		r.Reversal.Sent = r.shaped(nil)
	}
	return r.Reversal
}

// Unread returns the fields that the edit sends and neither record has. An API may leave out one that is empty.
func (e Edit) Unread(before, after *jsontree.Value) (names []string) {
	earlier, later := before.Index(), after.Index()
	for _, field := range e.Sent.Members() {
		isZero := slices.Contains([]string{"null", `""`, "false", "0", "[]", "{}"}, field.Value.String())
		if !isZero && earlier.Get(field.Name) == nil && later.Get(field.Name) == nil {
			names = append(names, field.Name)
		}
	}
	return names
}

type reversing struct {
	Edit
	Reversal
	before, after *jsontree.Value
	// target is the record as it should become, and changed is how it differs from after.
	target  *jsontree.Value
	changed []Field
}

func (r *reversing) takeBack(f Field, isForeseen bool) {
	if len(f.Path) == 0 {
		return
	}
	if countHidden(f.Before) > countHidden(f.After) {
		r.Secrets = append(r.Secrets, f.Path.String())
		return
	}
	if r.Style == Strategic && holdsObjects(f.Before) && len(f.After.Items()) > len(f.Before.Items()) {
		r.Unsure = append(r.Unsure, f.Path.String()) // a list that is merged keeps an item that is left out
	}
	field := f.Path[:1]
	if sent := field.In(r.Edit.Sent); isReference(sent, field.In(r.before)) {
		f.Path, f.Before = field, r.earlierReference(field, isForeseen)
		if f.Before == nil {
			r.Unsure = slices.Compact(append(r.Unsure, field.String()))
			return
		}
	}
	r.target, r.changed = f.Path.Set(r.target, f.Before), append(r.changed, f)
}

// earlierReference learns from the API's reply which field of the stored objects a write names them by.
func (r *reversing) earlierReference(field Path, isForeseen bool) *jsontree.Value {
	sent := field.In(r.Edit.Sent)
	if isForeseen { // it only shows that such a value can be sent
		return cmp.Or(AsReference(field.In(r.before), jsontree.Number), sent)
	}
	return agreed(field.In(r.before), keysThatGive(sent, field.In(r.after)))
}

// shaped returns the target's value at a path, with only the fields that were sent or that changed.
func (r *reversing) shaped(at Path) *jsontree.Value {
	sent, target := at.In(r.Edit.Sent), at.In(r.target)
	if isReference(sent, target) {
		return sent
	}
	if !isObject(sent) || !isObject(target) {
		return target
	}
	made := jsontree.NewObject()
	for _, name := range r.namesAt(at) {
		path := at.child(name)
		value := r.shaped(path)
		if value == nil && anyOverlaps(r.changed, path) {
			value = r.removal(path)
		}
		made.Add(name, value)
	}
	return made
}

func (r *reversing) namesAt(at Path) (names []string) {
	needsAll := r.Style == Replace || r.Style == Fields && len(at) > 0
	for _, field := range at.In(r.Edit.Sent).Members() {
		namesRecord := len(at) == 0 && isOneOf(field.Name, "id type kind apiversion") &&
			Equal(field.Value, r.before.Get(field.Name))
		if needsAll || namesRecord || anyOverlaps(r.changed, at.child(field.Name)) {
			names = append(names, field.Name)
		}
	}
	for _, f := range r.changed {
		if len(f.Path) > len(at) && f.Path.isWithin(at) && !slices.Contains(names, f.Path[len(at)]) {
			names = append(names, f.Path[len(at)])
		}
	}
	return names
}

// removal returns what takes away a field that the edit added: null, or nil where leaving it out does.
func (r *reversing) removal(path Path) *jsontree.Value {
	if r.Style == Replace {
		return nil
	}
	if r.Style != Fields || len(path) == 1 {
		return jsontree.NewNull()
	}
	holder := path[:len(path)-1]
	leftOut := slices.DeleteFunc(slices.Clone(holder.In(r.before).Members()), func(m jsontree.Member) bool {
		return holder.In(r.Edit.Sent).Get(m.Name) != nil
	})
	isErased := func(m jsontree.Member) bool { return holder.In(r.after).Get(m.Name) == nil }
	switch {
	case len(leftOut) == 0: // nothing shows whether the API merges or replaces
		r.Unsure = append(r.Unsure, path.String())
		return nil
	case slices.ContainsFunc(leftOut, isErased):
		return nil
	}
	return jsontree.NewNull()
}

func (r *reversing) operations() *jsontree.Value {
	ops := jsontree.NewArray()
	for _, f := range r.changed {
		name := "replace"
		if f.Before == nil {
			name = "remove"
		} else if f.After == nil {
			name = "add"
		}
		op := jsontree.NewObject().Add("op", jsontree.NewString(name))
		ops.Append(op.Add("path", f.Path.pointer()).Add("value", f.Before))
	}
	return ops
}

// WithRest returns a reversal's fields and, as the record has them, the others that the edit sent.
// An operation may need those in every call.
func (e Edit) WithRest(reversal, record *jsontree.Value) *jsontree.Value {
	whole := reversal.Without()
	for _, field := range e.Sent.Members() {
		stored := record.Get(field.Name)
		if isReference(field.Value, stored) {
			stored = field.Value
		}
		whole.Set(field.Name, cmp.Or(whole.Get(field.Name), stored))
	}
	return whole
}

// Recreate returns the fields that make a deleted record again. Of what the server gave it, only the needed ones stay.
func Recreate(record *jsontree.Value, writable []string, isNeeded func(name string) bool) (r Reversal) {
	var strip func(at Path, object *jsontree.Value) *jsontree.Value
	strip = func(at Path, object *jsontree.Value) *jsontree.Value {
		kept := jsontree.NewObject()
		for _, member := range object.Members() {
			path := at.child(member.Name)
			isServers := isBookkeeping(path, record) || namesOneOf(path, birthmarks)
			isUndeclared := len(at) == 0 && writable != nil && !slices.Contains(writable, member.Name)
			switch {
			case isUndeclared, isServers && !isNeeded(path.String()):
			case isObject(member.Value):
				kept.Add(member.Name, strip(path, member.Value))
			case IsHidden(member.Value):
				r.Secrets = append(r.Secrets, path.String())
			default:
				kept.Add(member.Name, member.Value)
			}
		}
		return kept
	}
	r.Sent = strip(nil, record)
	return r
}
