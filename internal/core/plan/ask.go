package plan

// An answer counts only for the question that stands: the same plan, way and token, before it lapses. Whenever a plan
// comes to need more than its people were told, their approvals are void.

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"specgate/internal/base/store"
	"specgate/internal/core/call"
)

const (
	pageWaits     = time.Hour
	questionWaits = 5 * time.Minute
	// These are about what a person can be asked to read in a client, of one call and of many.
	maxQuestion     = 4000
	maxLongQuestion = 12_000
)

func (p *Plan) isAnsweredBy(asker Asker) bool {
	id, token, by := asker.answered()
	return id == p.ID && token != "" && token == p.Asking.Token && by == p.Asking.Way
}

// covers reports whether the people who decide on the plan were told of a need.
func (p *Plan) covers(need call.Need) bool {
	whole := p.clone().Need
	whole.Add(need)
	isNoMore := len(whole.Reasons) == len(p.Need.Reasons) && len(whole.Approvers) == len(p.Need.Approvers)
	return isNoMore && whole.IsSet() == p.Need.IsSet()
}

// askMore voids the approvals, which were given without knowing of this need.
func (p *Plan) askMore(need call.Need) error {
	p.Need.Add(need)
	p.Answers.Approvals, p.Asking = nil, asking{}
	return nil
}

func unfitting() error {
	return wholeResult("The confirmation has expired, or is not for this person, tool and arguments. " +
		"Call again to ask anew. Nothing was sent.")
}

// consent takes in the request's answer, if it has one. It returns no error once the plan may be sent.
func (d *Desk) consent(
	ctx context.Context, s *call.Session, h *held, writes []Write, asker Asker,
) (call.Verdict, error) {
	if asker.Action != "" && h.Status() == Waiting && !h.isAnsweredBy(asker) {
		return call.Verdict{Consent: call.Invalid}, unfitting()
	}
	if h.isAnsweredBy(asker) && h.Status() == Waiting {
		if consent, err := h.takeAnswer(ctx, s, asker.Action); err != nil {
			return call.Verdict{Plan: h.ID, Consent: consent}, err
		}
	}
	switch status := h.Status(); {
	case status == Declined:
		return call.Verdict{Plan: h.ID, Consent: call.Declined}, h.declined()
	case h.IsOneCall() && (status == Finished || status == Sending):
		return call.Verdict{Plan: h.ID, Consent: call.Spent}, h.spent(ctx)
	case h.IsApproved() && status != Expired:
		return h.verdict(), nil
	case status == Waiting && h.Asking.Way == onPage:
		return call.Verdict{Plan: h.ID, Consent: call.Asked}, h.waiting(true)
	case h.IsOneCall(): // a call is asked about anew as a new plan, which shows its record as it is by then
		return call.Verdict{Plan: h.ID, Consent: call.Invalid}, unfitting()
	}
	question, consent, err := h.pose(ctx, s, writes, asker)
	if err == nil {
		err = d.announce(ctx, h, question)
	}
	return call.Verdict{Plan: h.ID, Consent: consent}, err
}

func (h *held) takeAnswer(ctx context.Context, s *call.Session, action string) (call.Consent, error) {
	err := h.save(ctx, func(p *Plan) error {
		switch {
		case p.Status() != Waiting:
			return ErrDecided
		case action == "accept" || action == "":
			p.approve(call.Approval{Subject: s.Principal.Subject, Caller: s.Principal.Caller.Name})
		case action == "decline":
			p.decline(s.Principal.Subject)
		default:
			p.Asking.Until = time.Now()
		}
		return nil
	})
	switch {
	case errors.Is(err, ErrDecided):
		return "", nil
	case err == nil && h.Status() == Expired:
		return call.Cancelled,
			wholeResult("The person cancelled the confirmation, so the call was not made. Nothing was sent.")
	}
	return call.Unavailable, err
}

