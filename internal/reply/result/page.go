package result

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"specgate/internal/base/text"
	"specgate/internal/reply/paging"
	"specgate/internal/reply/redact"
)

// sheet is a reply that is ready to be cut into results. It does not change, and holds nothing of the call that
// fetched it but what is shown.
type sheet struct {
	Format
	doc                         document
	isText, readOnly, hasFields bool
	// isShortened says that the long texts of its items are cut.
	isShortened bool
	notes       []string
	page        paging.Page
	digest      func() uint32
}

func newSheet(reply *redact.Reply, o Options, notes []string) *sheet {
	s := &sheet{
		Format: o.Format, doc: document{reply.Body, o.Page.List}, notes: notes, page: o.Page,
		isText: reply.Kind == redact.Text, readOnly: o.ReadOnly, hasFields: len(o.Fields) > 0,
	}
	s.digest = sync.OnceValue(func() uint32 { return crc32.ChecksumIEEE(s.doc.value()) })
	if !s.isText {
		s.arrange(o.Fields)
	} else if s.hasFields {
		s.notes = append(s.notes, fieldsNeedJSON)
	}
	switch isEmpty := s.doc.isEmptyList() && !o.Page.List.InRecord; {
	case o.Page.More >= paging.Maybe, o.Page.Loss != "":
	case o.From.isLaterPage() && (isEmpty || o.Page.Vacant):
		s.notes = append(s.notes, noMoreResults)
	case isEmpty && o.ReadOnly:
		advice := text.Clip(text.Line(o.Empty), o.MaxCharacters/3)
		advice = cmp.Or(advice, "Check the ids and spelling, or try fewer or broader filters.")
		s.notes = append(s.notes, "No results. "+advice)
	}
	return s
}

// cutNoteSize is about what the note on a cut takes.
const cutNoteSize = 200

// arrange applies _fields, and settles what each result repeats.
func (s *sheet) arrange(fields []string) {
	doc, note := applyFields(s.doc, fields)
	if note != "" {
		s.notes = append(s.notes, text.Clip(note, min(2000, s.MaxCharacters/3)))
	}
	// An envelope that fills half of every result, or has a long list of its own, is better sent once.
	envelope := len(doc.data) - len(doc.value())
	if doc.list.Crowded || envelope > s.MaxCharacters/2 && len(doc.data) > s.MaxCharacters-cutNoteSize {
		doc.list = paging.List{Crowded: doc.list.Crowded || doc.list.Count > paging.MaxItems}
	}
	if s.Markdown && doc.list.Count > 1 && !s.page.IsRecord && !s.hasFields {
		items := doc.value()
		doc = doc.rewritten(len(items), func(out []byte) []byte { return shortenTexts(out, items) })
		s.isShortened = !bytes.Equal(doc.value(), items)
	}
	s.doc = doc
}

// Rest is what is left of a reply after a result. With it, the next result needs no request and no search.
type Rest struct {
	sheet *sheet
	// stop is where the last result ended.
	stop []spot
}

// Digest is that of every cursor into this reply.
func (r *Rest) Digest() uint32 { return r.sheet.digest() }

// Size is about the bytes that it holds.
func (r *Rest) Size() int { return cap(r.sheet.doc.data) + r.sheet.MaxCharacters }

// Whole returns all of the reply, as the function of that name does.
func (r *Rest) Whole() []byte {
	if r.sheet.isText {
		return r.sheet.doc.data
	}
	shown, _ := redact.Settle(r.sheet.doc.data, r.sheet.DropsRemoved)
	return shown
}

// Render returns the result at a cursor into this reply, and what is left after it, or nil.
func (r *Rest) Render(c Cursor) (Result, *Rest) {
	cutter := cutter{sheet: r.sheet, Cursor: c, from: r.stop}
	if !r.sheet.isText && !slices.Equal(pathOf(r.stop), c.From.Path) {
		cutter.from = locate(r.sheet.doc.value(), c.From.Path)
	}
	shown, stop := cutter.fit()
	if stop == nil {
		return Result{Text: shown}, nil
	}
	return Result{Text: shown}, &Rest{r.sheet, stop}
}

