package page

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/core/plan"
)

const (
	// whole is the limit that cuts nothing.
	whole = math.MaxInt
	// A value past longValue gets a phone's whole width, and one past hugeValue comes after the other fields.
	longValue = 16
	hugeValue = 400
	// oneLine is as much as is read at a glance, with no indents or marks.
	oneLine = 72
)

// changeList shows fields, each cut to a limit, or returns nil if there are none.
func changeList(changes []plan.Change, hasBefore bool, limit int) g.Node {
	if len(changes) == 0 {
		return nil
	}
	var short, huge g.Group // so that no memo pushes the amount off the screen
	for _, c := range changes {
		if len(c.After) > hugeValue {
			huge = append(huge, fieldRow(c, hasBefore, limit))
		} else {
			short = append(short, fieldRow(c, hasBefore, limit))
		}
	}
	return h.Dl(h.Class("fields"), short, huge)
}

func fieldRow(c plan.Change, hasBefore bool, limit int) g.Node {
	name := h.Dt(literal(text.Clip(c.Field, limit)))
	before, after := text.Clip(spell(c.Before), limit), text.Clip(spell(c.After), limit)
	isLong := g.If(max(len(before), len(after)) > longValue, h.Class("long"))
	if !hasBefore {
		return h.Div(isLong, name, h.Dd(value(c.After, after, after)))
	}
	return h.Div(isLong, name,
		h.Dd(h.Class("bad"), h.Small(g.Text("Before")), value(c.Before, before, after)),
		h.Dd(h.Class("good"), h.Small(g.Text("After")), value(c.After, after, before)))
}

// spell shows a text bare, unless it could then be taken for another value or has spaces that would go unseen.
func spell(encoded plan.JSON) string {
	parsed, err := jsontree.Parse([]byte(encoded))
	if err != nil {
		return ""
	}
	s := parsed.Text()
	if parsed.Kind() == jsontree.String && s != "" && s == strings.TrimSpace(s) && !json.Valid([]byte(s)) {
		return s
	}
	if parsed.Kind() == jsontree.String && strings.Contains(s, "\n") {
		return `"` + s + `"`
	}
	var indented bytes.Buffer
	isShallow := strings.Count(string(encoded), "[")+strings.Count(string(encoded), "{") < 200 // indents grow with depth
	if len(encoded) > oneLine && isShallow && json.Indent(&indented, []byte(encoded), "", "  ") == nil {
		return indented.String()
	}
	return string(encoded)
}

// value shows a spelled value. In a long one it marks the part that differs from the other.
func value(encoded plan.JSON, spelled, other string) g.Node {
	switch encoded {
	case "":
		return h.Span(h.Class("absent"), g.Text("not set"))
	case plan.Unread:
		return h.Span(h.Class("absent"), g.Text("not known"))
	case plan.Various:
		return h.Span(h.Class("absent"), g.Text("differs by record"))
	}
	own := []rune(spelled)
	from, to := differingPart(own, []rune(other))
	if len(own) <= oneLine || from == to || to-from == len(own) {
		return h.Span(h.Class("value"), literal(spelled))
	}
	return h.Span(h.Class("value"),
		literal(string(own[:from])), h.Mark(literal(string(own[from:to]))), literal(string(own[to:])))
}

// differingPart returns what is left of own without the start and the end that it shares with the other.
func differingPart(own, other []rune) (from, to int) {
	shared := min(len(own), len(other))
	for from < shared && own[from] == other[from] {
		from++
	}
	tail := 0
	for tail < shared-from && own[len(own)-1-tail] == other[len(other)-1-tail] {
		tail++
	}
	return from, len(own) - tail
}