// pose chooses how the person is asked, and keeps that. It returns the question, or nil for the page.
func (h *held) pose(
	ctx context.Context, s *call.Session, writes []Write, asker Asker,
) (*Question, call.Consent, error) {
	message, limit := questionOf(h.Plan, writes), maxLongQuestion
	if h.Origin == FromCall {
		limit = maxQuestion
	}
	isOwn := len(h.Need.Approvers) == 0
	next, consent := asking{Way: onPage, Until: time.Now().Add(pageWaits)}, call.Asked
	switch {
	case isOwn && asker.CanAsk && len(message) <= limit:
		next = asking{byQuestion, time.Now().Add(questionWaits), rand.Text()}
	case isOwn && !asker.CanAsk && len(message) <= min(limit, asker.PreviewRoom):
		next, consent = asking{byPreview, time.Now().Add(questionWaits), rand.Text()}, call.Previewed
	default:
		if err := h.checkPage(s, asker, isOwn); err != nil {
			return nil, call.Unavailable, err
		}
	}
	var err error
	if h.version == "" && writes != nil {
		h.Writes, err = keepPart(ctx, h, writes)
	}
	if err == nil {
		err = h.save(ctx, func(p *Plan) error {
			p.Asking = next
			return nil
		})
	}
	if err != nil {
		return nil, call.Unavailable, fmt.Errorf("nothing was sent, since its approval cannot be kept: %w", err)
	}
	if next.Way == onPage {
		return nil, consent, nil
	}
	return &Question{Message: message, State: h.ID + "-" + next.Token, IsPreview: next.Way == byPreview}, consent, nil
}

func (h *held) checkPage(s *call.Session, asker Asker, isOwn bool) error {
	const cannotAsk = "%s needs a person's confirmation, and this client cannot ask for one: that takes elicitation " +
		"and, over HTTP, MCP 2026-07-28. %s Tell the user. Nothing was sent."
	isTooLong := asker.CanAsk || asker.PreviewRoom > 0
	if !h.store.IsSet() {
		return fmt.Errorf("%s needs a person's confirmation, so nothing was sent: %w", h.Tool, store.ErrNoStore)
	}
	if isOwn && !isTooLong && !asker.UsesPage {
		return wholeResult(cannotAsk, h.Tool, "The operator can set SPECGATE_CONFIRM_FALLBACK=page.")
	}
	_, err := s.Link(h.Path())
	switch {
	case err == nil || !isOwn: // an approver's page is their own
		return nil
	case isTooLong:
		return wholeResult("%s needs a person's confirmation, and is too long to be shown whole in this client. "+
			"There is no page for it: %v. Nothing was sent.", h.Tool, err)
	}
	return wholeResult(cannotAsk, h.Tool, "There is no page for it: "+err.Error()+".")
}

// wholeResult returns an error of whole sentences, since it is all that the model reads.
func wholeResult(format string, args ...any) error { return fmt.Errorf(format, args...) }

// announce returns the error that puts a new question, after telling the approvers of it.
func (d *Desk) announce(ctx context.Context, h *held, question *Question) error {
	if question != nil {
		return question
	}
	return cmp.Or(d.tellApprovers(ctx, h), h.waiting(false))
}

func (h *held) waiting(isRepeat bool) error {
	what := h.Tool
	if !h.IsOneCall() {
		what = "The plan"
	}
	approvers := h.Approvers()
	parts := []string{
		what + " needs the person's confirmation, so nothing was sent. They can approve it on their page.",
	}
	if approvers != nil {
		parts[0] = fmt.Sprintf("%s needs the approval of %s, so nothing was sent.",
			what, strings.Join(approvers, " and of "))
	}
	if !h.IsOneCall() && h.Progress.hasBegun() {
		parts[0] = strings.Replace(parts[0], "nothing was", "nothing more was", 1)
	}
	parts = slices.Concat(parts, h.Need.Reasons[:min(len(h.Need.Reasons), 3)], h.lastSent())
	watched := *h
	return call.Waiting(strings.Join(parts, " "), call.Wait{
		Path: h.Path(), IsRepeat: isRepeat, IsOthers: approvers != nil,
		IsOver: func(ctx context.Context) bool { return watched.reload(ctx) == nil && watched.Status() != Waiting },
	})
}

func (p *Plan) lastSent() []string {
	if p.LastSent.IsZero() {
		return nil
	}
	return []string{"The same call was last sent at " + clock(p.LastSent) + "."}
}

func clock(t time.Time) string { return t.UTC().Format("2006-01-02 15:04:05 UTC") }
