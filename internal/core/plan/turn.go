package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/call"
)

// turn is one write on its way to the API.
type turn struct {
	target
	Write
	// left is the record as the plan's last write to it left it, or nil.
	left *jsontree.Value
	// now is the record just before the write.
	now reading
	// sentAt is just before it was sent.
	sentAt time.Time
}

func (t *turn) isReadFirst() bool { return t.Kind != Action || t.Digest != "" }

// takeTurn returns an error only if the write was not sent, and may be later.
func (a *applier) takeTurn(ctx context.Context, w Write) (Result, error) {
	t, refused, err := a.newTurn(ctx, w)
	switch {
	case err != nil:
		return Result{}, err
	case a.Progress.IsMarked:
		return a.recover(ctx, t, refused), nil
	case refused != nil:
		return *refused, nil
	}
	if isThere, err := a.isStillThere(ctx, t); isThere || err != nil {
		return Result{State: Conflict, Why: "The deleted record can still be read, so a second was not created."}, err
	}
	if t.isReadFirst() {
		t.now = t.read(ctx)
	}
	if a.waitsFor(t.now) {
		return Result{}, unread{t.now}
	}
	body, refused := t.compare()
	if refused != nil {
		return *refused, nil
	}
	arguments := t.Prepared.Arguments()
	if body != nil {
		arguments = t.tool().WithBody(arguments, body)
	}
	return a.send(ctx, t, arguments)
}

func (a *applier) send(ctx context.Context, t *turn, arguments *jsontree.Value) (Result, error) {
	var stalled error
	gate := func(ctx context.Context, p *call.Prepared) (call.Verdict, error) {
		verdict := a.verdict()
		if a.asker.IsOperator {
			verdict, _ = call.ByOperator(ctx, p)
			verdict.Plan = a.ID
		} else if !a.covers(p.Need) {
			stalled = cmp.Or(a.renew(ctx, func(plan *Plan) error { return plan.askMore(p.Need) }), errAsksMore)
			return verdict, stalled
		}
		t.guard(p)
		stalled = a.mark(ctx)
		t.sentAt = time.Now()
		return verdict, stalled
	}
	outcome, err := a.session.Run(ctx, t.op, arguments, gate)
	if failure, failed := errors.AsType[*call.Error](err); failed && failure.MayPass() {
		stalled = cmp.Or(stalled, err)
	}
	if stalled != nil {
		return Result{}, stalled
	}
	return t.forLater(t.conclude(call.WithDeadline(ctx, a.sendBy.Add(closingTime/2)), outcome, err)), nil
}

// recover settles the write that a dead applier had marked.
func (a *applier) recover(ctx context.Context, t *turn, refused *Result) Result {
	doubt := Result{State: Unknown, Why: "It may have been sent just before specgate stopped; check its record."}
	if refused != nil {
		return doubt
	}
	return t.forLater(t.settleByReading(ctx, doubt, true))
}

// newTurn fills in a write's stand-ins, or returns the result of one that cannot be sent.
func (a *applier) newTurn(ctx context.Context, w Write) (*turn, *Result, error) {
	earlier := map[int]Result{}
	for _, n := range slices.DeleteFunc(append(slices.Clone(w.Uses), w.Prior), func(n int) bool { return n == 0 }) {
		if State(a.Progress.States[n-1]) != Done {
			return nil, &Result{State: Skipped, Why: fmt.Sprintf("Skipped, since it depends on write %d.", n)}, nil
		}
		var err error
		if earlier[n], err = a.result(ctx, n); err != nil {
			return nil, nil, err
		}
	}
	arguments, err := w.filled(earlier)
	op, missing := a.session.Grant.Find(w.Tool)
	var prepared *call.Prepared
	if err = cmp.Or(err, missing); err == nil {
		prepared, err = a.session.Foresee(ctx, op, arguments)
	}
	if err != nil {
		why := "It was not sent: " + sentence(err.Error())
		return nil, &Result{State: Failed, Why: why}, nil
	}
	return &turn{target: newTarget(a.session, prepared), Write: w, left: earlier[w.Prior].own().value()}, nil, nil
}
