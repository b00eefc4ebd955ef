package plan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/api"
	"specgate/internal/core/call"
)

// Call makes a direct call. If it needs a person, or keeps is set and it writes, it is a plan of one write, whose id
// is returned once it has been sent.
func (d *Desk) Call(
	ctx context.Context, s *call.Session, op *api.Operation, arguments *jsontree.Value, asker Asker, keeps bool,
) (outcome *call.Outcome, id string, err error) {
	c := &single{Desk: d, session: s, asker: asker}
	outcome, err = s.Run(ctx, op, arguments, func(ctx context.Context, p *call.Prepared) (call.Verdict, error) {
		verdict, isAsked := call.Verdict{}, p.Need.IsSet() && !asker.IsOperator
		if asker.IsOperator {
			verdict, _ = call.ByOperator(ctx, p)
		}
		if !isAsked && (!keeps || op.ReadOnly) {
			return verdict, nil
		}
		return c.admit(ctx, p, verdict, isAsked)
	})
	if c.lease == nil {
		return outcome, "", err
	}
	return outcome, c.finish(ctx, outcome, err), err
}

// single is a plan of one write, sent by the call that it stands for.
type single struct {
	*Desk
	session *call.Session
	asker   Asker
	turn    *turn
	// lease is set once the write is marked.
	lease *lease
}

func (c *single) admit(
	ctx context.Context, p *call.Prepared, verdict call.Verdict, isAsked bool,
) (call.Verdict, error) {
	if err := c.session.Vouch(ctx, p); err != nil {
		return verdict, err
	}
	c.turn = &turn{target: newTarget(c.session, p)}
	draft := func() (*held, []Write) { return c.draft(ctx) }
	var h *held
	var err error
	if isAsked {
		matter := digest(p.Operation.Catalog.Site(), p.Operation.Name, p.Arguments().Canonical())
		h, verdict, err = c.approval(ctx, c.session, matter, c.asker, draft)
	} else {
		h, err = c.keep(ctx)
	}
	if err != nil {
		return verdict, err
	}
	verdict.Plan = h.ID
	if isAsked && !h.covers(p.Need) {
		err = h.save(ctx, func(plan *Plan) error { return plan.askMore(p.Need) })
		return call.Verdict{Consent: call.Invalid}, cmp.Or(err, unfitting())
	}
	err = c.spend(ctx, h, p)
	if errors.Is(err, errLeased) || errors.Is(err, errSpent) {
		return call.Verdict{Plan: h.ID, Consent: call.Spent}, h.spent(ctx)
	}
	return verdict, err
}

func (c *single) draft(ctx context.Context) (*held, []Write) {
	b := c.Build(c.session)
	c.turn.now = c.turn.read(ctx)
	write := Write{Arguments: jsonOf(c.turn.Prepared.Arguments().Without())}
	b.drafts = []*draft{{target: c.turn.target, Write: write, found: c.turn.now}}
	h, writes := b.draftPlan(ctx)
	h.Origin, c.turn.Write = FromCall, writes[0]
	return h, writes
}

// keep drafts a write that needs nobody. Taking the lease stores it.
func (c *single) keep(ctx context.Context) (h *held, err error) {
	h, writes := c.draft(ctx)
	h.Need = call.Need{}
	h.Writes, err = keepPart(ctx, h, writes)
	return h, err
}

// spend marks the write, unless its record has changed since the person saw it.
func (c *single) spend(ctx context.Context, h *held, p *call.Prepared) error {
	l, err := h.lease(ctx)
	if err != nil {
		return fmt.Errorf("nothing was sent: %w", err)
	}
	if err = c.checkRecord(ctx, l); err == nil {
		c.turn.guard(p)
		err = l.mark(ctx)
	}
	if err != nil {
		l.withdraw(ctx)
		return fmt.Errorf("nothing was sent: %w", err)
	}
	c.lease, c.turn.sentAt = l, time.Now()
	return nil
}

func (c *single) checkRecord(ctx context.Context, l *lease) error {
	if l.Progress.IsMarked {
		return errSpent
	}
	if isFresh := c.turn.Tool != "" && !l.Need.IsSet(); isFresh {
		return nil
	}
	writes, err := loadPart[Write](ctx, l.held, l.Writes)
	if err != nil {
		return err
	}
	if c.turn.Write = writes[0]; c.turn.isReadFirst() {
		c.turn.now = c.turn.read(ctx)
	}
	if c.turn.now.isPassing && (c.turn.HasBefore() || c.turn.IsAbsent || c.turn.Digest != "") {
		return unread{c.turn.now}
	}
	body, refused := c.turn.compare()
	if refused == nil && body != nil && c.turn.wouldOverwrite(body) {
		refused = &Result{State: Conflict, Why: "Its record has been changed since the person saw it. It was not sent."}
	}
	if refused == nil {
		return nil
	}
	return cmp.Or(l.settle(ctx, *refused), wholeResult("%s Read the record again; a new call asks anew.", refused.Why))
}

// finish records what became of the write, and returns the plan's id if it was sent.
func (c *single) finish(ctx context.Context, outcome *call.Outcome, err error) string {
	ctx = context.WithoutCancel(ctx)
	if failure, failed := errors.AsType[*call.Error](err); failed && failure.Kind.IsRefusal() && !failure.Unsure {
		c.lease.withdraw(ctx)
		if !c.lease.Need.IsSet() {
			c.lease.discard(ctx)
		}
		return ""
	}
	reading := call.WithDeadline(ctx, time.Now().Add(savingTime))
	if err := c.lease.settle(ctx, c.turn.conclude(reading, outcome, err)); err != nil {
		c.log.Error("what became of a write could not be recorded", "plan", c.lease.ID, "error", err)
	}
	return c.lease.ID
}
