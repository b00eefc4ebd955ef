package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"specgate/internal/base/text"
)

// Write is a call that was sent to change something.
type Write struct {
	Operation string
	// Target tells it from the operation's other calls: its path, or the start of its arguments.
	Target  string
	Outcome Outcome
}

// Outcome is what came of a Write.
type Outcome string

// The outcomes, as a report heads them.
const (
	Made    Outcome = "Writes made"
	Unknown Outcome = "Writes of unknown outcome, to check before you repeat them"
	Failed  Outcome = "Writes that failed"
)

// Report is all that the model is told of a script.
type Report struct {
	Result
	// Err is why the script failed, or nil.
	Err error
	// MayWrite has the report say so if nothing was written.
	MayWrite bool
	Writes   []Write
	// Notes are what direct calls would have noted.
	Notes []string
}

const (
	notePrefix = "\nNote: "
	// madeRoom is for naming the writes that were made, which need nothing more of the model.
	madeRoom = 300
)

// Text returns the report within limit characters, and whether it is an error.
// The writes come first in the share-out, then the return value, and the log gets what is left.
func (r Report) Text(limit int) (report string, isError bool) {
	notes := text.Clip(r.writeNotes(limit/4), limit/2)
	notes += text.Clip(r.doubts(), limit/4) + r.unfinishedNote()
	const logCount = 50 // room to say how many lines are not shown
	room := limit - length(notes) - logCount
	opening, isError := r.opening(room)
	opening = text.Clip(opening, room)
	return opening + notes + r.logNotes(room-length(opening)), isError
}

// doubts returns the notes that say why the value may be wrong.
func (r Report) doubts() (notes string) {
	switch {
	case r.Err != nil && r.Writes == nil: // Nothing came of what it read.
	case r.SecretsRead != nil:
		notes = fmt.Sprintf("%sThe script read %s, where a secret was removed; a comparison, count or grouping by it "+
			"may be wrong.", notePrefix, text.List(r.SecretsRead, 10))
	case r.Removed == 1:
		notes = notePrefix + "1 secret value was removed."
	case r.Removed > 1:
		notes = fmt.Sprintf("%s%d secret values were removed.", notePrefix, r.Removed)
	}
	for _, note := range r.Notes {
		notes += notePrefix + text.Line(note)
	}
	return notes
}

func (r Report) unfinishedNote() string {
	if r.Unfinished == 0 {
		return ""
	}
	return fmt.Sprintf("%sThe script ended without waiting for %d of its calls.", notePrefix, r.Unfinished)
}

func length(s string) int { return utf8.RuneCountInString(s) }

func (r Report) opening(room int) (opening string, isError bool) {
	const mend = "end it with `return` and the value that you want to see"
	switch size := utf8.RuneCount(r.JSON); {
	case r.Err != nil:
		return text.Clip(text.Line("The script failed: "+r.Err.Error()), 2000), true
	case size > room:
		return fmt.Sprintf("The script ran to its end, but returned %d characters where %d fit; "+
			"return less, such as counts or a few fields. It begins: %s", size, room, text.Clip(string(r.JSON), 300)), true
	case size > 0:
		return string(r.JSON), false
	case r.Logs == nil && r.Writes == nil:
		return "The script returned nothing; " + mend + ".", true
	}
	return "null" + notePrefix + "The script returned nothing.", false
}

// writeNotes always counts each operation's writes, and names as many as fit in room.
func (r Report) writeNotes(room int) string {
	if r.MayWrite && r.Writes == nil {
		return notePrefix + "No writes were made."
	}
	byOutcome := map[Outcome]string{}
	for _, outcome := range []Outcome{Unknown, Failed, Made} { // The rarer need naming more.
		var operations []string
		targets := map[string][]string{}
		for _, w := range r.Writes {
			if w.Outcome != outcome {
				continue
			}
			if targets[w.Operation] == nil {
				operations = append(operations, w.Operation)
			}
			targets[w.Operation] = append(targets[w.Operation], text.Line(w.Target))
		}
		slices.Sort(operations)
		if outcome == Made {
			room = min(room, madeRoom)
		}
		for i, operation := range operations {
			named := nameTargets(targets[operation], room/(len(operations)-i))
			room -= length(named)
			operations[i] = fmt.Sprintf("%d of %s%s", len(targets[operation]), operation, named)
		}
		if operations != nil {
			byOutcome[outcome] = fmt.Sprintf("%s%s: %s.", notePrefix, outcome, strings.Join(operations, "; "))
		}
	}
	return byOutcome[Made] + byOutcome[Unknown] + byOutcome[Failed]
}

// nameTargets returns " (/tickets/{1, 2, 3})", with as many as fit.
func nameTargets(targets []string, room int) string {
	slices.SortFunc(targets, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	before, distinct, after := factor(targets)
	room -= length(before + after + " (, …)")
	fitting := 0
	for fitting < len(distinct) && length(distinct[fitting]) < room {
		room -= length(distinct[fitting] + ", ")
		fitting++
	}
	if fitting == 0 {
		return ""
	}
	return " (" + before + text.List(distinct, fitting) + after + ")"
}

// factor takes out the segments that several paths begin and end with.
func factor(paths []string) (before string, distinct []string, after string) {
	if len(paths) < 2 || !strings.HasPrefix(paths[0], "/") {
		return "", paths, ""
	}
	segments := strings.SplitAfter(paths[0], "/")
	for _, segment := range segments[:len(segments)-1] {
		if slices.ContainsFunc(paths, func(p string) bool { return !strings.HasPrefix(p, before+segment) }) {
			break
		}
		before += segment
	}
	for _, segment := range slices.Backward(strings.Split(paths[0], "/")) {
		longer := "/" + segment + after
		if slices.ContainsFunc(paths, func(p string) bool { return !strings.HasSuffix(p[len(before):], longer) }) {
			break
		}
		after = longer
	}
	for _, p := range paths {
		distinct = append(distinct, p[len(before):len(p)-len(after)])
	}
	if slices.Contains(distinct, "") {
		return "", paths, ""
	}
	return before + "{", distinct, "}" + after
}

func (r Report) logNotes(room int) string {
	notes, hidden := "", r.MoreLogs
	for i, line := range r.Logs {
		note := notePrefix + "console: " + text.Line(line)
		room -= length(note)
		if room < 0 {
			hidden += len(r.Logs) - i
			break
		}
		notes += note
	}
	if hidden > 0 {
		notes += fmt.Sprintf("%s%d more console lines are not shown.", notePrefix, hidden)
	}
	return notes
}

// Remarks returns the lines that are still worth saying when the script's value is not the answer.
func (r Report) Remarks() []string {
	const room = 200
	notes := r.unfinishedNote() + r.doubts() + r.logNotes(room)
	if len(r.JSON) > 0 {
		notes += notePrefix + "The script returned " + text.Clip(string(r.JSON), room)
	}
	return strings.Split(notes, "\n")[1:]
}
