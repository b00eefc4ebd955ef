package surface

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/api"
	"specgate/internal/core/call"
	"specgate/internal/openapi/tool"
	"specgate/internal/reply/result"
	"specgate/internal/trust/access"
)

// Request is a call of one tool.
type Request struct {
	Name      string
	Arguments []byte
	Principal *access.Principal
	Trace     call.Trace
	// Origin is the URL that the request came to, or nil over stdio.
	Origin *url.URL

	// ByOperator marks a call from the command line, which asks nobody.
	ByOperator bool
	// CanAsk says that the client can put a Question to its person, and CanOpen that it can show them a link.
	CanAsk, CanOpen bool
	// State and Action are what it brings back from one. Action is accept, decline or cancel.
	State, Action string
}

// Answer is a result, or else a question.
type Answer struct {
	result.Result
	Question *Question
	// cause is the error of a failure, or nil.
	cause error
}

func failure(err error) Answer { return Answer{Result: result.Failure(err.Error()), cause: err} }

// Session returns the calls of one request.
func (v *View) Session(req Request) *call.Session {
	return &call.Session{
		Runner: v.surface.runner, Grant: v.Grant, Principal: req.Principal, Trace: req.Trace,
		Link: func(path string) (string, error) { return v.link(req, path) },
	}
}

// invocation is a Request with its arguments parsed.
type invocation struct {
	Request
	arguments *jsontree.Value
	began     time.Time
}

// Call calls one of specgate's own tools, or an operation of the view whatever the mode.
func (v *View) Call(ctx context.Context, req Request) Answer {
	found, err := v.find(req.Name)
	if err != nil {
		v.LogUnknown(ctx, req)
		return failure(err)
	}
	arguments, err := tool.ParseArguments(req.Arguments)
	if err != nil {
		entry := call.Entry{Tool: req.Name, Began: time.Now(), Kind: call.BadArguments}
		if op := v.Lookup(req.Name); op != nil {
			entry.API, entry.Audited = op.API.Name, v.surface.runner.Audits(op.ReadOnly)
		}
		v.Session(req).Log(ctx, entry)
		return failure(call.InvalidArguments(err))
	}
	return v.servePatiently(ctx, found, invocation{req, v.withoutAdded(arguments, v.Lookup(req.Name)), time.Now()})
}

// LogUnknown logs a call by a name that leads nowhere. The name is the client's text, and so is left out.
func (v *View) LogUnknown(ctx context.Context, req Request) {
	kind := call.NotFound
	if v.Awaits(req.Name) != nil {
		kind = call.NotLoaded
	}
	if op := v.Directory.Operation(req.Name); v.HiddenBy(op) != nil {
		v.Session(req).LogHidden(ctx, op)
		return
	}
	v.Session(req).Log(ctx, call.Entry{Tool: "(unknown)", Began: time.Now(), Kind: kind})
}

func (v *View) callOperation(ctx context.Context, in invocation, op *api.Operation) Answer {
	asker, arguments := v.asker(in.Request, in.arguments)
	outcome, id, err := v.surface.plans.Call(ctx, v.Session(in.Request), op, arguments, asker, v.surface.settings.Undo)
	if err != nil {
		return failure(err)
	}
	if id == "" || !outcome.IsMade() || !v.hasUndo() {
		return Answer{Result: outcome.Result()}
	}
	note := fmt.Sprintf("\nNote: This write is kept for %s, as plan: %q", v.freeName(UndoTool), id)
	outcome.Options.MaxCharacters -= len(note)
	answer := Answer{Result: outcome.Result()}
	answer.Text += note
	return answer
}

// conclude logs and answers a call of one of specgate's own tools that made no one request.
func (v *View) conclude(ctx context.Context, in invocation, answer string, err error) Answer {
	entry := call.Entry{Tool: in.Name, Began: in.began, OK: err == nil}
	if errors.Is(err, api.ErrNotLoaded) {
		entry.Kind = call.NotLoaded
	} else if err != nil {
		entry.Kind = cmp.Or(call.KindOf(err), call.BadArguments)
	}
	v.Session(in.Request).Log(ctx, entry)
	if err != nil {
		return Answer{Result: result.Failure(v.Directory.Redactor.Prose(err.Error()))}
	}
	return Answer{Result: result.Result{Text: answer}}
}
