package plan

// A write counts as done or as failed only on the API's word, or because a read shows it. Anything else is unknown.

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/status"
	"specgate/internal/base/text"
	"specgate/internal/core/call"
	"specgate/internal/core/change"
)

// conclude says what became of a write that may have left the process.
func (t *turn) conclude(ctx context.Context, outcome *call.Outcome, err error) Result {
	failure, _ := errors.AsType[*call.Error](err)
	if failure != nil && failure.Unsure {
		doubt := Result{State: Unknown, Status: failure.Status, Why: sentence(err.Error())}
		return t.settleByReading(ctx, doubt, !failure.IsCutOff)
	}
	if failure != nil {
		return Result{State: Failed, Status: failure.Status, Why: sentence(err.Error())}
	}
	r := Result{State: Done, Status: outcome.Reply.Status}
	if outcome.IsMade() {
		return t.noteRecord(ctx, r, outcome)
	}
	r.State, r.Why = Failed, sentence(outcome.Result().Text)
	switch {
	case r.Status == http.StatusPreconditionFailed:
		r.State, r.Why = Conflict, "Its record was changed just before it arrived, so the API refused it."
	case outcome.Options.Unsure:
		r.State = Unknown
		return t.settleByReading(ctx, r, r.Status < http.StatusGatewayTimeout) // those above may be a proxy's timeout
	case r.Status >= http.StatusInternalServerError: // it says that it turned the write away, which a read can check
		return t.settleByReading(ctx, r, true)
	}
	return r
}

func sentence(s string) string { return strings.TrimSuffix(text.Clip(text.Line(s), 300), ".") + "." }

// settleByReading returns a doubtful result as the record shows it. Unless the request is over at the API, a record
// that has not changed shows nothing.
func (t *turn) settleByReading(ctx context.Context, doubt Result, isOver bool) Result {
	before := cmp.Or(t.now.reply, t.Before.value())
	if t.reader == nil || t.Kind == Action || before == nil && !t.IsAbsent {
		return doubt
	}
	found := t.read(ctx)
	var isMade, isUntouched bool
	switch frame, edit := t.edit(before); {
	case t.Kind == Delete: // some APIs keep a deleted record, and only mark it
		isMade, isUntouched = found.isAbsent && before != nil, found.reply != nil && change.Equal(before, found.reply)
	case t.Kind == Create:
		isMade, isUntouched = found.isThere, found.isAbsent
	case frame.Record(found.reply) != nil:
		earlier, later := frame.Record(before), frame.Record(found.reply)
		isTold := func(f change.Field) bool { return earlier != nil && !change.IsHidden(f.Before) && f.Before != nil }
		canTell := slices.ContainsFunc(edit.Changes(earlier), isTold) || len(edit.Made(earlier, later)) > 0
		isMade = canTell && len(edit.Missing(earlier, later)) == 0
		isUntouched = canTell && len(edit.Made(earlier, later)) == 0
	}
	switch {
	case isMade:
		return Result{State: Done, Status: doubt.Status, Before: t.newerBefore(), After: jsonOf(found.reply)}
	case isUntouched && isOver && doubt.State == Unknown:
		return Result{State: Failed, Status: doubt.Status, Why: doubt.disproved()}
	}
	return doubt
}

// disproved words a doubtful result that a read has shown to be a failure. It keeps what the API said.
func (r Result) disproved() string {
	if r.Status < http.StatusInternalServerError {
		return "Its answer was lost, and a read shows that it was not made."
	}
	said, _, _ := strings.Cut(r.Why, status.UnknownOutcome)
	return sentence(said) + " A read shows that it was not made."
}

func (t *turn) newerBefore() JSON {
	if now := jsonOf(t.now.reply); now != t.Before {
		return now
	}
	return ""
}

// noteRecord keeps what later writes and an undo need of a write that was made.
func (t *turn) noteRecord(ctx context.Context, r Result, outcome *call.Outcome) Result {
	reply := replyOf(outcome)
	r.Before = t.newerBefore()
	switch {
	case t.Kind == Create && t.reader == nil:
		r.Key, r.After = t.identify(ctx, outcome, reply)
		r.Birth = t.birthOf(r.Status, reply, r.After.value())
	case t.Kind == Create:
		r.After = jsonOf(t.read(ctx).reply)
	case t.Kind == Update && t.now.reply != nil:
		r.After, r.Why = t.recordAfter(ctx, reply)
	}
	if t.IsUsed && jsonOf(reply) != r.After {
		r.Reply = jsonOf(reply)
	}
	return r
}

// recordAfter prefers the write's own reply to a read, which may show a later writer's change.
func (t *turn) recordAfter(ctx context.Context, reply *jsontree.Value) (after JSON, remark string) {
	frame, edit := t.edit(t.now.reply)
	earlier, left := frame.Record(t.now.reply), reply
	if reply.Kind() != jsontree.Array {
		left = frame.InEnvelope(t.now.reply, t.recordIn(reply))
	}
	later := frame.Record(left)
	shown := later.Index()
	isLacking := func(m jsontree.Member) bool { return m.Value.Kind() != jsontree.Null && shown.Get(m.Name) == nil }
	if later == nil || slices.ContainsFunc(edit.Applied(earlier).Members(), isLacking) {
		left = t.read(ctx).reply
		later = frame.Record(left)
	}
	if later == nil || earlier == nil {
		return "", ""
	}
	return jsonOf(left), remarkOn(edit, earlier, later)
}

// remarkOn says how a record differs from what an edit should have left, or is "".
func remarkOn(edit change.Edit, earlier, later *jsontree.Value) string {
	var others, kept, remarks []string
	leftOut := edit.LeftOut(earlier)
	for _, f := range edit.Missing(earlier, later) {
		name, stored := text.Clip(f.Path.String(), 60), f.Path.In(later)
		switch {
		case change.IsHidden(stored), stored == nil && f.Before == nil:
		case slices.Contains(leftOut, f.Path.String()) && change.Equal(stored, f.Before):
			kept = append(kept, name)
		default:
			others = append(others, name+" as "+brief(jsonOf(stored)))
		}
	}
	if others != nil {
		remarks = append(remarks, "The API stored "+text.List(others, 3)+", which is not what was sent.")
	}
	if kept != nil {
		remarks = append(remarks, "The API kept what was left out: "+text.List(kept, 3)+".")
	}
	return strings.Join(remarks, " ")
}

// forLater adds what a later write to the record, or an undo, must know of one that was made.
func (t *turn) forLater(r Result) Result {
	if r.State != Done {
		return r
	}
	if len(t.Uses) > 0 {
		r.Arguments = jsonOf(t.Prepared.Arguments())
	}
	own := cmp.Or(t.left, t.Before.value())
	if own == nil || r.After == "" || !t.IsUsed && t.Prior == 0 {
		return r
	}
	if t.now.reply == nil { // the read before it was lost in a crash, so only what it sent is surely its own
		frame, edit := t.edit(own)
		own = frame.Reply(own, t.shown(edit.Applied(frame.Record(own))))
	} else {
		for _, f := range change.Between(t.now.reply, r.After.value()) {
			own = f.Path.Set(own, f.After)
		}
	}
	if !change.Equal(own, r.After.value()) {
		r.Own = jsonOf(own)
	}
	return r
}
