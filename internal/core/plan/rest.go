package plan

import (
	"cmp"
	"context"
	"errors"

	"specgate/internal/base/jsontree"
)

// holdRest holds again the writes that an earlier undo surely did not make.
func (u *undoer) holdRest(ctx context.Context, earlier *Detail) {
	// renumbered leads from a write's number in the earlier undo to its number in this one.
	renumbered := map[int]int{}
	for i, w := range earlier.Writes {
		var err error
		switch earlier.Results[i].State {
		case Done:
		case Unknown:
			u.lost = append(u.lost, w.Tool+": "+notKnown)
		default:
			renumbered[i+1], err = u.holdAgain(ctx, earlier, w, renumbered)
		}
		if err != nil {
			u.lost = append(u.lost, w.Tool+": It cannot be tried again: "+sentence(err.Error()))
		}
	}
}

func (u *undoer) holdAgain(ctx context.Context, earlier *Detail, w Write, renumbered map[int]int) (int, error) {
	op, err := u.session.Grant.Find(w.Tool)
	arguments := w.Arguments.value()
	if len(w.Uses) > 0 {
		arguments = withStandIns(arguments, func(s standIn) *jsontree.Value {
			if n := renumbered[s.write]; n > 0 {
				return standInFor(n) // an undo's stand-ins are all keys
			}
			key := earlier.Results[s.write-1].Key
			if key == "" {
				err = errors.New("it needs a record whose new id is not known")
			}
			return key.value()
		})
	}
	if err != nil {
		return 0, err
	}
	n, err := u.Hold(ctx, op, arguments)
	if err != nil {
		return 0, err
	}
	before := w.Before
	if w.Prior > 0 {
		before = cmp.Or(earlier.Results[w.Prior-1].own(), before)
	}
	d := u.drafts[n-1]
	d.OnlyChanges, d.Remakes, d.Deletes = true, w.Remakes, w.Deletes
	d.found = reading{reply: before.value(), isAbsent: w.IsAbsent}
	return n, nil
}
