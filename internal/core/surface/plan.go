package surface

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/store"
	"specgate/internal/base/text"
	"specgate/internal/config"
	"specgate/internal/core/call"
	"specgate/internal/core/plan"
	"specgate/internal/core/script"
	"specgate/internal/reply/redact"
	"specgate/internal/reply/result"
)

// The tools of plans, unless an operation has the name.
const (
	PlanTool  = "plan_changes"
	ApplyTool = "apply_plan"
	UndoTool  = "undo_plan"
)

func (v *View) hasPlans() bool { return v.scripts(true) == config.WriteScripts }

func (v *View) hasUndo() bool { return v.hasPlans() || v.surface.settings.Undo && !v.Caller.ReadOnly }

func (v *View) planTools() (offers []*offer) {
	const code = `{"type":"object","properties":{"code":{"type":"string"}},"required":["code"]}`
	const id = `{"type":"object","properties":{"plan":{"type":"string"}},"required":["plan"]}`
	if v.hasPlans() {
		about := "As " + v.freeName(ScriptTool) + ", but writes (up to 2,000) are held, not sent, " +
			"and you get their diff. Best for bulk changes. " +
			"Fields of a held write's reply can only be passed to later writes."
		offers = append(offers, &offer{definition: v.defineOwn(PlanTool, about, code, readsAPI), serve: v.servePlan})
	}
	if !v.hasUndo() {
		return offers
	}
	apply := v.defineOwn(ApplyTool, "Send a plan's writes, each once. Repeat while `left` is above 0.", id, changesAPI)
	undo := v.defineOwn(UndoTool, "Make a plan that takes another back; then apply it.", id, staysHere)
	return append(offers,
		&offer{definition: v.offersConfirm(apply), serve: v.serveApply}, &offer{definition: undo, serve: v.serveUndo})
}

func (v *View) servePlan(ctx context.Context, in invocation) Answer {
	made, notes, err := v.Plan(ctx, in.Request, in.arguments)
	if err != nil {
		said := text.Clip(err.Error(), v.surface.settings.MaxResult)
		return Answer{Result: result.Result{Text: said, IsError: true}, cause: err}
	}
	return v.summary(ctx, made, notes)
}

// Plan runs a script whose writes are held. The notes are those of its report.
func (v *View) Plan(ctx context.Context, req Request, arguments *jsontree.Value) (*plan.Detail, []string, error) {
	entry := call.Entry{Tool: req.Name, Began: time.Now()}
	j := &job{View: v, request: req, session: v.Session(req)}
	j.builder = v.surface.plans.Build(j.session)
	made, notes, err := j.plan(ctx, arguments, &entry)
	entry.OK, entry.Audited = err == nil, j.session.Audits(false)
	if made != nil {
		j.verdict.Plan = made.ID
	}
	j.log(ctx, entry)
	return made, notes, err
}

func (j *job) plan(ctx context.Context, arguments *jsontree.Value, entry *call.Entry) (*plan.Detail, []string, error) {
	err := j.read(arguments, false)
	if err == nil && !j.session.Store.IsSet() {
		err = fmt.Errorf("no plan can be made: %w", store.ErrNoStore)
	}
	if err != nil {
		entry.Kind = call.BadArguments
		return nil, nil, errors.New(j.Directory.Redactor.Prose(err.Error()))
	}
	ctx, cancel := call.WithTimeout(ctx, j.surface.settings.Timeout)
	defer cancel()
	report := j.run(ctx, script.MaxRequests+plan.MaxWrites+1)
	if report.Err != nil {
		said, _ := report.Text(j.surface.settings.MaxResult / 2)
		return nil, nil, errors.New(said + "\nNote: No plan was made, and nothing was changed.")
	}
	made, err := j.builder.Finish(ctx)
	if err != nil {
		return nil, nil, fmt.Errorf("no plan was made, and nothing was changed: %w",
			redacted{err, j.Directory.Redactor})
	}
	return made, report.Remarks(), nil
}

// redacted is an error whose text has no secret.
type redacted struct {
	cause    error
	redactor *redact.Redactor
}

func (r redacted) Error() string { return text.Line(r.redactor.Prose(r.cause.Error())) }

