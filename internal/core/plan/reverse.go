package plan

// One function works out a write's undo, both from its foreseen result and from the real one. So what a person is told
// beforehand is what an undo then does.

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/core/api"
	"specgate/internal/core/change"
	"specgate/internal/openapi/tool"
)

// reversal is the call that takes a write back. With no operation and no noUndo, there is nothing to take back.
type reversal struct {
	op        *api.Operation
	arguments *jsontree.Value
	noUndo    string
	warnings  []string
}

func noUndo(format string, args ...any) reversal {
	return reversal{noUndo: fmt.Sprintf(format, args...)}
}

func (t target) reverse(ctx context.Context, w Write, r Result, isForeseen bool) reversal {
	before := cmp.Or(r.Before, w.Before).value()
	switch {
	case t.op.ReadOnly:
		return reversal{}
	case w.Kind == Action:
		return noUndo("It is an action, and no known operation reverses it.")
	case w.Kind == Create:
		return t.reverseCreation(r, isForeseen)
	case t.reader == nil:
		return noUndo("No operation that you may use reads its record, so the earlier state is not known.")
	case before == nil:
		return noUndo("Its record could not be read, so the earlier state is not known.")
	case w.Kind == Delete:
		return t.reverseDeletion(ctx, before)
	}
	return t.reverseUpdate(ctx, before, r.After.value(), isForeseen)
}

func (t target) reverseCreation(r Result, isForeseen bool) reversal {
	deleter := t.child(http.MethodDelete)
	body, _ := t.Body()
	if t.method() == http.MethodPut {
		deleter = t.at(http.MethodDelete, t.path())
	}
	switch {
	case deleter == nil:
		return noUndo("No operation that you may use deletes what it creates.")
	case t.method() == http.MethodPut:
		return reversal{op: deleter, arguments: t.session.ArgumentsFor(t.Prepared, deleter)}
	case tool.MayFindExisting(t.op.Operation):
		return noUndo("It may answer with a record that exists already, which must not be deleted.")
	case body.Kind() == jsontree.Array && (r.Key == "" || isForeseen && t.op.Sample().Get("id") == nil):
		return noUndo("It may create many records, and which is not known. Create each by itself.")
	case t.answersWithList():
		return noUndo("Its reply is a list, which does not say what is new.")
	case r.Birth == bornEarlier:
		return noUndo("The API answered with a record that was there before, which must not be deleted.")
	case r.Key == "":
		return noUndo("The API's reply did not show for sure which record is the new one.")
	}
	after := r.After.value()
	frame, edit := t.edit(after)
	warnings := leavesLinked(edit.Linked(nil, frame.Record(after)))
	return reversal{op: deleter, arguments: t.childArguments(deleter, r.Key.value()), warnings: warnings}
}

func (t target) answersWithList() bool {
	returns, _ := t.op.Operation.Document().Follow(t.op.Operation.Returns())
	return returns.Get("type").Text() == "array"
}

func (t target) childArguments(child *api.Operation, key *jsontree.Value) *jsontree.Value {
	arguments := t.session.ArgumentsFor(t.Prepared, child)
	if made, err := t.session.Grant.Tool(child); err == nil {
		arguments.Set(made.ParameterName("path", lastVariable(child.Operation.Path)), key)
	}
	return arguments
}

func (t target) reverseUpdate(ctx context.Context, before, after *jsontree.Value, isForeseen bool) reversal {
	frame, edit := t.edit(before)
	frame = frame.Trusting(after)
	earlier, later := frame.Record(before), frame.Record(after)
	if earlier == nil || later == nil || !edit.IsByFields() {
		return noUndo("Its record could not be read as fields, so what it changed is not known.")
	}
	if isForeseen {
		later = later.Without(t.unread(frame, edit, earlier)...)
	}
	back := edit.Reverse(earlier, later, isForeseen)
	made := reversal{warnings: append(warningsOf(back), leavesLinked(edit.Linked(earlier, later))...)}
	if back.Sent == nil {
		return reversal{noUndo: strings.Join(made.warnings, " ")}
	}
	made.op = t.op
	fitter := fitter{target: t, op: t.op, frame: frame, parameters: t.withoutConditions()}
	if key := t.keyArgument(); key != "" {
		fitter.parameters.Set(key, change.KeyAfter(earlier, later, t.Arguments().Get(key), lastVariable(t.path())))
	}
	var lost []string
	made.arguments, lost = fitter.fit(ctx, back.Sent)
	if made.arguments == nil && len(lost) < len(back.Sent.Members()) {
		made.arguments, lost = fitter.fit(ctx, edit.WithRest(back.Sent, earlier))
	}
	if made.arguments == nil {
		return noUndo("%s does not take the earlier value of %s.",
			t.op.WholeName, cmp.Or(text.List(lost, 5), "the record"))
	}
	made.warnings = append(made.warnings, notPutBack(lost, t.op)...)
	return made
}

// unread returns the fields that are sent and that no read would show: the spec declares all that one does, or the
// record seems to have them under other names.
func (t target) unread(frame change.Frame, edit change.Edit, record *jsontree.Value) []string {
	absent := edit.Unread(record, record)
	if absent == nil {
		return nil
	}
	declared := frame.Record(t.sample()).Index()
	isUndeclared := func(m jsontree.Member) bool { return declared.Get(m.Name) == nil }
	isAllDeclared := len(record.Members()) > 0 && !slices.ContainsFunc(record.Members(), isUndeclared)
	mayShow := change.MayShow(record, absent, edit.Writable)
	return slices.DeleteFunc(absent, func(name string) bool {
		return declared.Get(name) != nil || !isAllDeclared && !mayShow[name]
	})
}

func leavesLinked(fields []string) []string {
	if fields == nil {
		return nil
	}
	return []string{fmt.Sprintf("Undo leaves what it may have written to the records in %s.", text.List(fields, 5))}
}

func notPutBack(fields []string, op *api.Operation) []string {
	if len(fields) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("Undo cannot put back %s: %s does not take the earlier value.",
		text.List(fields, 5), op.WholeName)}
}

// withoutConditions returns the write's arguments but for those that fit only one request.
func (t target) withoutConditions() *jsontree.Value {
	return jsontree.NewObject(slices.DeleteFunc(slices.Clone(t.Arguments().Members()), func(m jsontree.Member) bool {
		name := text.Fold(m.Name)
		return name == "ifmatch" || name == "ifunmodifiedsince" || strings.HasSuffix(name, "idempotencykey")
	})...)
}

func warningsOf(back change.Reversal) (warnings []string) {
	if back.Secrets != nil {
		warnings = append(warnings, fmt.Sprintf("Undo cannot bring back the secret in %s.", text.List(back.Secrets, 5)))
	}
	if back.Unread != nil {
		warnings = append(warnings,
			fmt.Sprintf("Undo cannot put back %s, which no read shows.", text.List(back.Unread, 5)))
	}
	if back.Unsure != nil {
		warnings = append(warnings, fmt.Sprintf("Undo may leave %s as it is.", text.List(back.Unsure, 5)))
	}
	return warnings
}
