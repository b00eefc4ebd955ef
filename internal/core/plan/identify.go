package plan

// A wrong key would have an undo delete another record. So a key counts only if a read by it gives the new record, or
// the API names it so.

import (
	"cmp"
	"context"
	"net/http"
	"path"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/core/call"
	"specgate/internal/core/change"
)

// identify finds what names a new record in its path.
func (t *turn) identify(ctx context.Context, outcome *call.Outcome, reply *jsontree.Value) (key, after JSON) {
	reader := t.child(http.MethodGet)
	child := cmp.Or(reader, t.child(http.MethodDelete))
	record := t.recordIn(reply)
	if child == nil {
		return "", ""
	}
	keys, named := change.Keys(record, lastVariable(child.Operation.Path), t.noun())
	isDoubted := t.mayBeAnothers(outcome, keys) && !t.isEchoedIn(reply)
	if isDoubted && reader == nil {
		keys, named = nil, 0
	}
	if parent, last := path.Split(strings.TrimSuffix(outcome.Reply.Location, "/")); path.Base(parent) == t.noun() {
		keys, named = slices.Insert(keys, 0, jsontree.NewString(text.UnescapePath(last))), named+1
	}
	if reader == nil && named > 0 {
		return jsonOf(keys[0]), ""
	}
	for i := 0; reader != nil && i < len(keys); i++ {
		found := readingOf(t.session.Run(ctx, reader, t.childArguments(reader, keys[i]), call.BesideWrite))
		read := t.recordIn(found.reply)
		switch isNamed := i < named; {
		case isDoubted && !t.isEchoedIn(found.reply):
		case read != nil && (change.IsSameRecord(record, read) || isNamed && (record == nil || isDoubted)):
			return jsonOf(keys[i]), jsonOf(found.reply)
		case isNamed && found.fault != "" && record != nil:
			return jsonOf(keys[i]), jsonOf(reply)
		}
	}
	return "", ""
}

// mayBeAnothers reports whether a reply may be of the job that will create the record, or of the record above it.
func (t *turn) mayBeAnothers(outcome *call.Outcome, keys []*jsontree.Value) bool {
	isInPath := len(keys) > 0 && slices.Contains(strings.Split(t.Request.URL.Path, "/"), keys[0].Text())
	return outcome.Reply.Status == http.StatusAccepted || isInPath
}

// isEchoedIn reports whether the record in a reply has a value that the write sent.
func (t *turn) isEchoedIn(reply *jsontree.Value) bool {
	frame, edit := t.edit(reply)
	return slices.ContainsFunc(edit.Sent.Members(), func(m jsontree.Member) bool {
		return m.Value.Text() != "" && change.Equal(m.Value, frame.Record(reply).Get(m.Name))
	})
}
