package call

// A write may hold the marker where it keeps a secret as it is. The stored value is put into the request as that
// leaves, and nowhere else: whatever shows, logs or keeps a Prepared has only the marker.

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/api"
	"specgate/internal/core/change"
	"specgate/internal/reply/redact"
)

// storedRecord is a reply before its secrets are taken out, with the redactor that takes them.
type storedRecord struct {
	answer   redact.Answer
	redactor *redact.Redactor
}

var errNoReader = errors.New("no tool reads this record; an operator can name one as `reads` in the whitelist")

// checkSecrets refuses, with no request, a write that is sure to overwrite a secret with a marker or a mask.
func (s *Session) checkSecrets(ctx context.Context, p *Prepared) error {
	body, _ := p.Body()
	if body == nil || p.Operation.ReadOnly {
		return nil
	}
	if place := p.redactor.MaskIn(ctx, body, p.marks); place != "" {
		return refuse(HoldsMarker, "invalid arguments: %s holds a mask, which would overwrite the secret that it "+
			"stands for; give the real value, or leave the field out if the API then keeps it", place)
	}
	if p.holdsMarker = redact.MarkerIn(body); p.holdsMarker && s.Reader(p.Operation) == nil {
		return s.refuseMarker(p, errNoReader)
	}
	return nil
}

// keepSecrets reads the record of a write that has secrets to keep, and readies the body that is sent.
func (s *Session) keepSecrets(ctx context.Context, p *Prepared) error {
	if err := s.askIfPatchReachesSecret(ctx, p); err != nil {
		return err
	}
	mayErase := p.Operation.API.DropsRemoved && p.changesRecord() && s.Reader(p.Operation) != nil
	pairings, ofBatch := p.pairings(ctx)
	s.askIfMoved(ctx, p, ofBatch, nil)
	if !p.holdsMarker && !mayErase && pairings == nil {
		return nil
	}
	stored, status, err := s.readStored(ctx, p)
	isOutOfSight := slices.Contains([]int{http.StatusNotFound, http.StatusForbidden, http.StatusMethodNotAllowed}, status)
	switch {
	case err == nil:
	case stopsEveryCall(err):
		return err
	case p.holdsMarker:
		return s.refuseMarker(p, err)
	case status == http.StatusNotFound:
		return nil
	case isOutOfSight || !mayErase: // so nothing was dropped from it
		s.askIfMoved(ctx, p, pairings, nil)
		return nil
	default:
		return refuse(HoldsMarker, "nothing was sent, since it might erase a secret: %w", err)
	}
	s.askIfMoved(ctx, p, pairings, stored)
	write := s.writeOver(p, stored)
	if mayErase {
		if place := stored.redactor.Erased(ctx, write); place != "" {
			return refuse(HoldsMarker, "invalid arguments: the record has a secret at %s, which was left out of what you "+
				"read, and which this write would erase. Give %q there to keep it", place, redact.Marker)
		}
	}
	if !p.holdsMarker {
		return nil
	}
	return s.restore(ctx, p, stored.redactor, write)
}

func (s *Session) writeOver(p *Prepared, stored *storedRecord) redact.Write {
	body, _ := p.Body()
	reader, fields := s.Reader(p.Operation), p.tool.BodyFields()
	return redact.Write{
		Body: body, Stored: stored.answer, Route: reader.Operation.Path,
		Merges: p.Operation.Operation.Method != http.MethodPut,
		Fields: fields, Elsewhere: change.PlacesOfSecrets(fields, reader.Sample()),
	}
}

func (s *Session) restore(ctx context.Context, p *Prepared, redactor *redact.Redactor, write redact.Write) error {
	restored, err := redactor.Restore(ctx, write)
	if err != nil {
		return s.refuseMarker(p, err)
	}
	p.redactor = restored.Hiding(p.redactor)
	values, body := *p.values, *p.values.Body
	body.Value, values.Body = restored.Body, &body
	if p.withSecrets, err = p.uploads.Build(ctx, &values, p.base); err != nil {
		return s.refuseMarker(p, errors.New("the stored value does not fit this request")) // err may quote it
	}
	if restored.NewAddress != "" {
		p.askForNewAddress(restored.NewAddress)
	}
	return nil
}

