// Package plan keeps the writes that a person decides on, sends each at most once, and takes them back.
// A call that needs confirmation is a plan of one write, and a script that needs it is a plan of none.
//
// All that changes about a plan is in one record, which is only ever swapped. Its writes never change.
package plan

import (
	"strings"
	"time"

	"specgate/internal/core/call"
)

// The limits of a plan.
const (
	MaxWrites = 2000
	// maxBytes bounds its writes together with their records' earlier states.
	maxBytes = 32 << 20
	keptFor  = 7 * 24 * time.Hour
)

// Origin is what a plan was made from.
type Origin string

// The origins.
const (
	FromCall   Origin = "call"
	FromScript Origin = "script"
	FromCode   Origin = "code"
	FromUndo   Origin = "undo"
)

// Plan is the record of one plan.
type Plan struct {
	ID     string `json:"id"`
	Origin Origin `json:"origin"`
	// Tool is the one that most of its writes call, and Record the name of a lone write's record.
	Tool    string    `json:"tool"`
	Record  string    `json:"record,omitempty"`
	Created time.Time `json:"created"`
	// IsMixed says that some of its writes call another tool.
	IsMixed bool `json:"mixed,omitempty"`
	// Size is the number of writes.
	Size int `json:"size"`
	// Script is set for FromScript.
	Script *Script `json:"script,omitempty"`

	// Owner and Person are the asker's Principal.ID and Principal.Person, and Subject names them for others.
	Owner   string `json:"owner"`
	Person  string `json:"person"`
	Subject string `json:"subject"`
	// Sites hold the api.Catalog.Site of each API that it writes to, by the API's name.
	Sites map[string]string `json:"sites"`

	Need    call.Need `json:"need"`
	Asking  asking    `json:"asking,omitzero"`
	Answers Answers   `json:"answers,omitzero"`
	// Matter is the digest of the call that it stands for, and LastSent is when such a call was sent before.
	Matter   string    `json:"matter,omitempty"`
	LastSent time.Time `json:"lastSent,omitzero"`

	Progress progress `json:"progress,omitzero"`
	Writes   part     `json:"writes,omitzero"`

	// UndoOf is the plan that this one takes back, and Again the one that sends it once more.
	UndoOf string  `json:"undoOf,omitempty"`
	Again  string  `json:"again,omitempty"`
	Undone undoing `json:"undone,omitzero"`
	// Lost says what of the other plan this one cannot take back.
	Lost []string `json:"lost,omitempty"`
}

// Script is code that asks to write.
type Script struct {
	Code string `json:"code"`
	// Calls name each operation that it may call, and how often.
	Calls []string `json:"calls"`
}

// way is how a person is asked.
type way string

const (
	byQuestion way = "question"
	byPreview  way = "preview"
	onPage     way = "page"
)

// asking is the question that stands.
type asking struct {
	Way   way       `json:"way"`
	Until time.Time `json:"until"`
	// Token comes back with the answer to a question or a preview.
	Token string `json:"token,omitempty"`
}

// Answers are what people have said.
type Answers struct {
	Approvals []call.Approval `json:"approvals,omitempty"`
	// DeclinedBy is a subject, or "".
	DeclinedBy string    `json:"declinedBy,omitempty"`
	At         time.Time `json:"at"`
}

// Status is how far a plan has come.
type Status string

// The statuses.
const (
	// Unasked needs a person, who has not been asked yet.
	Unasked Status = "not asked yet"
	Waiting Status = "waiting"
	Expired Status = "expired"
	// Ready has every approval that it needs, and nothing of it is sent.
	Ready    Status = "ready"
	Declined Status = "declined"
	Sending  Status = "sending"
	// Stopped has writes left, and goes on when it is applied again.
	Stopped  Status = "stopped"
	Finished Status = "finished"
)

// Status returns how far the plan has come by now.
func (p *Plan) Status() Status {
	isOverdue := p.Asking.Way != "" && !time.Now().Before(p.Asking.Until)
	switch {
	case p.Progress.isLeased():
		return Sending
	case p.isFinished():
		return Finished
	case p.Answers.DeclinedBy != "":
		return Declined
	case p.IsOneCall() && isOverdue, isOverdue && !p.IsApproved():
		return Expired
	case !p.IsApproved() && p.Asking.Way == "":
		return Unasked
	case !p.IsApproved():
		return Waiting
	case p.Progress.hasBegun():
		return Stopped
	}
	return Ready
}

func (p *Plan) isFinished() bool {
	if p.Origin == FromScript {
		return !p.Progress.At.IsZero()
	}
	return len(p.Progress.States) == p.Size || p.Origin == FromCall && p.Progress.IsMarked
}

// IsOneCall reports whether the plan stands for a call that the model repeats, and not for one that it applies.
func (p *Plan) IsOneCall() bool { return p.Origin == FromCall || p.Origin == FromScript }

// IsApproved reports whether everybody who must agree has, if there is anybody.
func (p *Plan) IsApproved() bool { return p.verdict().Meets(p.Need) }

func (p *Plan) verdict() call.Verdict {
	verdict := call.Verdict{Plan: p.ID, Approvals: p.Answers.Approvals}
	if len(verdict.Approvals) > 0 && p.Answers.DeclinedBy == "" {
		verdict.Consent = call.Accepted
	}
	return verdict
}

// Approvers returns the callers of whom somebody has yet to agree, or nil.
func (p *Plan) Approvers() (callers []string) {
	for _, awaited := range p.Need.Awaited(p.Answers.Approvals) {
		callers = append(callers, strings.Join(awaited, " or "))
	}
	return callers
}

// WaitsUntil returns when the request for approval lapses.
func (p *Plan) WaitsUntil() time.Time { return p.Asking.Until }

// SentAt returns when something of it was last sent, or the zero time.
func (p *Plan) SentAt() time.Time { return p.Progress.At }

// Path returns the plan's place below /page.
func (p *Plan) Path() string { return "/plans/" + p.ID }

func (p *Plan) expiry() time.Time {
	if p.IsOneCall() && p.Need.IsSet() && p.Answers.At.IsZero() { // only so that its link can say that it has expired
		return p.Created.Add(24 * time.Hour)
	}
	return p.Created.Add(keptFor)
}

// Counts are the first line of each result about a plan. The last four add up to Writes.
type Counts struct {
	Plan    string `json:"plan"`
	Writes  int    `json:"writes"`
	Done    int    `json:"done"`
	Failed  int    `json:"failed"`
	Unknown int    `json:"unknown"`
	Left    int    `json:"left"`
}

// Counts counts a write that may be on its way as unknown, and one that was skipped as failed.
func (p *Plan) Counts() Counts {
	states := p.Progress.States
	c := Counts{Plan: p.ID, Writes: p.Size}
	c.Done, c.Unknown = strings.Count(states, string(Done)), strings.Count(states, string(Unknown))
	c.Failed = len(states) - c.Done - c.Unknown
	if p.Progress.IsMarked {
		c.Unknown++
	}
	c.Left = c.Writes - c.Done - c.Failed - c.Unknown
	return c
}
