package surface

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/config"
	"specgate/internal/core/api"
	"specgate/internal/core/call"
	"specgate/internal/core/plan"
	"specgate/internal/core/script"
	"specgate/internal/reply/redact"
)

// The tools that run scripts, unless an operation has the name.
const (
	ScriptTool      = "run_script"
	WriteScriptTool = "run_write_script"
)

// maxConfirmedCode is in bytes. A person is never asked to agree to code that was cut.
const maxConfirmedCode = 10_000

// scripts returns what the caller's scripts may do, where the dynamic tools are listed or not.
func (v *View) scripts(isDynamic bool) config.Scripts {
	setting := v.surface.settings.Scripts
	switch {
	case v.Caller.IsUnchecked() || len(v.Operations) == 0 || setting == config.AutoScripts && !isDynamic:
		return config.NoScripts
	case setting == config.AutoScripts || setting == config.WriteScripts && v.Caller.ReadOnly:
		return config.ReadScripts
	}
	return setting
}

func (v *View) scriptTools(isDynamic bool) []*offer {
	const reading = "Run JavaScript that calls read-only operations, to count, filter or join. " +
		"The code is an async function's body; only what it returns comes back. " +
		"`await call(name, args)` gives one parsed reply; `await all(name, args)` gives all pages' items. " +
		"A failure throws, with `status`. There are sleep(ms), console.log, " +
		"await file('a.csv', csv(rows)) and read(handle); no fetch or import. At most 500 requests. Example: " +
		"const rows = await all('list_orders', {paid: true}); return rows.filter(r => r.total > 100).length"
	const code = `{"type":"object","properties":{"code":{"type":"string"}`
	const writing = code + `,"writes":{"type":"object","properties":{},"additionalProperties":{"type":"integer"},` +
		`"description":"The most calls of each, such as {\"update_order\": 50}."}},` +
		`"required":["code","writes"]}`
	allowed := v.scripts(isDynamic || v.modeMayDiffer())
	if allowed == config.NoScripts {
		return nil
	}
	reader := v.offerScripts(v.defineOwn(ScriptTool, reading, code+`},"required":["code"]}`, readsAPI), false)
	reader.unlisted = v.scripts(isDynamic) == config.NoScripts
	if allowed == config.ReadScripts {
		return []*offer{reader}
	}
	writer := v.defineOwn(WriteScriptTool, "As "+reader.definition.Name+", but may also call the operations "+
		"in `writes`. No undo; the result lists the writes made.", writing, changesAPI)
	return []*offer{reader, v.offerScripts(v.offersConfirm(writer), true)}
}

func (v *View) offerScripts(definition *mcp.Tool, mayWrite bool) *offer {
	return &offer{definition: definition, serve: func(ctx context.Context, in invocation) Answer {
		return v.RunScript(ctx, in.Request, in.arguments, mayWrite)
	}}
}

// RunScript serves a call of the tool that writes, or of the one that only reads, whether or not it is listed.
func (v *View) RunScript(ctx context.Context, req Request, arguments *jsontree.Value, mayWrite bool) Answer {
	entry := call.Entry{Tool: req.Name, Began: time.Now()}
	job := &job{View: v, request: req, session: v.Session(req)}
	answer := job.serve(ctx, arguments, mayWrite, &entry)
	entry.OK = answer.Question == nil && !answer.IsError
	entry.Audited = job.session.Audits(!mayWrite)
	job.log(ctx, entry)
	return answer
}

func (j *job) log(ctx context.Context, entry call.Entry) {
	line := []slog.Attr{slog.Int("calls", int(j.calls.Load()))}
	if entry.Audited {
		line = append(line, call.AuditedText("code", j.auditedCode()))
	}
	j.session.Log(ctx, entry, append(line, j.verdict.Attrs()...)...)
}

// serve checks a script, has it confirmed, and runs it. It notes in the entry how far it came.
func (j *job) serve(ctx context.Context, arguments *jsontree.Value, mayWrite bool, entry *call.Entry) Answer {
	asker, arguments := j.asker(j.request, arguments)
	asFile, err := j.session.WantsFile(ctx, arguments)
	if err = cmp.Or(j.read(arguments.Without(call.FileArgument), mayWrite), err); err != nil {
		entry.Kind = call.BadArguments
		return failure(errors.New(j.Directory.Redactor.Prose(err.Error())))
	}
	if j.needsConfirmation() {
		j.verdict, err = j.confirm(ctx, arguments, asker)
		if entry.Consent = j.verdict.Consent; err != nil {
			entry.Kind = call.Unconfirmed
			return failure(err)
		}
	}
	ctx, cancel := call.WithTimeout(ctx, j.surface.settings.Timeout)
	defer cancel()
	report := j.run(ctx, script.MaxRequests)
	report.MayWrite = mayWrite
	if asFile && report.Err == nil && len(report.JSON) > 0 {
		report.JSON, report.Err = j.asFile(ctx, report.JSON)
	}
	answer := Answer{Result: j.session.Fit(ctx, report.Text)}
	if !answer.IsError {
		answer.File = j.returnedImage(ctx, report.JSON)
	}
	return answer
}

func (j *job) run(ctx context.Context, maxRequests int) script.Report {
	options := script.Options{Person: j.request.Principal.Person(), MaxRequests: maxRequests}
	left, err := j.surface.sandbox().Run(ctx, j.code, j.host(ctx), options)
	if err != nil {
		j.session.Metrics.CountScript("error")
	} else {
		j.session.Metrics.CountScript("ok")
	}
	notes := j.notes.all()
	if j.builder == nil { // A plan shows its files where it sends them.
		notes = append(notes, j.notesOnFiles(left.JSON)...)
	}
	return script.Report{Result: left, Err: err, Writes: j.writes.attempts, Notes: notes}
}

// read takes the code and the writes from a tool's arguments.
func (j *job) read(arguments *jsontree.Value, mayWrite bool) (err error) {
	takes := []string{"code"}
	if mayWrite {
		takes = append(takes, "writes")
	}
	if err := checkNames(arguments, takes...); err != nil {
		return err
	}
	j.code = arguments.Get("code").Text()
	if arguments.Get("code").Kind() != jsontree.String || strings.TrimSpace(j.code) == "" {
		return errors.New("code: expected JavaScript, the body of an async function")
	}
	if mayWrite {
		err = j.writes.allow(j.View, arguments.Get("writes"))
	}
	if err == nil && j.needsConfirmation() && len(j.code) > maxConfirmedCode {
		return fmt.Errorf("code: a person must read it to confirm it, so it may have at most %d bytes", maxConfirmedCode)
	}
	return err
}

func (j *job) needsConfirmation() bool { return !j.request.ByOperator && j.writes.needConfirmation() }

// confirm shows the code whole but for known credentials, since what only looks like a secret may be code that acts.
func (j *job) confirm(ctx context.Context, arguments *jsontree.Value, asker plan.Asker) (call.Verdict, error) {
	code := j.Directory.Redactor.With(j.request.Principal.Secrets()...).Mask(j.code, redact.Marker)
	shown := plan.Script{Code: strings.ReplaceAll(code, "\r\n", "\n")}
	var ops []*api.Operation
	for _, allowed := range j.writes.allowances {
		route := text.Line(allowed.op.Operation.String())
		shown.Calls = append(shown.Calls, fmt.Sprintf("%s (%s): at most %d", allowed.op.Name, route, allowed.calls))
		ops = append(ops, allowed.op)
	}
	return j.surface.plans.Script(ctx, j.session, j.request.Name, shown, ops, arguments.Canonical(), asker)
}
