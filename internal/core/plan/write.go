package plan

import (
	"cmp"

	"specgate/internal/base/jsontree"
)

// JSON is a value as it is kept, with its digits and its order. It is empty for none.
type JSON string

func jsonOf(value *jsontree.Value) JSON {
	if value == nil {
		return ""
	}
	return JSON(value.JSON())
}

func (j JSON) value() *jsontree.Value {
	if j == "" {
		return nil
	}
	value, _ := jsontree.Parse([]byte(j)) // it was written from a value
	return value
}

// Kind is what a write does to its record.
type Kind string

// The kinds. An Action is whatever is not known to be one of the others.
const (
	Create Kind = "create"
	Update Kind = "update"
	Delete Kind = "delete"
	Action Kind = "action"
)

// Write is one request of a plan. Apart from Arguments, it holds no secret.
type Write struct {
	Tool   string `json:"tool"`
	Kind   Kind   `json:"kind"`
	Method string `json:"method"`
	Path   string `json:"path"`
	// Record is what a person would call the record, or "".
	Record string `json:"record,omitempty"`
	// Shown is all the arguments, Sent those that are not in the path, and Options those that are not in the body
	// either.
	Shown   JSON `json:"shown"`
	Sent    JSON `json:"sent,omitempty"`
	Options JSON `json:"options,omitempty"`
	// Changes are empty for a deletion, and for an update that changes nothing.
	Changes []Change `json:"changes,omitempty"`
	// NoUndo says why the write cannot be taken back, and Warnings what else the person should know first.
	NoUndo   string   `json:"noUndo,omitempty"`
	Warnings []string `json:"warnings,omitempty"`

	// Before is the reply that the record's read should give when the write's turn comes. It is empty if not known.
	Before JSON `json:"before,omitempty"`
	// Digest stands for Before where the record is a text, which the write replaces or deletes.
	Digest string `json:"digest,omitempty"`
	// IsAbsent says that the read should find nothing.
	IsAbsent bool `json:"absent,omitempty"`
	// Arguments may hold stand-ins.
	Arguments JSON `json:"arguments"`
	// Uses are the writes whose replies fill its stand-ins, and Prior is the last earlier write to its record, or 0.
	// Writes are numbered from 1.
	Uses  []int `json:"uses,omitempty"`
	Prior int   `json:"prior,omitempty"`
	// IsUsed says that a later write needs its reply, or its record.
	IsUsed bool `json:"used,omitempty"`
	// OnlyChanges says that whatever it sends beside its changes may take a newer value.
	OnlyChanges bool `json:"onlyChanges,omitempty"`
	// Remakes is set where it creates a deleted record again.
	Remakes *deleted `json:"remakes,omitempty"`
	// Deletes says, of the record that an undo deletes, whether the plan that it takes back had created it.
	Deletes birth `json:"deletes,omitempty"`
}

// Change is one field before and after.
type Change struct {
	Field  string `json:"field"`
	Before JSON   `json:"before,omitempty"`
	After  JSON   `json:"after,omitempty"`
}

// Unread stands for the earlier value of a field that no read shows.
const Unread JSON = "(not known)"

// HasBefore reports whether the earlier values in Changes are known.
func (w *Write) HasBefore() bool { return w.Before != "" }

// ChangesNothing reports whether the record already is as the write would leave it.
func (w *Write) ChangesNothing() bool {
	return w.Kind == Update && w.HasBefore() && len(w.Changes) == 0
}

// State is what became of a write.
type State string

// The states, each of one letter. A write with none has not had its turn.
const (
	Done    State = "d"
	Failed  State = "f"
	Unknown State = "u"
	// Conflict and Skipped were never sent: another writer was first, or an earlier write was not made.
	Conflict State = "c"
	Skipped  State = "s"
)

func (s State) String() string {
	return map[State]string{
		Done: "done", Failed: "failed", Unknown: "unknown", Conflict: "conflict", Skipped: "skipped",
		"": "not sent yet",
	}[s]
}

// Result is what became of one write.
type Result struct {
	State State `json:"state"`
	// Status is the API's, or 0.
	Status int `json:"status,omitempty"`
	// Why is a sentence on any state but Done, and on a write that was stored otherwise than it was sent.
	Why string `json:"why,omitempty"`

	// Arguments and Before are set where they differ from the write's own.
	Arguments JSON `json:"arguments,omitempty"`
	Before    JSON `json:"before,omitempty"`
	// After is the record as the write left it, and Reply the API's own, where that is another and is needed.
	After JSON `json:"after,omitempty"`
	Reply JSON `json:"reply,omitempty"`
	// Own is the record as the plan alone would have left it, where another writer has changed it too.
	Own JSON `json:"own,omitempty"`
	// Key is what names a new record in its path.
	Key JSON `json:"key,omitempty"`
	// Birth is set where a POST may not have created its record.
	Birth birth `json:"birth,omitempty"`
}

func (r Result) mayBeMade() bool { return r.State == Done || r.State == Unknown }

func (r Result) isUnmade() bool { return !r.mayBeMade() }

func (r Result) own() JSON { return cmp.Or(r.Own, r.After) }
