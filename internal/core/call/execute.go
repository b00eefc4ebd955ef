package call

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"specgate/internal/base/memory"
	"specgate/internal/reply/redact"
	"specgate/internal/reply/result"
	"specgate/internal/trust/upstream"
)

// streamGrace is the time for cleaning a stream that was read until the call's own time ran out.
const streamGrace = 400 * time.Millisecond

// execute sends a prepared request, and cleans the reply. Its error is an *Error.
func (s *Session) execute(ctx context.Context, prepared *Prepared) (*Outcome, error) {
	if earlier := s.kept.find(prepared.cursor); earlier != nil && !prepared.predatesAccount(earlier) {
		reply, options := &redact.Reply{Status: earlier.status, Kind: earlier.kind}, result.Options{Cursor: prepared.cursor}
		return &Outcome{Reply: reply, Options: options, kept: s.kept, earlier: earlier}, nil
	}
	outcome, err := s.fetch(ctx, prepared)
	// A page may only show how to ask instead, as where the API counts from 1. A walk learns each such thing once.
	for err == nil && outcome.Options.Page.Discard && outcome.Options.Page.Next != nil {
		if err := s.buildRequest(ctx, prepared, *outcome.Options.Page.Next); err != nil {
			return nil, err
		}
		outcome, err = s.fetch(ctx, prepared)
	}
	return outcome, err
}

func (s *Session) fetch(ctx context.Context, prepared *Prepared) (*Outcome, error) {
	op, req := prepared.Operation, prepared.outgoing(ctx)
	s.Trace.addTo(req.Header)
	reply, err := prepared.Client.Do(req, upstream.Terms{
		Operation: op.Operation, Repeatable: prepared.isRepeatable(), StopsAt: prepared.finalRedirects(), Budget: s.replies,
		MayFollow: s.redirectGuard(prepared), Divert: s.divert(ctx, prepared),
	})
	defer reply.Lease.Release()
	redactor := prepared.redactor.With(reply.Sent...)
	if err != nil {
		failure := &Error{Kind: Unanswered, Status: reply.Status, message: redactor.Prose(err.Error())}
		failure.Unsure, failure.IsCutOff = reply.Unsure && !op.ReadOnly, ctx.Err() != nil
		if errors.Is(err, memory.ErrBusy) {
			failure.Kind = Busy
		}
		return nil, failure
	}

	options := result.Options{
		Format: s.format(ctx, op),
		Cursor: prepared.cursor, ReadOnly: op.ReadOnly, Empty: op.Entry.Empty,
		Fields: prepared.values.Fields, Arguments: prepared.arguments, LeftOut: prepared.values.LeftOut,
		Unsure: reply.Unsure, Unfinished: reply.Unfinished,
		Redirected: prepared.endsInRedirect(reply), Personal: prepared.isPersonal(), Remedy: misrouting(op),
		Headers: usefulHeaders(op.Replies().Headers, reply.Header, redactor),
	}
	if reply.Unfinished {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), streamGrace)
		defer cancel()
	}
	answer := redact.Answer{
		Status: reply.Status, Header: reply.Header, Body: reply.Body, Marks: prepared.marks, KeepLocation: options.Redirected,
	}
	prepared.noteStored(answer, redactor)
	outcome := &Outcome{Options: options, kept: s.kept, Reply: redactor.Clean(ctx, answer)}
	prepared.noteDownload(reply, outcome.Reply)
	outcome.ETag = reply.Header.Get("ETag")
	outcome.Options.Page, err = prepared.readPage(outcome, reply, redactor)
	if err := prepared.sift(outcome, err); err != nil {
		return nil, err
	}
	return outcome, nil
}

func (p *Prepared) isRepeatable() bool { return p.Operation.ReadOnly && p.fetches() }

func (p *Prepared) fetches() bool { return isFetch(p.Operation.Operation.Method) }

func isFetch(method string) bool { return method == http.MethodGet || method == http.MethodHead }

// isPersonal reports whether the API gets the person's own credential, which the operator cannot mend.
func (p *Prepared) isPersonal() bool {
	identity, person := p.Operation.API.Identity, p.Client.Principal
	return person.Brought[identity.Header].IsSet() || identity.Grant != nil && person.Token.IsSet()
}

// finalRedirects returns the declared redirects that are an operation's whole answer, even within the API's origin.
// Where it also declares a body, such a redirect is the way to that body.
func (p *Prepared) finalRedirects() []int {
	replies := p.Operation.Replies()
	if replies.Accept != "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(replies.Redirects), func(status int) bool { return !pointsToAnswer(status) })
}

// pointsToAnswer tells the redirects that follow an action from those that say it was not taken (RFC 9110, 15.4).
func pointsToAnswer(status int) bool {
	return status == http.StatusFound || status == http.StatusSeeOther
}

// endsInRedirect reports whether the reply is a redirect that the spec declares, and so a success.
func (p *Prepared) endsInRedirect(reply *upstream.Response) bool {
	isDeclared := slices.Contains(p.Operation.Replies().Redirects, reply.Status)
	return isDeclared && reply.Header.Get("Location") != "" && (p.fetches() || pointsToAnswer(reply.Status))
}
