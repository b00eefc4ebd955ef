package plan

// A write is sent only if a read just before it shows that it overwrites nobody's change. Where the person saw a record
// and it cannot be read again, the write is not sent.

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/core/call"
	"specgate/internal/core/change"
)

// compare holds the record as it is now against what the person saw. It returns the body to send where that must
// differ from the write's own, or else the result of a write that must not be sent.
func (t *turn) compare() (body *jsontree.Value, refused *Result) {
	planned := cmp.Or(t.Before.value(), t.left)
	if refused := t.comparePresence(planned); refused != nil || planned == nil || t.Kind == Action {
		return nil, refused
	}
	frame, edit := t.edit(planned)
	var deletable []string
	if t.Kind == Delete {
		frame, deletable = t.deletable(frame, planned)
	}
	states := change.States{Planned: frame.Record(planned), Now: frame.Record(t.now.reply), Left: frame.Record(t.left)}
	isWhole := states.Planned == nil || t.Kind != Delete && !edit.IsByFields()
	if isWhole {
		states = change.States{Planned: planned, Now: t.now.reply, Left: t.left}
	}
	states.IsRead = frame.IsRead()
	sent, conflicts := edit.Sent, states.BeforeDeleting(deletable)
	if t.Kind != Delete && !isWhole {
		sent, conflicts = edit.Rebase(states, t.OnlyChanges)
	}
	if len(conflicts) > 0 {
		return nil, conflict("Its record has been changed since this was planned: " + spellConflicts(conflicts) + ".")
	}
	if sent == edit.Sent {
		return nil, nil
	}
	return frame.Body(sent), nil
}

// comparePresence refuses a write whose record has come or gone, cannot be read again, or is a text that has changed.
func (t *turn) comparePresence(planned *jsontree.Value) *Result {
	wasThere := planned != nil || t.Digest != ""
	switch {
	case !t.isReadFirst():
		return nil
	case t.IsAbsent && t.now.isThere:
		return conflict("Its record has been created since this was planned.")
	case wasThere && t.now.isAbsent:
		return conflict("Its record has been deleted since this was planned.")
	case t.Digest != "" && t.now.isThere && t.now.digest != t.Digest:
		return conflict("Its record has been changed since this was planned.")
	case planned != nil && t.now.reply == nil, (wasThere || t.IsAbsent) && t.now.fault != "":
		why := "Its record could not be read again, so it was not sent: " + cmp.Or(t.now.fault, "the reply is no JSON.")
		return &Result{State: Failed, Why: why}
	}
	return nil
}

func conflict(why string) *Result { return &Result{State: Conflict, Why: why + " It was not sent."} }

// wouldOverwrite reports whether the write as it stands would undo what a rebased body takes in.
func (t *turn) wouldOverwrite(rebased *jsontree.Value) bool {
	frame, edit := t.edit(t.Before.value())
	return len(edit.Changes(frame.Fields(rebased))) > 0
}

// deletable returns the fields that people write in a record which is to be deleted, or nil if any may be; and the
// frame that finds them.
func (t *turn) deletable(frame change.Frame, planned *jsontree.Value) (change.Frame, []string) {
	names, creator := t.updatable(frame), t.creator()
	if creator != nil && names != nil {
		names = append(names, t.writable(creator, frame)...)
	}
	frame = frame.Seeking(t.declared(names, creator), planned)
	now := frame.Record(t.now.reply)
	if !slices.ContainsFunc(names, func(name string) bool { return now.Get(name) != nil }) {
		return frame, nil
	}
	return frame, names
}

func spellConflicts(conflicts []change.Field) string {
	var spelled []string
	for _, f := range conflicts {
		spelled = append(spelled, fmt.Sprintf("%s was %s and is now %s",
			text.Clip(cmp.Or(f.Path.String(), "it"), 60), brief(jsonOf(f.Before)), brief(jsonOf(f.After))))
	}
	return text.List(spelled, 3)
}

// guard has the API itself refuse the write if the record changes after it was read. A weak tag never matches
// (RFC 9110, 13.1.1), and another path's tag is not this one's.
func (t *turn) guard(p *call.Prepared) {
	isOwn := t.reader != nil && t.reader == t.at(http.MethodGet, t.path()) && t.Kind != Action
	if isOwn && strings.HasPrefix(t.now.etag, `"`) && p.Request.Header.Get("If-Match") == "" {
		p.Request.Header.Set("If-Match", t.now.etag)
	}
}
