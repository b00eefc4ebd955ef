package call

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"unicode"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/status"
	"specgate/internal/base/text"
	"specgate/internal/reply/paging"
	"specgate/internal/reply/redact"
	"specgate/internal/trust/rule"
)

// A record outside a fence reads as one that does not exist, and a list tells nothing of the rows left out, not even
// their number. A write that was sent is never told as refused: only its reply is withheld.

const chooseItToo = "Only records that show that field can be checked, so choose it too."

// errMissing is the cause of a "not found" that the API itself gave.
var errMissing = errors.New("the record does not exist")

// notFound is the one answer for a record that is outside, hidden or missing, so that none can be told from another.
func notFound(sieve *rule.Sieve, isMissing bool) *Error {
	failure := &Error{Kind: BreaksRule, Status: http.StatusNotFound, rules: rule.Set{sieve.Rule()}}
	failure.message = fmt.Sprintf("%s: the record was not found among those where %s",
		status.Text(failure.Status), sieve)
	if isMissing {
		failure.cause = errMissing
	}
	return failure
}

// readFenced reads the records that a call is on or below, and refuses it unless they are inside.
func (s *Session) readFenced(ctx context.Context, p *Prepared) error {
	for _, sieve := range p.ruling.sieves {
		if sieve.Reader() == nil {
			continue
		}
		err := s.readInside(ctx, p, sieve)
		if err != nil && (!errors.Is(err, errMissing) || !sieve.MayCreate()) {
			return err
		}
	}
	return nil
}

// readInside makes a read of specgate's own. Nobody sees its reply, so no limit or gate of the reader's applies.
func (s *Session) readInside(ctx context.Context, p *Prepared, sieve *rule.Sieve) error {
	reader := s.Grant.Directory.Operation(sieve.Reader().Name)
	read := &Prepared{Operation: reader, tool: sieve.Reader(), Client: p.Client, redactor: reader.Redactor(s.Principal)}
	var err error
	if read.base, err = reader.BaseURL(); err != nil {
		return refuse(FaultySpec, "%w", err)
	}
	if read.values, err = read.tool.Check(ctx, s.ArgumentsFor(p, reader)); err != nil {
		return breaks(rule.Breach{Rule: sieve.Rule(), Why: "its record cannot be read first: " + err.Error()})
	}
	read.arguments = read.values.Arguments
	read.ruling = ruling{sieves: []*rule.Sieve{sieve.ForReader()}, isOwnRead: true}
	if err := s.buildRequest(ctx, read, paging.Step{}); err != nil {
		return err
	}
	if err := s.readyAccount(ctx, p); err != nil {
		return err
	}
	outcome, err := s.fetch(ctx, read)
	outcome, err = s.judgeAccount(ctx, p, outcome, err)
	switch {
	case KindOf(err).IsRefusal():
		return err
	case err == nil && outcome.OK():
		return nil
	case err == nil:
		err = fmt.Errorf("the API answered %s", status.Text(outcome.Reply.Status))
	}
	refusal := breaks(rule.Breach{Rule: sieve.Rule(), Why: "its record must be read first, and " + err.Error()})
	refusal.isPassing = outcome == nil || outcome.Reply.Status == http.StatusTooManyRequests
	return refusal
}

// sift takes what is outside the fences out of a reply. Paging has read the whole page by now, so a walk goes on
// past the rows that are left out. Stuck is paging's error, or nil.
func (p *Prepared) sift(outcome *Outcome, stuck error) error {
	if stuck != nil && p.ruling.sieves != nil {
		return incomplete(outcome.Reply.Status, withoutNumbers(stuck.Error()))
	}
	if stuck != nil {
		return stuck
	}
	if p.ruling.blocked != nil {
		return p.stopAtRedirect(outcome)
	}
	for _, sieve := range p.ruling.sieves {
		var err error
		switch {
		case sieve.IsIdle():
		case outcome.Options.Page.Discard:
			outcome.Reply.Kind, outcome.Reply.Body, outcome.Options.Page.List = redact.Empty, nil, paging.List{}
			hideCounts(outcome)
		case !outcome.OK():
			err = siftFailure(sieve, outcome.Reply)
		case outcome.Reply.Kind == redact.JSON && !outcome.Options.Redirected:
			err = p.siftJSON(sieve, outcome)
		case sieve.IsOnRecord():
			err = notFound(sieve, false)
		case sieve.RestsOnReply() && outcome.Reply.Kind == redact.Empty && !outcome.Options.Redirected:
			hideCounts(outcome)
		case sieve.RestsOnReply():
			withhold(outcome, "it is no JSON, so nothing shows that "+sieve.String())
		}
		if err != nil && !p.Operation.ReadOnly {
			withhold(outcome, "it is not a record where "+sieve.String())
		} else if err != nil {
			return p.withFieldsHint(err)
		}
	}
	return nil
}

