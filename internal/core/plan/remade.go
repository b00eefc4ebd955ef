package plan

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/change"
)

// remade is a deleted record that an undo creates again, whose id may then differ.
type remade struct {
	deletion target
	// write is the undo's that creates it.
	write int
}

// isWithinReach reports whether a call could mean this record by its key. The same key in another API, or below
// another record, is another's.
func (r remade) isWithinReach(t target) bool {
	if t.op.API != r.deletion.op.API {
		return false
	}
	said, key := t.session.ArgumentsFor(t.Prepared, r.deletion.op), r.deletion.keyArgument()
	return !slices.ContainsFunc(r.deletion.tool().PathArguments(), func(name string) bool {
		return name != key && said.Get(name) != nil && said.Get(name).Text() != r.deletion.Arguments().Get(name).Text()
	})
}

// deletion is a write of the plan that deleted a record of this noun.
type deletion struct {
	write     int
	api, noun string
}

// findDeletions leaves out a record that is below another, or was written again, since the order then matters.
func (u *undoer) findDeletions() {
	u.deletions = map[string][]deletion{}
	for i := u.from; i < len(u.of.Writes); i++ {
		w := u.of.Writes[i]
		if w.Kind != Delete || w.IsUsed || u.of.Results[i].State != Done {
			continue
		}
		op, err := u.session.Grant.Find(w.Tool)
		if err != nil || strings.Count(op.Operation.Path, "{") != 1 || lastVariable(op.Operation.Path) == "" {
			continue
		}
		_, last := splitPath(w.Path)
		key, _ := url.PathUnescape(last)
		u.deletions[key] = append(u.deletions[key], deletion{i + 1, op.API.Name, target{op: op}.noun()})
	}
}

// remakeFirst takes back the deletion of each record that a reversal refers to, so that it can be given the new id.
func (u *undoer) remakeFirst(ctx context.Context, back reversal) {
	made := toolOf(u.session, back.op)
	fields := back.arguments.Without(made.PathArguments()...)
	withScalars("", fields, func(name string, v *jsontree.Value) *jsontree.Value {
		for _, d := range u.deletions[v.Text()] {
			if !u.folded[d.write] && d.api == back.op.API.Name && change.RefersTo(name, d.noun) {
				u.takeBack(ctx, d.write)
			}
		}
		return v
	})
}

// withNewIDs puts a stand-in wherever the call that reverses a write names a record that the undo creates again.
func (u *undoer) withNewIDs(t target, back reversal) *jsontree.Value {
	if len(u.remade) == 0 {
		return back.arguments
	}
	made := toolOf(u.session, back.op)
	nouns := map[string]string{} // by the arguments that follow them in the path
	for parent, last := splitPath(back.op.Operation.Path); last != ""; parent, last = splitPath(parent) {
		_, nouns[made.ParameterName("path", lastVariable(last))] = splitPath(parent)
	}
	return withScalars("", back.arguments, func(name string, value *jsontree.Value) *jsontree.Value {
		for _, r := range u.remade[value.Text()] {
			if noun := r.deletion.noun(); (nouns[name] == noun || change.RefersTo(name, noun)) && r.isWithinReach(t) {
				return standInFor(r.write)
			}
		}
		return value
	})
}

// withScalars returns a copy of a value in which each scalar is replaced. An item has the name of its list.
func withScalars(
	name string, value *jsontree.Value, replace func(string, *jsontree.Value) *jsontree.Value,
) *jsontree.Value {
	switch value.Kind() {
	case jsontree.Array:
		list := jsontree.NewArray()
		for _, item := range value.Items() {
			list.Append(withScalars(name, item, replace))
		}
		return list
	case jsontree.Object:
		object := jsontree.NewObject()
		for _, member := range value.Members() {
			object.Add(member.Name, withScalars(member.Name, member.Value, replace))
		}
		return object
	}
	return replace(name, value)
}