// readStored reads a write's record as its person, like any other call. The status is 0 if the API gave none.
func (s *Session) readStored(ctx context.Context, p *Prepared) (*storedRecord, int, error) {
	stored, reader := &storedRecord{}, s.Reader(p.Operation)
	if reader == nil {
		return nil, 0, errNoReader
	}
	keeping := func(ctx context.Context, read *Prepared) (Verdict, error) {
		read.stored = stored
		return OnlyReads(ctx, read)
	}
	outcome, err := s.Run(ctx, reader, s.ArgumentsFor(p, reader), keeping)
	switch {
	case stopsEveryCall(err):
		return nil, 0, err
	case err != nil:
		return nil, 0, fmt.Errorf("the record could not be read by %s: %w", reader.Name, err)
	case !outcome.OK() || outcome.Options.Unfinished || stored.redactor == nil:
		status := outcome.Reply.Status
		return nil, status, fmt.Errorf("the record could not be read by %s (HTTP %d)", reader.Name, status)
	default:
		return stored, outcome.Reply.Status, nil
	}
}

// stopsEveryCall knows a refusal of the read that the write would meet too, and that says how to go on.
func stopsEveryCall(err error) bool {
	refusal, isOurs := errors.AsType[*Error](err)
	return isOurs && (refusal.Kind == RateLimited || refusal.Wait != nil)
}

// noteStored keeps a copy of the answer to a read by readStored.
func (p *Prepared) noteStored(answer redact.Answer, redactor *redact.Redactor) {
	if p.stored != nil {
		answer.Body = slices.Clone(answer.Body) // its buffer is lent
		*p.stored = storedRecord{answer, redactor}
	}
}

// outgoing returns the request to send.
func (p *Prepared) outgoing(ctx context.Context) *http.Request {
	req := p.Request.Clone(ctx)
	if whole := p.withSecrets; whole != nil {
		req.Body, req.GetBody, req.ContentLength = whole.Body, whole.GetBody, whole.ContentLength
		req.Header.Set("Content-Type", whole.Header.Get("Content-Type")) // it has a multipart's boundary
	}
	return req
}

// changesRecord tells a write with a body for one record from one that adds to a collection.
func (p *Prepared) changesRecord() bool {
	op := p.Operation
	isOfRecord := op.Entry.Reads != "" || strings.HasSuffix(strings.TrimSuffix(op.Operation.Path, "/"), "}")
	isEdit := replacesFields(op) || op.Operation.Method == http.MethodPost && isOfRecord
	return p.values.Body != nil && !op.ReadOnly && isEdit
}

func replacesFields(op *api.Operation) bool {
	return op.Operation.Method == http.MethodPut || op.Operation.Method == http.MethodPatch
}

// dropsRemoved reports whether a reply leaves its removed fields out. They keep their markers if a write could take
// them back unchecked, for want of a read of its record.
func (s *Session) dropsRemoved(op *api.Operation) bool {
	return op.API.DropsRemoved && s.findOperation(func(write *api.Operation) bool {
		isRelated := write.API == op.API && strings.HasPrefix(write.Operation.Path, op.Operation.Path)
		return isRelated && replacesFields(write) && s.Reader(write) == nil
	}) == nil
}

func (s *Session) refuseMarker(p *Prepared, reason error) error {
	body, _ := p.Body()
	refusal := p.tool.RefuseMarker(body, reason)
	if partial := s.partialUpdate(p); partial != nil {
		return refuse(HoldsMarker, "invalid arguments: %w. To change only some fields, call %s", refusal, partial.Name)
	}
	return refuse(HoldsMarker, "invalid arguments: %w", refusal)
}

// partialUpdate returns the caller's PATCH of the same path, if that takes every field which the write may change.
func (s *Session) partialUpdate(p *Prepared) *api.Operation {
	patch := s.Grant.At(p.Operation, http.MethodPatch, p.Operation.Operation.Path)
	if patch == nil || patch.Operation == p.Operation.Operation {
		return nil
	}
	t, err := s.Grant.Tool(patch)
	if err != nil {
		return nil
	}
	body, _ := p.Body()
	isLacking := func(field jsontree.Member) bool {
		isChange := field.Value.Text() != redact.Marker && p.tool.TakesField(field.Name)
		return isChange && !t.TakesField(field.Name)
	}
	if body.Kind() != jsontree.Object || slices.ContainsFunc(body.Members(), isLacking) {
		return nil
	}
	return patch
}
