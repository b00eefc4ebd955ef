package result

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"net/http"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/reply/paging"
	"specgate/internal/reply/redact"
)

const (
	notePrefix    = "Note: "
	noMoreResults = "No more results: the page before was the last."
	dataChanged   = "The data has changed since this _cursor was made, so parts may be missed or repeated. " +
		"Leave it out to start again."
	fieldsNeedJSON = "_fields applies only to JSON."
	maxHeaderNote  = 400
)

// WithNotes puts each note on a line of its own.
func WithNotes(body string, notes []string) string {
	return strings.Join(append([]string{body}, notes...), "\n"+notePrefix)
}

// replyNotes returns those that go with every part of a successful reply.
func (o Options) replyNotes(reply *redact.Reply) (notes []string) {
	var headers []string
	room := min(maxHeaderNote, o.MaxCharacters/4)
	for _, line := range o.Headers {
		if len(line) <= room { // a part of a value is of no use
			headers, room = append(headers, line), room-len(line)-len("; ")
		}
	}
	if headers != nil {
		notes = append(notes, "Headers: "+strings.Join(headers, "; "))
	}
	if reply.FileName != "" && reply.Kind == redact.Text && !o.askedByName(reply.FileName) {
		notes = append(notes, describeFile(reply))
	}
	notes = append(notes, o.doubts(reply)...)
	if reply.Monitor != "" {
		notes = append(notes, "Its state can be read at "+text.Clip(text.Line(reply.Monitor), o.MaxCharacters/4))
	}
	if reply.Wait > 0 && (reply.Monitor != "" || reply.Status == http.StatusAccepted) {
		notes = append(notes, fmt.Sprintf("Ask for its state after %.0f s.", math.Ceil(reply.Wait.Seconds())))
	}
	return notes
}

// askedByName reports whether the call itself named the file, so that a note would add nothing.
func (o Options) askedByName(name string) bool {
	return o.Arguments.Contains(func(_ string, value *jsontree.Value) bool {
		return strings.HasSuffix(value.Text(), name)
	})
}

// describeFile gives a file's name, type and size.
func describeFile(reply *redact.Reply) string {
	name := "A file"
	if reply.FileName != "" {
		name = fmt.Sprintf("The file %q", reply.FileName)
	}
	return fmt.Sprintf("%s: %s, %d bytes.", name, mediaTypeOf(reply), len(reply.Body))
}

func mediaTypeOf(reply *redact.Reply) string {
	return cmp.Or(text.Clip(text.Line(reply.MediaType), 100), "application/octet-stream")
}

// doubts returns the notes on why a reply may not be the whole answer.
func (o Options) doubts(reply *redact.Reply) []string {
	notes := slices.Clone(o.Page.Doubts)
	switch {
	case reply.Status == http.StatusAccepted:
		notes = append(notes, "202 Accepted: the API has taken the request, and its work may not be finished.")
	case o.Page.Loss != "":
		notes = append(notes, "The list may lack items: "+o.Page.Loss+".")
	case reply.Status == http.StatusPartialContent && !o.Page.List.Found():
		notes = append(notes, "206 Partial Content: this is only a part.")
	}
	if o.LeftOut != nil {
		notes = append(notes, "Not sent, since read-only: "+text.Clip(text.Line(text.List(o.LeftOut, 10)), 200)+".")
	}
	if o.Unfinished {
		notes = append(notes, "The reply streams without end; this is only what arrived in time.")
	}
	return notes
}

func removedNote(n int) string {
	if n == 1 {
		return "1 secret value was removed."
	}
	return fmt.Sprintf("%d secret values were removed.", n)
}

func (c cutter) notesOn(p piece) []string {
	notes := slices.Clone(c.notes)
	if removed := p.removed + redact.Count([]byte(strings.Join(notes, ""))); removed > 0 {
		notes = append(notes, removedNote(removed))
	}
	if c.isShortened && bytes.Contains(p.text, []byte(redact.CutMarker)) {
		notes = append(notes, fmt.Sprintf("Long texts are cut at %d characters; _fields gives them whole.",
			maxItemText))
	}
	if c.From.Path != nil && c.From.Digest != c.digest() {
		notes = append(notes, dataChanged)
	}
	if p.stop == nil {
		return append(notes, c.onNextPage()...)
	}
	return append(notes, c.onCut(p))
}

func (c cutter) describe(s *slicer) string {
	list, first := c.doc.list, 1
	if len(c.from) > 0 {
		first += c.from[0].index
	}
	switch {
	case !list.Found():
		return "This is a part of a value too large for one result."
	case s.partial:
		return fmt.Sprintf("This is a part of item %d of %d, too large for one result.", first, list.Count)
	case c.page.More >= paging.Maybe || c.From.isLaterPage():
		return fmt.Sprintf("Items %d-%d of %d on this page.", first, first+s.elements-1, list.Count)
	default:
		return fmt.Sprintf("Items %d-%d of %d.", first, first+s.elements-1, list.Count)
	}
}

// onCut says how to get the rest of this reply.
func (c cutter) onCut(p piece) string {
	switch {
	case c.Sign == nil && c.readOnly:
		return p.what + " Ask for less to see the rest."
	case c.Sign == nil:
		return p.what + " The call succeeded and is not repeated for the rest; use a read to see it."
	case !c.isText && !c.hasFields:
		p.what += " _fields would keep less of each."
	case c.isText && c.OffersFile:
		p.what += " _file: true gives it whole, as a file."
	}
	return p.what + c.goOn(Position{Step: c.From.Step, Path: pathOf(p.stop), Digest: c.digest()})
}

// onNextPage says that the API has more, if it has or may have, and how to get it.
func (c cutter) onNextPage() []string {
	if c.page.More < paging.Maybe {
		return nil
	}
	obstacle := c.page.Obstacle
	switch {
	case c.page.Next == nil:
	case c.Sign == nil:
		obstacle = "this tool takes no _cursor"
	case len(c.page.Next.Encode()) > c.MaxCharacters/2:
		obstacle = "its link or token is too long for a result"
	default:
		return []string{anotherPage(c.page.More) + "." + c.goOn(Position{Step: *c.page.Next})}
	}
	return []string{blockedNote(c.page.More, obstacle)}
}

func anotherPage(more paging.More) string {
	if more == paging.Maybe {
		return "The API may have another page"
	}
	return "The API has another page"
}

func blockedNote(more paging.More, obstacle string) string {
	return fmt.Sprintf("%s, which cannot be followed from here: %s. Use this tool's own paging arguments, "+
		"or narrow the request.", anotherPage(more), text.Line(obstacle))
}

func (c cutter) goOn(p Position) string {
	return fmt.Sprintf(" For more, repeat the call with _cursor: %q", c.Sign(p))
}
