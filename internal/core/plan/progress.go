package plan

// Each write is sent at most once. Writes take their turns in order, and a write is sent only by whoever has just
// swapped the plan's record from "not marked" to "marked" for it. A mark is taken away in two ways only: with the
// write's result, which ends its turn for ever; or by whoever set it, knowing that nothing left the process.
// So a crash leaves a mark, and the next applier may read the record, but never sends.
//
// The lease only keeps two appliers from getting in each other's way. Nothing above depends on a clock.

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	leaseFor = 30 * time.Second
	// savingTime is for a record that must be written even though the call's own time has run out.
	savingTime = 5 * time.Second
)

type progress struct {
	// States has a letter for each write whose turn is over.
	States string `json:"states,omitempty"`
	// IsMarked says that the next write may have been sent.
	IsMarked bool `json:"marked,omitempty"`
	// At is when a write was last marked, or the script began.
	At time.Time `json:"at,omitzero"`
	// Stalls counts the appliers in a row who could not read the next write's record.
	Stalls int `json:"stalls,omitempty"`

	Holder string    `json:"holder,omitempty"`
	Until  time.Time `json:"until,omitzero"`

	// Recent are the last results, and Earlier holds the others.
	Recent  []Result `json:"recent,omitempty"`
	Earlier []part   `json:"earlier,omitempty"`
}

func (p progress) isLeased() bool { return p.Holder != "" && time.Now().Before(p.Until) }

func (p progress) hasBegun() bool { return p.States != "" || p.IsMarked }

var (
	errLeased    = errors.New("another call is sending it")
	errLeaseLost = errors.New("another call has taken the plan over")
	errSpent     = errors.New("it was sent before")
	errDeclined  = errors.New("it was declined")
)

// lease is one applier's hold on a plan.
type lease struct {
	*held
	holder string
	// hasMarked says that this applier set the mark, or tried to.
	hasMarked bool
	// earlier holds the parts that have been read, by their ids.
	earlier map[string][]Result
}

func (h *held) lease(ctx context.Context) (*lease, error) {
	l := &lease{held: h, holder: rand.Text(), earlier: map[string][]Result{}}
	return l, h.save(ctx, func(p *Plan) error {
		switch {
		case p.Progress.isLeased():
			return errLeased
		case len(p.Progress.States) == p.Size:
			return errSpent
		}
		p.Progress.Holder, p.Progress.Until = l.holder, time.Now().Add(leaseFor)
		return nil
	})
}

// renew saves a change, if the lease is still this applier's.
func (l *lease) renew(ctx context.Context, change func(*Plan) error) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), savingTime)
	defer cancel()
	return l.save(ctx, func(p *Plan) error {
		if p.Progress.Holder != l.holder {
			return errLeaseLost
		}
		p.Progress.Until = time.Now().Add(leaseFor)
		return change(p)
	})
}

// mark must succeed before the next write is sent. The lease lasts as long as the write may.
func (l *lease) mark(ctx context.Context) error {
	deadline, _ := ctx.Deadline()
	return l.renew(ctx, func(p *Plan) error {
		switch {
		case p.Progress.IsMarked:
			return errSpent
		case p.Answers.DeclinedBy != "":
			return errDeclined
		}
		l.hasMarked, p.Progress.IsMarked, p.Progress.At = true, true, time.Now()
		if deadline.After(p.Progress.Until) {
			p.Progress.Until = deadline.Add(savingTime)
		}
		return nil
	})
}

// unmark is for a write that is known not to have left the process. It keeps its turn.
func (l *lease) unmark(ctx context.Context) error {
	if !l.hasMarked {
		return nil
	}
	l.hasMarked = false
	return l.renew(ctx, func(p *Plan) error {
		p.Progress.IsMarked = false
		return nil
	})
}

// settle ends the next write's turn, and the lease with the last.
func (l *lease) settle(ctx context.Context, result Result) error {
	l.hasMarked = false
	turn, recent, earlier := len(l.Progress.States), append(slices.Clip(l.Progress.Recent), result), l.Progress.Earlier
	if sizeOf(recent) > maxInline {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), savingTime)
		defer cancel()
		moved, err := keepPart(ctx, l.held, recent)
		if err != nil { // that the write was made matters more than its undo
			recent[len(recent)-1] = Result{State: result.State, Status: result.Status, Why: result.Why}
		} else {
			moved.First = turn + 1 - len(recent)
			recent, earlier = nil, append(slices.Clip(earlier), moved)
		}
	}
	return l.renew(ctx, func(p *Plan) error {
		p.Progress.States += string(result.State)
		p.Progress.Recent, p.Progress.Earlier, p.Progress.IsMarked, p.Progress.Stalls = recent, earlier, false, 0
		if len(p.Progress.States) == p.Size {
			p.Progress.Holder = ""
		}
		return nil
	})
}

func sizeOf(results []Result) (size int) {
	const framing = 40
	for _, r := range results {
		size += framing + len(r.Why) + len(r.Arguments) + len(r.Key)
		size += len(r.Before) + len(r.After) + len(r.Own) + len(r.Reply)
	}
	return size
}

// release lets the next applier in at once. If it fails, the lease lapses.
func (l *lease) release(ctx context.Context) {
	_ = l.renew(ctx, func(p *Plan) error {
		p.Progress.Holder = ""
		return nil
	})
}

// withdraw gives up a write that has not left the process.
func (l *lease) withdraw(ctx context.Context) {
	_ = l.unmark(ctx) // a mark that stays only keeps the write from being sent
	l.release(ctx)
}

// result returns what became of a write whose turn is over.
func (l *lease) result(ctx context.Context, write int) (Result, error) {
	progress := l.Progress
	if i := write - 1 - (len(progress.States) - len(progress.Recent)); i >= 0 {
		return progress.Recent[i], nil
	}
	at, _ := slices.BinarySearchFunc(progress.Earlier, write, func(p part, n int) int { return p.First - n })
	p := progress.Earlier[at-1]
	if l.earlier[p.ID] == nil {
		results, err := loadPart[Result](ctx, l.held, p)
		if err != nil {
			return Result{}, err
		}
		l.earlier[p.ID] = results
	}
	return l.earlier[p.ID][write-1-p.First], nil
}

// results returns one for each write, which is the zero Result for those that are left.
func (h *held) results(ctx context.Context) ([]Result, error) {
	progress, all := h.Progress, make([]Result, h.Size)
	reading, ctx := errgroup.WithContext(ctx)
	reading.SetLimit(atOnce)
	for _, p := range progress.Earlier {
		reading.Go(func() error {
			results, err := loadPart[Result](ctx, h, p)
			copy(all[p.First:], results)
			return err
		})
	}
	copy(all[len(progress.States)-len(progress.Recent):], progress.Recent)
	if progress.IsMarked {
		all[len(progress.States)] = Result{State: Unknown, Why: "No answer to it has been recorded."}
	}
	return all, reading.Wait()
}
