package plan

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/api"
	"specgate/internal/core/call"
	"specgate/internal/core/change"
	"specgate/internal/openapi/spec"
)

func (t target) reverseDeletion(ctx context.Context, before *jsontree.Value) reversal {
	creator := t.creator()
	frame := change.FrameOf(before, nil, t.noun())
	record := frame.Record(before)
	const noCreator = "No operation that you may use creates such a record."
	if creator == nil && lastVariable(t.path()) == "" && t.hasRecordsBelow() {
		return noUndo("It may delete many records, and which is not known. Delete each by itself.")
	}
	if creator == nil || record == nil {
		return noUndo(noCreator)
	}
	made, err := t.session.Grant.Tool(creator)
	if err != nil {
		return noUndo(noCreator)
	}
	frame = t.wrapping(made, frame, record)
	writable := t.writable(creator, frame)
	if writable != nil {
		frame = frame.Seeking(t.declared(slices.Concat(writable, t.updatable(frame)), creator), before)
		record = frame.Record(before)
	}
	back := change.Recreate(record, writable, made.NeedsField)
	back.Unread = t.unreadOf(creator, writable, frame, record)
	fitter := fitter{target: t, op: creator, frame: frame, parameters: t.session.ArgumentsFor(t.Prepared, creator)}
	arguments, lost := fitter.fit(ctx, back.Sent)
	isKept := func(m jsontree.Member) bool {
		return (made.NeedsField(m.Name) || change.IsWorthKeeping(back.Sent, m.Name)) && !slices.Contains(lost, m.Name)
	}
	isBlank := creator.Operation.Method == http.MethodPost && writable != nil &&
		!slices.ContainsFunc(back.Sent.Members(), isKept)
	if arguments == nil || isBlank {
		return noUndo("%s cannot make it again from what a read shows.", creator.WholeName)
	}
	lost = slices.DeleteFunc(lost, func(name string) bool { return record.Get(name).Kind() == jsontree.Null })
	for _, name := range t.updatable(frame) {
		if back.Sent.Get(name) == nil && change.IsWorthKeeping(record, name) {
			lost = append(lost, name)
		}
	}
	warnings := append(warningsOf(back),
		"Undo creates it again: its id may differ, and what was deleted with it stays deleted.")
	return reversal{op: creator, arguments: arguments, warnings: append(warnings, notPutBack(lost, creator)...)}
}

// unreadOf returns the fields of a creation that a record lacks, and that it may yet have had: secrets, files, and
// what it seems to show under other names.
func (t target) unreadOf(
	creator *api.Operation, writable []string, frame change.Frame, record *jsontree.Value,
) (unread []string) {
	if writable == nil {
		return nil
	}
	samples, known, isRead := jsontree.NewObject(), record.Index(), frame.IsRead()
	var absent []string
	for _, name := range writable {
		if known.Get(name) == nil && !isRead(name) {
			absent = append(absent, name)
			samples.Add(name, jsontree.NewString("old oak"))
		}
	}
	made, mayShow := toolOf(t.session, creator), change.MayShow(record, absent, writable)
	for _, field := range JSON(t.session.ShownArguments(creator, samples)).value().Members() {
		if made.TakesFileAt(field.Name) || change.IsHidden(field.Value) || mayShow[field.Name] {
			unread = append(unread, field.Name)
		}
	}
	return unread
}

// creator is the collection's POST or, where the API has none, the PUT of the record's own path.
func (t target) creator() *api.Operation {
	parent, _ := splitPath(t.path())
	isPost := func(other *spec.Operation) bool {
		return other.Method == http.MethodPost && strings.TrimSuffix(other.Path, "/") == parent
	}
	if lastVariable(t.path()) == "" {
		return t.at(http.MethodPut, t.path())
	}
	if post := t.at(http.MethodPost, parent); post != nil || slices.ContainsFunc(t.op.Catalog.Doc.Operations, isPost) {
		return post
	}
	return t.at(http.MethodPut, t.path())
}

// updatable returns the record's fields that its PUT and PATCH declare, or nil if they do not say.
func (t target) updatable(frame change.Frame) (names []string) {
	for _, method := range []string{http.MethodPut, http.MethodPatch} {
		if updater := t.at(method, t.path()); updater != nil {
			names = append(names, t.writable(updater, frame)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// deleted is a record that a write of an undo creates again. Some APIs only mark a record as deleted, so it is looked
// for first, or else there would be two.
type deleted struct {
	Reader    string `json:"reader"`
	Arguments JSON   `json:"arguments"`
	Key       string `json:"key"`
	// Was is the reply of its last read.
	Was JSON `json:"was"`
}

// isStillThere reports whether the record that a write would create again can be read.
func (a *applier) isStillThere(ctx context.Context, t *turn) (bool, error) {
	old := t.Remakes
	if old == nil || a.session.Grant.Lookup(old.Reader) == nil {
		return false, nil
	}
	found := readingOf(a.session.Run(ctx, a.session.Grant.Lookup(old.Reader), old.Arguments.value(), call.BesideWrite))
	if a.waitsFor(found) {
		return false, unread{found}
	}
	frame := change.FrameOf(old.Was.value(), nil, t.noun())
	if found.reply == nil || !change.IsSameRecord(frame.Record(old.Was.value()), frame.Record(found.reply)) {
		return false, nil
	}
	for i, w := range a.writes[:len(a.Progress.States)] { // an API may give a freed id to a record that the undo made
		r, err := a.result(ctx, i+1)
		if err != nil || w.Tool == t.Tool && r.Key.value().Text() == old.Key {
			return false, err
		}
	}
	return true, nil
}
