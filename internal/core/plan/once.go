package plan

// One approval lets one call through. A client's retry brings the approval's state, and finds it spent. On the page a
// retry looks like a new call, so a record leads from the call's digest to its latest plan.

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"specgate/internal/base/store"
	"specgate/internal/core/api"
	"specgate/internal/core/call"
)

// remembered is how long the same call gets the first one's answer.
const remembered = 10 * time.Minute

// latest leads from a call to its plan.
type latest struct {
	ID       string    `json:"id"`
	LastSent time.Time `json:"lastSent,omitzero"`
}

// Script spends a person's approval of code that writes. The operations are those that it may call.
func (d *Desk) Script(
	ctx context.Context, s *call.Session, tool string, script Script, ops []*api.Operation,
	arguments string, asker Asker,
) (call.Verdict, error) {
	sites := map[string]string{}
	for _, op := range ops {
		sites[op.API.Name] = op.Catalog.Site()
	}
	h, verdict, err := d.approval(ctx, s, digest(fmt.Sprint(sites), tool, arguments), asker, func() (*held, []Write) {
		h := d.newPlan(s, FromScript)
		h.Tool, h.Script, h.Sites, h.Need.Confirm = tool, &script, sites, true
		return h, nil
	})
	if err != nil {
		return verdict, err
	}
	err = h.save(ctx, func(p *Plan) error {
		if p.Status() != Ready {
			return errSpent
		}
		p.Progress.At = time.Now()
		return nil
	})
	if errors.Is(err, errSpent) {
		return d.consent(ctx, s, h, nil, Asker{})
	}
	return verdict, err
}

// approval finds or makes the plan for a call, and returns no error once that is approved.
func (d *Desk) approval(
	ctx context.Context, s *call.Session, matter string, asker Asker, draft func() (*held, []Write),
) (*held, call.Verdict, error) {
	unavailable := func(err error) (*held, call.Verdict, error) {
		return nil, call.Verdict{Consent: call.Unavailable},
			fmt.Errorf("it needs a confirmation, so nothing was sent: %w", err)
	}
	for {
		h, pointer, lastSent, err := d.standing(ctx, s.Principal.ID(), matter, asker)
		switch {
		case err != nil:
			return unavailable(err)
		case h != nil:
			verdict, err := d.consent(ctx, s, h, nil, asker)
			return h, verdict, err
		case asker.Action != "":
			return nil, call.Verdict{Consent: call.Invalid}, unfitting()
		}
		h, writes := draft()
		h.Matter, h.LastSent = matter, lastSent
		question, consent, err := h.pose(ctx, s, writes, asker)
		if err != nil {
			return nil, call.Verdict{Consent: consent}, err
		}
		err = h.becomeLatest(ctx, pointer)
		switch isRaced := errors.Is(err, store.ErrConflict); {
		case isRaced && question == nil:
			h.discard(ctx)
		case err != nil && !isRaced:
			return unavailable(err)
		default:
			return h, call.Verdict{Plan: h.ID, Consent: consent}, d.announce(ctx, h, question)
		}
	}
}

// standing returns the plan that answers a call, if there is one; and else the record that a new one is to replace.
func (d *Desk) standing(
	ctx context.Context, owner, matter string, asker Asker,
) (h *held, pointer store.Record, lastSent time.Time, err error) {
	if id, _, _ := asker.answered(); id != "" {
		h, err = d.load(ctx, owner, id)
		if err == nil && h.Matter == matter && h.isAnsweredBy(asker) && (asker.Action != "" || h.Status() != Expired) {
			return h, pointer, lastSent, nil
		}
		if err != nil && !errors.Is(err, ErrNotFound) {
			return nil, pointer, lastSent, err
		}
	}
	pointer, last, err := d.latest(ctx, owner, matter)
	if err != nil || last.ID == "" {
		return nil, pointer, lastSent, err
	}
	h, err = d.load(ctx, owner, last.ID)
	switch {
	case errors.Is(err, ErrNotFound):
		return nil, pointer, last.LastSent, nil
	case err != nil:
		return nil, pointer, lastSent, err
	case h.answersRepeats() && asker.Action == "":
		return h, pointer, lastSent, nil
	case h.wasSent():
		return nil, pointer, h.SentAt(), nil
	}
	return nil, pointer, last.LastSent, nil
}

func (d *Desk) latest(ctx context.Context, owner, matter string) (pointer store.Record, last latest, err error) {
	key := store.Key{Owner: owner, Kind: callKind, ID: matter}
	pointer, err = d.store.Get(ctx, key)
	if errors.Is(err, store.ErrNotFound) {
		return store.Record{Key: key}, last, nil
	}
	if err == nil {
		err = json.Unmarshal(pointer.Value, &last)
	}
	return pointer, last, err
}

func (h *held) becomeLatest(ctx context.Context, pointer store.Record) error {
	pointer.Value, _ = json.Marshal(latest{h.ID, h.LastSent}) // it has only plain fields
	pointer.Expires = h.Created.Add(keptFor)
	_, err := h.store.Put(ctx, pointer)
	return err
}

// answersRepeats reports whether the same call, made now, is taken for a repeat of this one.
func (p *Plan) answersRepeats() bool {
	switch p.Status() {
	case Expired, Unasked:
		return false
	case Finished:
		return p.Asking.Way == onPage && p.wasSent() && time.Since(p.SentAt()) < remembered
	case Declined:
		return p.Asking.Way == onPage && time.Since(p.Answers.At) < remembered
	}
	return p.Asking.Way == onPage
}

func (p *Plan) wasSent() bool {
	hasBegun := p.Origin == FromScript || p.Progress.hasBegun()
	return !p.SentAt().IsZero() && hasBegun && p.Progress.States != string(Conflict)
}
