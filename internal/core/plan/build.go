package plan

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/api"
	"specgate/internal/core/call"
	"specgate/internal/core/change"
)

// atOnce is how many reads a plan makes side by side.
const atOnce = 8

// Builder holds writes in place of sending them. It is safe for concurrent use.
type Builder struct {
	desk    *Desk
	session *call.Session

	mu     sync.Mutex
	drafts []*draft
	bytes  int
}

// draft is a write on its way into a plan.
type draft struct {
	target
	Write
	found reading
}

// Build begins a plan.
func (d *Desk) Build(s *call.Session) *Builder { return &Builder{desk: d, session: s} }

// Hold checks a write and keeps it for the plan. It returns the write's number, by which a stand-in names it.
func (b *Builder) Hold(ctx context.Context, op *api.Operation, arguments *jsontree.Value) (int, error) {
	worded, open, uses := opened(arguments)
	prepared, err := b.session.Foresee(ctx, op, worded, open...)
	if err != nil {
		return 0, err
	}
	kept := prepared.Arguments().Without()
	for _, name := range open {
		if kept.Get(name) == nil { // it was given by the API's own name
			kept.Set(toolOf(b.session, op).NameOf(name), arguments.Get(name))
		} else {
			kept.Set(name, arguments.Get(name))
		}
	}
	d := &draft{target: newTarget(b.session, prepared), Write: Write{Arguments: jsonOf(kept), Uses: uses}}
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case len(b.drafts) == MaxWrites:
		return 0, fmt.Errorf("a plan holds at most %d writes; make several plans", MaxWrites)
	case b.bytes+len(d.Arguments) > maxBytes:
		return 0, errTooLarge
	case len(uses) > 0 && (uses[0] < 1 || uses[len(uses)-1] > len(b.drafts)):
		return 0, errors.New("an argument stands in for the result of no earlier write")
	}
	for _, n := range uses {
		b.drafts[n-1].IsUsed = true
	}
	b.drafts, b.bytes = append(b.drafts, d), b.bytes+len(d.Arguments)
	return len(b.drafts), nil
}

// Finish reads each write's record, and keeps the plan.
func (b *Builder) Finish(ctx context.Context) (*Detail, error) {
	if err := b.readRecords(ctx); err != nil {
		return nil, err
	}
	return b.keep(ctx, func(*Plan) {})
}

func (b *Builder) readRecords(ctx context.Context) error {
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(atOnce)
	isRead := map[string]bool{}
	for i, d := range b.drafts {
		key := d.recordKey()
		needsRead := key != "" && !isRead[key] && !d.hasOpenPath(&d.Write)
		isRead[key] = true
		reads.Go(func() error {
			if err := b.look(ctx, d, needsRead); err != nil {
				return fmt.Errorf("write %d, %s %s: %w", i+1, d.op.WholeName, d.ShownPath(), err)
			}
			return nil
		})
	}
	return reads.Wait()
}

// look makes those checks of a write that read, and reads its record.
func (b *Builder) look(ctx context.Context, d *draft, needsRead bool) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if len(d.Uses) == 0 {
		prepared, err := b.session.Prepare(ctx, d.op, d.Arguments.value())
		if err != nil {
			return err
		}
		d.Prepared = prepared
	}
	if needsRead {
		d.found = d.readBy(ctx, call.OnlyReads)
	}
	if d.found.isPassing {
		return fmt.Errorf("its record cannot be read for now: %s", d.found.fault)
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.bytes += d.found.reply.Size(); b.bytes > maxBytes {
		return errTooLarge
	}
	return nil
}

// describeAll shows each write against its record as the earlier writes will have left it.
func (b *Builder) describeAll(ctx context.Context) []Write {
	type lastWrite struct {
		number int
		left   reading
	}
	last, writes := map[string]lastWrite{}, make([]Write, len(b.drafts))
	for i, d := range b.drafts {
		key := d.recordKey()
		earlier, isKnown := last[key]
		if !isKnown {
			earlier.number = b.creatorOf(d)
		}
		if key != "" && earlier.number > 0 {
			d.Prior, d.found = earlier.number, earlier.left
			writes[d.Prior-1].IsUsed = true
		}
		last[key] = lastWrite{i + 1, d.describe(ctx, &d.Write, d.found)}
		writes[i] = d.Write
	}
	return writes
}

// creatorOf returns the write of the plan that creates a write's record, or 0.
func (b *Builder) creatorOf(d *draft) int {
	if len(d.Uses) == 0 || d.reader == nil {
		return 0
	}
	key, isStandIn := asStandIn(d.Arguments.value().Get(d.keyArgument()))
	if !isStandIn || !key.isKey && !change.IsOwnKey(key.path, lastVariable(d.path()), d.noun()) {
		return 0
	}
	if creator := b.drafts[key.write-1]; creator.Kind == Create && creator.child(http.MethodGet) == d.reader {
		return key.write
	}
	return 0
}

// draftPlan returns the plan as it would be kept, without its writes.
func (b *Builder) draftPlan(ctx context.Context) (*held, []Write) {
	h, writes := b.desk.newPlan(b.session, FromCode), b.describeAll(ctx)
	h.Size = len(writes)
	uses := map[string]int{}
	for i, d := range b.drafts {
		h.Need.Add(d.Need)
		if d.Deletes == bornUnsure {
			h.Need.Ask("It deletes a record that may have been there before the plan that it takes back.")
		}
		h.Sites[d.op.API.Name] = d.op.Catalog.Site()
		if uses[writes[i].Tool]++; uses[writes[i].Tool] > uses[h.Tool] {
			h.Tool = writes[i].Tool
		}
	}
	h.IsMixed = len(uses) > 1
	if len(writes) == 1 {
		h.Record = writes[0].Record
	}
	return h, writes
}

func (b *Builder) keep(ctx context.Context, adjust func(*Plan)) (*Detail, error) {
	h, writes := b.draftPlan(ctx)
	adjust(h.Plan)
	together, err := b.session.JudgeTogether(ctx, b.prepared())
	if err != nil {
		return nil, err
	}
	h.Need.Add(together)
	if h.Writes, err = keepPart(ctx, h, writes); err != nil {
		return nil, err
	}
	if err := h.create(ctx); err != nil {
		return nil, err
	}
	return &Detail{Plan: h.Plan, Writes: writes, Results: make([]Result, len(writes))}, nil
}

func (b *Builder) prepared() []*call.Prepared {
	all := make([]*call.Prepared, len(b.drafts))
	for i, d := range b.drafts {
		all[i] = d.Prepared
	}
	return all
}

func (d *Desk) newPlan(s *call.Session, origin Origin) *held {
	who := s.Principal
	return &held{store: d.store, Plan: &Plan{
		ID: newID(who.ID()), Origin: origin, Created: time.Now(), Sites: map[string]string{},
		Owner: who.ID(), Person: who.Person(), Subject: who.Subject,
	}}
}
