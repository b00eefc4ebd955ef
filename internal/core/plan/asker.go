package plan

import (
	"strings"
)

// Asker says how the person behind a request can be asked, and what they have answered.
type Asker struct {
	// IsOperator asks nobody.
	IsOperator bool
	// CanAsk says that the client can put a Question to its person.
	CanAsk bool
	// PreviewRoom is the size of the longest preview, or 0 where there are none.
	PreviewRoom int
	// UsesPage sends a client that cannot ask to the page.
	UsesPage bool

	// State and Action come back from a question, and Token from a preview.
	State, Action, Token string
	// Report, if set, is told of each write's end.
	Report func(Counts)
}

func (a Asker) report(counts Counts) {
	if a.Report != nil {
		a.Report(counts)
	}
}

// answered returns the id of the plan that the request answers for, and the token that must be that plan's.
func (a Asker) answered() (id, token string, by way) {
	state := a.Token
	if by = byPreview; a.Action != "" {
		state, by = a.State, byQuestion
	}
	id, token, _ = strings.Cut(state, "-")
	return id, token, by
}

// Question is the error of a call that a client must put to its person, or that the model must repeat.
type Question struct {
	Message string
	// State comes back with the answer.
	State     string
	IsPreview bool
}

func (*Question) Error() string { return "the call was not confirmed" }
