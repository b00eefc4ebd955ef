package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"golang.org/x/term"

	"specgate/internal/base/jsontree"
	"specgate/internal/config"
	"specgate/internal/core/plan"
	"specgate/internal/core/surface"
	"specgate/internal/gateway/inspect"
)

var planCommand = command{
	name:     "plan",
	operands: "FILE",
	summary:  "Run a JavaScript file whose writes are held, and print what they would change.",
	examples: []string{"specgate plan close-stale.js"},
	define:   withView(makePlan),
}

var applyCommand = command{
	name:     "apply",
	operands: "ID",
	summary:  "Send the writes of a plan, each at most once.",
	examples: []string{"specgate apply k3vq7c2mxw5tzr6a"},
	define:   withView(applyPlan),
}

var undoCommand = command{
	name:     "undo",
	operands: "ID",
	summary:  "Make a plan that takes another back, and print what it would change.",
	examples: []string{"specgate undo k3vq7c2mxw5tzr6a"},
	define:   withView(undoPlan),
}

var plansCommand = command{
	name:     "plans",
	operands: "[ID]",
	summary:  "List your plans, or print one with what became of each write.",
	examples: []string{"specgate plans", "specgate plans k3vq7c2mxw5tzr6a"},
	define:   withView(showPlans),
}

func withView(run func(context.Context, *invocation, *inspect.Operator) error) func(*flag.FlagSet) action {
	return func(*flag.FlagSet) action {
		return func(ctx context.Context, in *invocation) error {
			view, err := in.view(ctx, false)
			if err != nil {
				return err
			}
			return run(ctx, in, view)
		}
	}
}

func makePlan(ctx context.Context, in *invocation, view *inspect.Operator) error {
	code, err := readScript(in)
	if err != nil {
		return config.Errorf("the script cannot be read: %w", err)
	}
	arguments := jsontree.NewObject().Add("code", jsontree.NewString(string(code)))
	made, notes, err := view.Plan(ctx, view.Request(surface.PlanTool, nil), arguments)
	if err != nil {
		return err
	}
	return printPlan(in.stdout, made, strings.Join(notes, "\n"))
}

func undoPlan(ctx context.Context, in *invocation, view *inspect.Operator) error {
	undo, err := view.Undo(ctx, view.Request(surface.UndoTool, nil), in.operand(0))
	if err != nil {
		return err
	}
	return printPlan(in.stdout, undo, "")
}

func printPlan(w io.Writer, d *plan.Detail, notes string) error {
	parts := []string{d.Counts().String() + "\n" + d.Diff(), d.Outcomes(), notes}
	if d.Counts().Left > 0 && d.Status() != plan.Declined {
		parts = append(parts, "To send what is left: specgate apply "+d.ID)
	}
	return printText(w, strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n\n"))
}

func applyPlan(ctx context.Context, in *invocation, view *inspect.Operator) error {
	bar := progressBar{in.stderr}
	applied, err := view.Apply(ctx, in.operand(0), bar.show)
	bar.clear()
	if applied.Plan == nil {
		return err
	}
	counts := applied.Counts()
	lines := append([]string{counts.String()}, applied.Remarks...)
	switch {
	case applied.Stop != "" && counts.Left > 0:
		lines = append(lines, applied.Stop, "To skip it and go on: specgate apply "+applied.ID)
	case applied.Stop != "":
		lines = append(lines, applied.Stop)
	case counts.Left > 0:
		lines = append(lines, "To go on: specgate apply "+applied.ID)
	case counts.Done < counts.Writes:
		lines = append(lines, "Not every write was made: "+applied.Shortfall()+". See specgate plans "+applied.ID)
	}
	if applied.Status() == plan.Finished && applied.UndoOf != "" && counts.Failed > 0 {
		lines = append(lines, "To try the rest again: specgate undo "+applied.UndoOf)
	}
	if err == nil && counts.Done < counts.Writes {
		err = errReported
	}
	return errors.Join(printText(in.stdout, strings.Join(lines, "\n")), err)
}

// progressBar draws only on a terminal.
type progressBar struct{ io.Writer }

func (b progressBar) draw(line string) {
	if file, isFile := b.Writer.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		fmt.Fprint(file, "\r\x1b[K", line)
	}
}

func (b progressBar) show(c plan.Counts) {
	const width = 30
	over := c.Writes - c.Left
	filled := width * over / c.Writes
	b.draw(fmt.Sprintf("[%s%s] %d of %d", strings.Repeat("#", filled), strings.Repeat("-", width-filled), over, c.Writes))
}

func (b progressBar) clear() { b.draw("") }

func showPlans(ctx context.Context, in *invocation, view *inspect.Operator) error {
	who := view.Request("", nil).Principal
	if in.operand(0) != "" {
		detail, err := view.Plans.Open(ctx, who, in.operand(0))
		if err != nil {
			return err
		}
		return printPlan(in.stdout, detail, "")
	}
	plans, err := view.Plans.List(ctx, who)
	if err != nil {
		return err
	}
	if len(plans) == 0 {
		return printText(in.stdout, "There are no plans. To make one: specgate plan FILE")
	}
	rows := [][]string{{"PLAN", "MADE", "STATUS", "DONE", "TOOL"}}
	for _, p := range plans {
		done := fmt.Sprintf("%d of %d", p.Counts().Done, p.Size)
		rows = append(rows, []string{p.ID, p.Created.Local().Format("2006-01-02 15:04"), string(p.Status()), done, p.Tool})
	}
	return printTable(in.stdout, rows)
}