func (r redacted) Unwrap() error { return r.cause }

// summary says what a new plan would change, and what to do next.
func (v *View) summary(ctx context.Context, made *plan.Detail, notes []string) Answer {
	const notesRoom = 350
	next := "Nothing was sent. Show this to the user; " + v.freeName(ApplyTool) + " sends it."
	switch status := made.Status(); {
	case made.Size == 0:
		next = "There is nothing to apply."
	case status != plan.Unasked && status != plan.Ready:
		next = fmt.Sprintf("This plan was made before, and is %s.", status)
	case !made.IsApproved():
		next = "Nothing was sent. " + v.freeName(ApplyTool) + " asks for approval, and then sends it."
	}
	room := v.surface.runner.Room(ctx)
	ending := strings.Join(append(plan.Within(notes, min(notesRoom, room/4)), next), "\n")
	return Answer{Result: result.Result{Text: made.Summary(ending, room)}}
}

func planID(arguments *jsontree.Value) (string, error) {
	if err := checkNames(arguments, "plan"); err != nil {
		return "", err
	}
	if arguments.Get("plan").Text() == "" {
		return "", errors.New("plan: missing, expected a plan's id")
	}
	return arguments.Get("plan").Text(), nil
}

func (v *View) serveUndo(ctx context.Context, in invocation) Answer {
	id, err := planID(in.arguments)
	var undo *plan.Detail
	if err == nil {
		undo, err = v.Undo(ctx, in.Request, id)
	}
	if err != nil {
		return v.conclude(ctx, in, "", err)
	}
	return v.conclude(ctx, in, v.summary(ctx, undo, nil).Text, nil)
}

// Undo makes the plan that takes another back.
func (v *View) Undo(ctx context.Context, req Request, id string) (*plan.Detail, error) {
	return v.surface.plans.Undo(ctx, v.Session(req), id)
}

func (v *View) serveApply(ctx context.Context, in invocation) Answer {
	asker, arguments := v.asker(in.Request, in.arguments)
	id, err := planID(arguments)
	var applied plan.Applied
	if err == nil {
		session := v.Session(in.Request)
		applied, err = v.surface.plans.Apply(call.WithDeadline(ctx, in.began.Add(plan.ApplyTime)), session, id, asker)
	}
	if applied.Plan == nil {
		return v.conclude(ctx, in, "", err)
	}
	entry := call.Entry{Tool: in.Name, Began: in.began, OK: err == nil && applied.Stop == "", Consent: applied.Consent}
	if err != nil && applied.Consent != "" && applied.Consent != call.Accepted {
		entry.Kind = call.Unconfirmed
	}
	entry.Audited = v.surface.runner.Audits(false)
	v.Session(in.Request).Log(ctx, entry, slog.String("plan", applied.ID))

	lines, room := []string{applied.Counts().String()}, v.surface.runner.Room(ctx)
	lines = append(lines, plan.Within(applied.Remarks, room/4)...)
	if err != nil {
		lines = append(lines, text.Clip(redacted{err, v.Directory.Redactor}.Error(), room/2))
	} else {
		lines = append(lines, text.Clip(applied.Stop, room/2)+v.afterApplying(applied))
	}
	return Answer{Result: result.Result{Text: strings.Join(lines, "\n"), IsError: !entry.OK}, cause: err}
}

func (v *View) afterApplying(applied plan.Applied) string {
	counts, apply := applied.Counts(), v.freeName(ApplyTool)
	var retry string
	if applied.Origin == plan.FromUndo && counts.Failed > 0 {
		retry = fmt.Sprintf(" %s with plan %q tries the rest again.", v.freeName(UndoTool), applied.UndoOf)
	}
	switch {
	case applied.Stop != "" && counts.Left > 0:
		return " Tell the user. " + apply + " would skip that write and those that depend on it, and go on."
	case applied.Stop != "":
		return " It was the last write." + retry
	case counts.Left > 0:
		return "Call " + apply + " again to go on."
	case counts.Done < counts.Writes:
		return "The plan is finished, but not every write was made: " + applied.Shortfall() + "." + retry
	}
	return "Every write was made."
}
