package plan

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/core/change"
)

// describe fills in what a person is shown of a write, from what its record will be by then.
// It returns the record as the write should leave it.
func (t target) describe(ctx context.Context, w *Write, found reading) reading {
	w.Tool, w.Method, w.Path = t.op.WholeName, t.method(), t.ShownPath()
	if len(w.Uses) > 0 { // so that the words for a stand-in can be read
		w.Path, _ = url.PathUnescape(w.Path)
	}
	w.Kind, w.Before, w.IsAbsent = t.kindOf(found.reply, found.isAbsent), jsonOf(found.reply), found.isAbsent
	frame, edit := t.edit(found.reply)
	record, left := frame.Record(found.reply), found
	if w.Kind == Update && t.isBatch(edit, cmp.Or(record, found.reply)) {
		w.Kind, w.Before = Action, ""
		w.Warnings = append(w.Warnings, "It may change many records, and which is not known.")
	}
	if w.Prior == 0 && (w.Method == http.MethodPut || w.Method == http.MethodDelete) {
		w.Digest = found.digest
	}

	w.Record = cmp.Or(change.Name(record), change.Name(t.shown(edit.Sent)))
	switch {
	case w.Kind == Delete:
		left = reading{isAbsent: true}
	case w.Kind == Update && w.HasBefore() && edit.Style == change.Replace && (record == nil || !edit.IsByFields()):
		w.Changes, left = t.wholeChange(found.reply), reading{}
	case w.Kind == Update && record != nil && edit.IsByFields():
		after := t.shown(edit.Applied(record))
		w.Changes, left = changesOf(edit.Changes(record), after), reading{reply: frame.Reply(found.reply, after)}
		markUnread(w.Changes, t.unread(frame, edit, record))
		w.Warnings = append(w.Warnings, risksOf(edit, record)...)
	default:
		w.Changes = changesOf(change.Between(jsontree.NewObject(), edit.Sent.Without()), t.shown(edit.Sent))
		if w.Kind != Action {
			w.Before, left = "", reading{}
		}
	}
	t.showArguments(w)
	if found.isAbsent && w.Kind != Create {
		w.Warnings = append(w.Warnings, "Its record was not found, so it may fail.")
	}
	if w.Deletes.isInDoubt() {
		w.Warnings = append(w.Warnings, mayBeOlder)
	}
	t.foreseeUndo(ctx, w, left)
	return left
}

func markUnread(changes []Change, unread []string) {
	slices.Sort(unread)
	for i, c := range changes {
		if _, isUnread := slices.BinarySearch(unread, c.Field); isUnread {
			changes[i].Before = Unread
		}
	}
}

// risksOf says what an edit may erase beside its changes.
func risksOf(edit change.Edit, record *jsontree.Value) (warnings []string) {
	var holders, secrets []string
	for _, f := range edit.AtRisk(record) {
		holders = append(holders, f.Path[0])
		if change.IsHidden(f.Before) {
			secrets = append(secrets, f.Path.String())
		}
	}
	for _, name := range slices.Compact(holders) {
		warnings = append(warnings, fmt.Sprintf("It sends only a part of %s, and the API may erase the rest.", name))
	}
	if secrets != nil {
		warnings = append(warnings, fmt.Sprintf("Undo could then not bring back the secret in %s.", text.List(secrets, 5)))
	}
	if leftOut := edit.LeftOut(record); leftOut != nil {
		warnings = append(warnings, fmt.Sprintf("It leaves out %s, which the API may erase or keep.", text.List(leftOut, 5)))
	}
	return warnings
}

// wholeChange is for a body that has no fields to hold against the record's, as a list has none.
func (t target) wholeChange(before *jsontree.Value) []Change {
	body, _ := t.Body()
	if change.Equal(before, body) {
		return nil
	}
	shown := t.shown(jsontree.NewObject().Add("body", body)).Get("body")
	return []Change{{Field: "body", Before: jsonOf(before), After: jsonOf(shown)}}
}

// shown returns fields without their secrets.
func (t target) shown(fields *jsontree.Value) *jsontree.Value {
	if fields.Kind() != jsontree.Object {
		return nil
	}
	return JSON(t.session.ShownArguments(t.op, fields)).value()
}

func (t target) showArguments(w *Write) {
	all := t.shown(t.Arguments().Without())
	w.Shown = jsonOf(all)
	made := t.tool()
	sent := all.Without(made.PathArguments()...)
	if len(sent.Members()) > 0 {
		w.Sent = jsonOf(sent)
	}
	body, _ := t.Body()
	options := sent
	if body.Kind() == jsontree.Object || w.Kind == Update && w.HasBefore() { // or else no change would show the body
		options = made.WithBody(sent, nil)
	}
	if len(options.Members()) > 0 {
		w.Options = jsonOf(options)
	}
}

// changesOf takes each new value from shown, which has no secrets.
func changesOf(fields []change.Field, shown *jsontree.Value) []Change {
	changes := make([]Change, len(fields))
	for i, f := range fields {
		changes[i] = Change{Field: f.Path.String(), Before: jsonOf(f.Before)}
		// A secret's holder may be gone whole.
		for n := len(f.Path); f.After != nil && changes[i].After == "" && n >= 0; n-- {
			changes[i].After = jsonOf(f.Path[:n].In(shown))
		}
	}
	return changes
}

// foreseeUndo notes what of a write could not be taken back.
func (t target) foreseeUndo(ctx context.Context, w *Write, left reading) {
	isOnNewRecord := w.Before == "" && !w.IsAbsent && t.reader != nil && (w.Prior > 0 || t.hasOpenPath(w))
	if isOnNewRecord && w.Kind == Update {
		return // its earlier state is read when it is sent
	}
	foreseen := Result{After: jsonOf(left.reply), Key: `"1"`}
	back := t.reverse(ctx, *w, foreseen, true)
	w.NoUndo, w.Warnings = back.noUndo, append(w.Warnings, back.warnings...)
}

func (t target) hasOpenPath(w *Write) bool {
	made := t.tool()
	_, open := w.opened()
	return slices.ContainsFunc(open, func(name string) bool {
		return slices.Contains(made.PathArguments(), cmp.Or(made.ParameterName("path", name), name))
	})
}
