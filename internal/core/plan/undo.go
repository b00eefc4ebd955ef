package plan

// Each write is taken back at most once, since a second undo would create a deleted record twice. A plan names its one
// standing undo. A newer one takes that place only once the older can send nothing more, and then holds only what the
// older surely did not do, and what the plan has done since.

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"specgate/internal/core/call"
)

// ErrNothingToUndo is matched by the error of an undo that would hold no write. Its text says why.
var ErrNothingToUndo = errors.New("there is nothing to take back")

// undoing names the plan that takes back the writes from From up to To, and then does what the undo Rest left.
type undoing struct {
	ID   string `json:"id"`
	From int    `json:"from"`
	To   int    `json:"to"`
	Rest string `json:"rest,omitempty"`
}

// Undo returns a plan that takes back what was done of another. It sends nothing, and needs no credential.
func (d *Desk) Undo(ctx context.Context, s *call.Session, id string) (*Detail, error) {
	for {
		h, err := d.own(ctx, s.Principal, id)
		if err != nil {
			return nil, err
		}
		earlier := h.Undone
		standing, next, err := d.earlierUndo(ctx, h)
		if err != nil || standing != nil {
			return standing, err
		}
		undo, err := d.makeUndo(ctx, s, h, next)
		if err != nil {
			return nil, err
		}
		next.ID, next.To = undo.ID, len(h.Progress.States)
		errRaced := errors.New("another undo was made meanwhile")
		err = h.save(ctx, func(p *Plan) error {
			if p.Undone != earlier {
				return errRaced
			}
			p.Undone = next
			return nil
		})
		if err == nil {
			return undo, nil
		}
		(&held{Plan: undo.Plan, store: d.store}).discard(ctx)
		if !errors.Is(err, errRaced) {
			return nil, err
		}
	}
}

// earlierUndo returns the undo that still stands, or else the From and Rest of a new one.
func (d *Desk) earlierUndo(ctx context.Context, h *held) (standing *Detail, next undoing, err error) {
	if h.Undone.ID == "" {
		return nil, next, nil
	}
	undo, err := d.load(ctx, h.Owner, h.Undone.ID)
	if err != nil {
		return nil, next, err
	}
	hasGoneOn := strings.Contains(h.Progress.States[h.Undone.To:], string(Done))
	if hasGoneOn && undo.Status() != Finished {
		err = undo.save(ctx, func(p *Plan) error {
			p.Answers.DeclinedBy = cmp.Or(p.Answers.DeclinedBy, "a newer undo")
			return nil
		})
		if err != nil {
			return nil, next, err
		}
	}
	earlier, err := undo.detail(ctx)
	if err != nil {
		return nil, next, err
	}
	isOver := undo.Status() == Finished || undo.Answers.DeclinedBy != ""
	switch {
	case !hasGoneOn && (!isOver || !slices.ContainsFunc(earlier.Results, Result.isUnmade)):
		return earlier, next, nil
	case !slices.ContainsFunc(earlier.Results, Result.mayBeMade):
		return nil, h.Undone, nil
	}
	return nil, undoing{From: h.Undone.To, Rest: undo.ID}, nil
}
