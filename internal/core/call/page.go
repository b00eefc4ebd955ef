package call

import (
	"context"
	"net/http"
	"sync"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/request"
	"specgate/internal/openapi/tool"
	"specgate/internal/reply/paging"
	"specgate/internal/reply/redact"
	"specgate/internal/reply/result"
	"specgate/internal/trust/upstream"
)

// openCursor returns where a call's _cursor points. It fits only the person, tool and arguments that it came from.
func (s *Session) openCursor(prepared *Prepared) (cursor result.Cursor, err error) {
	op, caller := prepared.Operation, s.Grant.Caller
	if !op.ReadOnly || !prepared.tool.Takes(tool.CursorArgument) {
		return result.Cursor{}, nil
	}
	// Most calls neither take a cursor nor give one.
	signer := sync.OnceValue(func() result.Signer {
		pins := jsontree.NewObject(caller.Pins...).String()
		scope := []string{s.Principal.ID(), pins, op.Name, prepared.arguments.Canonical()}
		return result.Signer{Key: op.CursorKey(caller), Scope: scope}
	})
	cursor.Sign = func(p result.Position) string { return signer().Sign(p) }
	if prepared.values.Cursor != "" {
		cursor.From, err = signer().Open(prepared.values.Cursor)
	}
	return cursor, err
}

// turnTo sets the values to those of the page at a step. The tool adds its pins to each page anew.
func (p *Prepared) turnTo(ctx context.Context, step paging.Step) error {
	p.cursor.From.Step = step
	if step.IsFirst() {
		return nil
	}
	values, err := p.tool.Continue(ctx, p.tool.Paging().Arguments(p.arguments, step))
	if err != nil {
		return refuse(Incomplete, "the API's next page cannot be asked for: %w", err)
	}
	values.NextQuery, values.LinkAlone = step.Link()
	p.values = values
	return nil
}

// readPage returns what a reply says of its list and of the next page. It fails if the walk makes no progress.
func (p *Prepared) readPage(outcome *Outcome, sent *upstream.Response, redactor *redact.Redactor) (paging.Page, error) {
	step, clean := p.cursor.From.Step, outcome.Reply
	if !outcome.OK() {
		return p.readRefusal(clean.Status), nil
	}
	mayBeLinked := func(name, value string) bool { return !p.values.IsGuarded(name) && !redactor.HoldsCredential(value) }
	reply := paging.Fetched{
		URL: p.Request.URL, Status: clean.Status, Header: sent.Header,
		Filter: func(query string) string { return request.FilterQuery(query, mayBeLinked) },
	}
	if clean.Kind == redact.JSON {
		reply.Body = clean.Body
	} else if clean.Kind != redact.Empty {
		reply.Text = clean.Body
	}
	if clean.Kind == redact.JSON && clean.Removed > 0 {
		reply.Raw = sent.Body
	}
	page, err := p.tool.Paging().Read(step, p.arguments, reply)
	if err != nil {
		return page, incomplete(clean.Status, err.Error()+". "+howToPage(p.tool.Paging()))
	}
	return page, nil
}

// readRefusal returns the zero Page, unless a refusal only marks the end or shows how else to ask.
func (p *Prepared) readRefusal(status int) paging.Page {
	step := p.cursor.From.Step
	alone := step.WithLinkAlone()
	if alone != nil && (status == http.StatusBadRequest || status == http.StatusUnprocessableEntity) && p.addsToLink() {
		return paging.Page{More: paging.Surely, Next: alone, Discard: true}
	}
	return p.tool.Paging().Refused(step, status)
}

// addsToLink reports whether the request has filters of the call's that its link lacks.
func (p *Prepared) addsToLink() bool {
	alone := *p.values
	alone.LinkAlone = true
	bare, err := alone.Build(p.Request.Context(), p.base)
	return err == nil && bare.URL.RawQuery != p.Request.URL.RawQuery
}

func incomplete(status int, message string) *Error {
	return &Error{Kind: Incomplete, Status: status, message: message}
}