// siftFailure keeps of a failed read of a record only its status, since the record may be outside.
func siftFailure(sieve *rule.Sieve, reply *redact.Reply) error {
	isMissing := reply.Status == http.StatusNotFound || reply.Status == http.StatusGone
	showsItExists := reply.Status == http.StatusForbidden || reply.Status < http.StatusBadRequest
	switch {
	case sieve.IsOnRecord() && (isMissing || showsItExists):
		return notFound(sieve, isMissing)
	case sieve.IsOnRecord():
		reply.Kind, reply.Body, reply.Location = redact.Empty, nil, ""
	case reply.Kind == redact.JSON:
		if reply.Body = sieve.Sweep(reply.Body).Body; reply.Body == nil {
			reply.Kind = redact.Empty
		}
	}
	return nil
}

func (p *Prepared) siftJSON(sieve *rule.Sieve, outcome *Outcome) error {
	reply, page := outcome.Reply, &outcome.Options.Page
	// A row that came before is known by its bytes, which the fence may change.
	if rows := page.WithoutRepeats(page.List.In(reply.Body)); len(rows) < page.List.End-page.List.Start {
		reply.Body = slices.Concat(reply.Body[:page.List.Start], rows, reply.Body[page.List.End:])
		page.List = rule.Relocate(page.List, reply.Body)
	}
	sifted := sieve.Sift(reply.Body, page.List)
	if sifted.Body == nil || p.ruling.isOwnRead && sifted.IsList {
		return notFound(sieve, false)
	}
	reply.Body, page.List = sifted.Body, rule.Relocate(page.List, sifted.Body)
	if sifted.IsList {
		hideCounts(outcome)
		// It is said whether or not any was, or else a search would tell what is outside.
		page.Doubts = append(page.Doubts, fmt.Sprintf("Only rows where %s are shown; any others, and the API's "+
			"counts, are left out.", sieve))
		if p.mayCutRows() {
			page.Doubts = append(page.Doubts, chooseItToo)
		}
	} else if sifted.IsChanged {
		page.Doubts = append(page.Doubts, fmt.Sprintf("Only parts where %s are shown; others are left out.", sieve))
	}
	return nil
}

// mayCutRows goes by the arguments, since to go by the rows would tell whether any lie outside.
func (p *Prepared) mayCutRows() bool {
	return p.Arguments().Contains(func(name string, _ *jsontree.Value) bool { return choosesFields(name) })
}

func (p *Prepared) withFieldsHint(err error) error {
	if failure, isOurs := errors.AsType[*Error](err); isOurs && p.mayCutRows() {
		failure.message += ". " + chooseItToo
	}
	return err
}

func withhold(outcome *Outcome, why string) {
	outcome.Reply.Kind, outcome.Reply.Body, outcome.Reply.Location = redact.Withheld, []byte(why), ""
	outcome.Options.Page, outcome.Options.Headers, outcome.Options.Redirected = paging.Page{}, nil, false
}

// hideCounts takes out of the notes what counts the whole list.
func hideCounts(outcome *Outcome) {
	outcome.Options.Headers = slices.DeleteFunc(outcome.Options.Headers, func(line string) bool {
		name, _, _ := strings.Cut(line, ":")
		return !rule.TellsNoCount(name)
	})
	page := &outcome.Options.Page
	page.Obstacle, page.Loss = withoutNumbers(page.Obstacle), withoutNumbers(page.Loss)
	for i, doubt := range page.Doubts {
		if !strings.HasPrefix(doubt, "Only ") { // another fence's
			page.Doubts[i] = withoutNumbers(doubt)
		}
	}
}

func withoutNumbers(sentence string) string {
	words := strings.Fields(sentence)
	for i, word := range words {
		if start := strings.IndexFunc(word, unicode.IsDigit); start >= 0 {
			words[i] = word[:start] + "…" + word[strings.LastIndexFunc(word, unicode.IsDigit)+1:]
		}
	}
	return text.Line(strings.Join(words, " "))
}

// progress says how far a walk has come, without counting what is outside a fence.
func (w *walker) progress(step paging.Step) string {
	if rules := w.Grant.Rules(w.op); rules != nil && rules.IsFenced() {
		return "some pages"
	}
	return step.Progress()
}
