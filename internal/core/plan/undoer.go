package plan

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"specgate/internal/core/call"
)

const notKnown = "Whether it was made is not known."

// undoer builds the plan that takes another back.
type undoer struct {
	*Builder
	of   *Detail
	from int
	lost []string
	// folded are the writes that need no turn of their own any more.
	folded map[int]bool
	// deletions are those that may be taken back ahead of their turn, by their records' keys.
	deletions map[string][]deletion
	// remade are the deleted records that it creates again, by their old keys.
	remade map[string][]remade
}

func (d *Desk) makeUndo(ctx context.Context, s *call.Session, h *held, scope undoing) (*Detail, error) {
	of, err := h.detail(ctx)
	if err != nil {
		return nil, err
	}
	u := &undoer{Builder: d.Build(s), of: of, from: scope.From, folded: map[int]bool{}, remade: map[string][]remade{}}
	of.compareBirths()
	u.findDeletions()
	for n := len(of.Writes); n > u.from; n-- {
		switch state := of.Results[n-1].State; {
		case state == Unknown:
			u.lose(n, notKnown)
		case state == Done && !u.folded[n]:
			u.takeBack(ctx, n)
		}
	}
	if scope.Rest != "" {
		earlier, err := d.Open(ctx, s.Principal, scope.Rest)
		if err != nil {
			return nil, err
		}
		u.holdRest(ctx, earlier)
	}
	if len(u.drafts) == 0 {
		why := "no write of the plan changed anything"
		if u.lost != nil {
			why = strings.Join(u.lost[:min(len(u.lost), 3)], " ")
		}
		return nil, fmt.Errorf("%w: %s", ErrNothingToUndo, why)
	}
	return u.keep(ctx, func(p *Plan) { p.Origin, p.UndoOf, p.Lost = FromUndo, h.ID, foldedLines(u.lost) })
}

func (u *undoer) lose(n int, why string) {
	u.lost = append(u.lost, u.of.Writes[n-1].Tool+": "+why)
}

// chain returns the writes that were made to one record, up to this one, since it was last created.
func (u *undoer) chain(n int) (numbers []int) {
	for ; n > u.from; n = u.of.Writes[n-1].Prior {
		w := u.of.Writes[n-1]
		if numbers != nil && w.Kind == Delete {
			break
		}
		if u.of.Results[n-1].State == Done && w.Kind != Action {
			numbers = append(numbers, n)
		}
		if w.Kind == Create {
			break
		}
	}
	slices.Reverse(numbers)
	return numbers
}

// takeBack holds the call that reverses a write. A record that came or went is taken back in one step.
func (u *undoer) takeBack(ctx context.Context, n int) {
	u.folded[n] = true
	w, r := u.of.Writes[n-1], u.of.Results[n-1]
	if chain := u.chain(n); len(chain) > 1 && w.Kind != Action {
		first, firstResult := u.of.Writes[chain[0]-1], u.of.Results[chain[0]-1]
		isNew := first.Kind == Create && firstResult.Birth != bornEarlier
		isDeletable := isNew && first.NoUndo == "" && (firstResult.Key != "" || first.IsAbsent)
		for _, earlier := range chain {
			u.folded[earlier] = isDeletable || w.Kind == Delete
		}
		switch {
		case isNew && w.Kind == Delete:
			if firstResult.Birth.isInDoubt() {
				u.lose(n, "Its record is not created again, though the API did not say that the plan had made it.")
			}
			return
		case w.Kind == Delete:
			r.Before = cmp.Or(firstResult.Before, first.Before, firstResult.After)
		case isDeletable: // at its creation's turn, when nothing refers to it any more
			u.folded[chain[0]], u.of.Results[chain[0]-1].After = false, r.own()
			return
		}
	}
	if why := u.hold(ctx, w, r); why != "" {
		u.lose(n, why)
	}
}

// hold returns why a write, or a part of it, is not taken back; or "".
func (u *undoer) hold(ctx context.Context, w Write, r Result) string {
	op, err := u.session.Grant.Find(w.Tool)
	if err != nil {
		return "You may no longer use it."
	}
	prepared, err := u.session.Foresee(ctx, op, cmp.Or(r.Arguments, w.Arguments).value())
	if err != nil {
		return "It no longer passes the checks: " + err.Error() + "."
	}
	t := newTarget(u.session, prepared)
	back := t.reverse(ctx, w, r, false)
	if back.op == nil {
		return back.noUndo
	}
	u.remakeFirst(ctx, back)
	n, err := u.Hold(ctx, back.op, u.withNewIDs(t, back))
	if err != nil {
		return "Its undo is refused: " + err.Error() + "."
	}
	d := u.drafts[n-1]
	d.OnlyChanges, d.found = true, reading{reply: r.After.value(), isAbsent: w.Kind == Delete && d.reader != nil}
	d.Deletes = r.Birth
	if w.Kind == Delete && back.op.Operation.Method == http.MethodPost && d.child(http.MethodGet) != nil {
		key := t.Arguments().Get(t.keyArgument()).Text()
		u.remade[key] = append(u.remade[key], remade{t, n})
		arguments := u.session.ArgumentsFor(t.Prepared, t.reader)
		d.Remakes = &deleted{t.reader.Name, jsonOf(arguments), key, cmp.Or(r.Before, w.Before)}
	}
	return strings.Join(back.warnings, " ")
}
