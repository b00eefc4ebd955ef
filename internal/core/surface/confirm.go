package surface

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/config"
	"specgate/internal/core/plan"
	"specgate/internal/reply/result"
)

// confirmArgument repeats a call that was previewed.
const confirmArgument = "_confirm"

// Question is what a client must put to its person before it repeats the call.
type Question struct {
	Message string
	// State comes back with the answer.
	State string
	// Link, if set, is where the person is to go. They answer there, and not in the client.
	Link string
}

// asker returns how a request's person is asked, and the call's arguments without _confirm.
func (v *View) asker(req Request, arguments *jsontree.Value) (plan.Asker, *jsontree.Value) {
	const previewWords = 300
	settings := v.surface.settings
	asker := plan.Asker{
		IsOperator: req.ByOperator, CanAsk: req.CanAsk, UsesPage: settings.Fallback == config.PageFallback,
	}
	if req.State != linkState {
		asker.State, asker.Action = req.State, req.Action
	}
	if settings.Fallback == config.PreviewFallback {
		asker.PreviewRoom = settings.MaxResult - previewWords
	}
	if token := arguments.Get(confirmArgument); token != nil {
		arguments = arguments.Without(confirmArgument)
		if asker.PreviewRoom > 0 {
			asker.Token = strings.Trim(token.Text(), `" `)
		}
	}
	return asker, arguments
}

// ask returns the answer that stands in for a call with a question for its person.
func ask(in invocation, question *plan.Question) Answer {
	if !question.IsPreview {
		return Answer{Question: &Question{Message: question.Message, State: question.State}}
	}
	// The model itself confirms, by repeating the call. That stops a slip, and not a hostile model.
	opening := "Nothing was sent: this call needs confirmation."
	if in.arguments.Contains(func(name string, _ *jsontree.Value) bool { return name == confirmArgument }) {
		opening = "Nothing was sent: that " + confirmArgument + " has expired, or is for other arguments."
	}
	message := fmt.Sprintf("%s %s Show this to the user. If they agree, repeat the call with %s: %q",
		opening, text.Line(question.Message), confirmArgument, question.State)
	return Answer{Result: result.Result{Text: message, IsError: true}}
}

// withPerson turns a failure that is about a person into what the client needs for them.
func (v *View) withPerson(in invocation, answer Answer) Answer {
	if question, isAsked := errors.AsType[*plan.Question](answer.cause); isAsked {
		return ask(in, question)
	}
	if told, isTold := errors.AsType[*plan.Told](answer.cause); isTold && told.Path != "" {
		if link, err := v.link(in.Request, told.Path); err == nil {
			answer.Text += " If it is to be sent once more, the person can press Send again here:\n" + link
		}
	}
	return answer
}

// offersConfirm adds _confirm to one of specgate's own tools where previews are used.
func (v *View) offersConfirm(definition *mcp.Tool) *mcp.Tool {
	if v.surface.settings.Fallback == config.PreviewFallback {
		schema, _ := jsontree.Parse(definition.RawInputSchema) // it is a constant
		definition.RawInputSchema = withConfirmArgument(schema).JSON()
	}
	return definition
}

// withConfirmArgument adds _confirm to a tool's schema, since a strict client sends only what is declared.
func withConfirmArgument(schema *jsontree.Value) *jsontree.Value {
	argument := jsontree.NewObject().Add("type", jsontree.NewString("string")).
		Add("description", jsontree.NewString("Only from this call's preview, once the user has agreed."))
	return schema.Without().Set("properties", schema.Get("properties").Without().Set(confirmArgument, argument))
}