// cutter cuts one result from a sheet.
type cutter struct {
	*sheet
	Cursor
	from []spot
}

// piece is a part of a sheet, as it is shown.
type piece struct {
	text    []byte
	removed int
	// stop is nil if the piece reaches the end. Otherwise what says which part it is.
	stop []spot
	what string
}

// withNotes copies the text only once.
func (p piece) withNotes(notes []string) string {
	var shown strings.Builder
	tail := WithNotes("", notes)
	shown.Grow(len(p.text) + len(tail))
	shown.Write(p.text)
	shown.WriteString(tail)
	return shown.String()
}

// fit finds the largest piece that fits with its notes, which depend on the piece.
func (c cutter) fit() (shown string, stop []spot) {
	for room := c.MaxCharacters; ; {
		p := c.cut(room)
		shown = p.withNotes(c.notesOn(p))
		if len(shown)+len(ClosingLine) <= c.MaxCharacters { // which spares the count
			return shown, p.stop
		}
		size := c.sizeOf(shown)
		if size <= c.MaxCharacters {
			return shown, p.stop
		}
		if room <= 1 { // a key or a number is longer than a whole result
			return clipBeforeNote(shown, c.MaxCharacters), p.stop
		}
		less := room * c.MaxCharacters / size
		if c.MaxBytes == 0 { // an excess in bytes says nothing of how many characters must go
			less = min(less, room-(size-c.MaxCharacters))
		}
		room = max(1, less-8, room/4)
	}
}

// sizeOf is in characters. Bytes count at the rate between the two limits.
func (f Format) sizeOf(shown string) int {
	shown = Closed(shown)
	size := utf8.RuneCountInString(shown)
	if f.MaxBytes > 0 {
		size = max(size, (len(shown)*f.MaxCharacters+f.MaxBytes-1)/f.MaxBytes)
	}
	return size
}

// clipBeforeNote spares the last note, which says how to go on.
func clipBeforeNote(shown string, size int) string {
	at := strings.LastIndex(shown, "\n"+notePrefix)
	if at < 0 || len(shown)-at >= size {
		return text.Clip(shown, size)
	}
	return text.Clip(shown[:at], size-(len(shown)-at)) + shown[at:]
}

func (c cutter) cut(room int) piece {
	if !c.isText {
		return c.cutJSON(room)
	}
	part, stop := sliceText(c.doc.data, c.From.Path, room)
	p := piece{text: part, removed: redact.Count(part), stop: stop, what: "The text is cut here."}
	if stop != nil && c.page.IsRecord {
		p.text = append(slices.Clip(p.text), redact.CutMarker...)
	}
	if len(c.From.Path) > 0 && c.page.IsRecord {
		p.text = append([]byte(redact.CutMarker), p.text...)
	}
	if c.Markdown {
		p.text = []byte(quote(string(p.text)))
	}
	return p
}

// fitsWhole holds a list to its most items, and a record only to the room.
func (c cutter) fitsWhole(room int) bool {
	data, list := c.doc.data, c.doc.list
	if c.from != nil || len(data) > utf8.UTFMax*room {
		return false
	}
	if c.DropsRemoved && len(data) > room {
		data, _ = redact.Settle(data, true)
	}
	fits := len(data) <= room || utf8.RuneCount(data) <= room
	return fits && (c.page.IsRecord || list.Count <= paging.MaxItems && !list.Crowded)
}

func (c cutter) cutJSON(room int) (p piece) {
	page, list := c.doc.data, c.doc.list
	if !c.fitsWhole(room) {
		room -= utf8.RuneCount(c.doc.before()) + utf8.RuneCount(c.doc.after())
		s := &slicer{
			data: c.doc.value(), room: room, size: room, drop: c.DropsRemoved, crowded: list.Crowded,
			isList: list.Found() && !c.page.IsRecord,
		}
		_, p.stop = s.slice(0, c.from)
		page, p.what = c.doc.around(s.out), c.describe(s)
	}
	p.text, p.removed = redact.Settle(page, c.DropsRemoved)
	if c.Markdown {
		p.text = []byte(markdown(p.text, list.Path))
	}
	return p
}
