package redact

import (
	"errors"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/spec"
)

// cleanJSON returns a document as compact JSON without its secrets, or errNotJSON.
// That may be s itself, so nobody writes to it.
func (p *pass) cleanJSON(s string, marks *spec.Marks) ([]byte, error) {
	w := walker{pass: p, reader: reader{s: s}, isReply: true}
	if len(s) >= worthRemembering {
		w.seen = spareSeen.Get().(*seen)
		defer w.seen.forget()
	}
	err := w.document(place{marks: marks})
	if errors.Is(err, jsontree.ErrTooDeep) && !isJSON(s) {
		return nil, errNotJSON
	}
	if err != nil {
		return nil, err
	}
	if p.vault != nil {
		p.vault.isJSON = true
	}
	isCompact := !w.isUntidy
	if isCompact && len(p.edits) == 0 && p.err == nil && p.vault == nil {
		return bytesOf(s), nil
	}
	cleaned, err := p.apply(s)
	if err != nil {
		return nil, err
	}
	if isCompact {
		return cleaned, nil
	}
	return compact(cleaned), nil
}

// walker finds the secrets of JSON, in one reading.
type walker struct {
	*pass
	reader
	// isReply is false for JSON that a text holds.
	isReply bool
	// counted is how much of the text has been spent.
	counted int
	// doubts are the fields, of all open objects, that wait for their neighbours.
	doubts []doubt
	// seen may be nil.
	seen *seen
}

// place is what is known of a value before it is read.
type place struct {
	marks *spec.Marks
	// name is that of the field that holds the value, or the list that it is in.
	name name
	// floor is the least weight of the fields here, which lie inside a secret.
	floor weight
	standing
}

// standing is apart so that a place has four fields, the most that the compiler keeps in registers.
type standing struct {
	// sealed says that it is a part or an item of a record that calls itself a secret.
	sealed bool
	inList bool
}

// document walks the whole text. It finds nothing if that is no JSON, or is nested too deeply.
func (w *walker) document(at place) error {
	first := len(w.edits)
	err := w.walk(at)
	if err != nil {
		w.edits = w.edits[:first]
	}
	return err
}

func (w *walker) walk(at place) (err error) {
	defer catchFault(&err)
	w.expectMore()
	if at.marks.Secret() && !w.atContainer() {
		w.item(at)
	} else {
		w.value(at)
	}
	if w.goesOn() {
		w.expectEnd()
	}
	return nil
}

// more moves to the next element of the open object or list. It reports false at its end, or if the work must stop.
func (w *walker) more(closer byte) bool { return w.goesOn() && w.next(closer) }

// goesOn counts what has been read since it was last asked.
func (w *walker) goesOn() bool {
	read := w.i - w.counted
	w.counted = w.i
	return w.spend(1 + read)
}

// skipValue moves past any value, and returns its place.
func (w *walker) skipValue() span {
	from := w.i
	switch w.s[from] {
	case '{':
		for w.open(); w.more('}'); {
			w.key()
			w.skipValue()
		}
	case '[':
		for w.open(); w.more(']'); {
			w.skipValue()
		}
	default:
		w.scalar()
	}
	return span{from, w.i}
}

func (w *walker) value(at place) {
	switch w.s[w.i] {
	case '{':
		w.object(at)
	case '[':
		w.list(at)
	default:
		w.search(w.scalar(), at.name.setting())
	}
}

// search finds the secrets inside a scalar that is not itself one.
func (w *walker) search(value span, where setting) {
	first := len(w.edits)
	if w.s[value.from] != '"' {
		number := value.of(w.s)
		if len(number) >= shortestCredential && w.HoldsCredential(number) || slices.Contains(w.short, number) {
			w.remove(value, w.wholeTextForm())
		}
		return
	}
	escaped := w.s[value.from+1 : value.to-1]
	if len(escaped) < shortestText || w.seen.isHarmless(escaped, where) {
		return
	}
	w.findInEscaped(escaped, where)
	if len(w.edits) == first {
		w.seen.noteHarmless(escaped, where)
		return
	}
	if found := w.merge(first); found[0] == (edit{0, offset(len(escaped)), asText}) {
		found[0] = edit{offset(value.from), offset(value.to), w.wholeTextForm()}
		return
	}
	w.shift(first, value.from+1)
}

func (w *walker) wholeTextForm() form {
	if w.isReply {
		return asWholeText
	}
	return asValue
}

// findInEscaped finds the secrets in the inside of a JSON string.
func (p *pass) findInEscaped(escaped string, where setting) {
	if strings.IndexByte(escaped, '\\') < 0 {
		p.findInText(escaped, where)
		return
	}
	buffer := p.borrow(len(escaped))
	if buffer == nil {
		p.findInText(escaped, where)
		return
	}
	first := len(p.edits)
	p.findInString(textOf(appendUnescaped(buffer, escaped)), where)
	p.giveBack(len(escaped))
	if len(p.edits) > first && p.err == nil {
		traceBack(p.merge(first), escaped)
	}
}

// findInString reads a string as JSON if it is that, and else as text.
func (p *pass) findInString(s string, where setting) {
	c := byteAt(s, skip(s, 0, blanks))
	if (c == '{' || c == '[' || c == '"') && isJSON(s) && p.findInEmbedded(s, where) {
		return
	}
	p.findInText(s, where)
}

// findInEmbedded finds the secrets of valid JSON that a text holds, and reports whether it could.
func (p *pass) findInEmbedded(s string, where setting) bool {
	var at place
	if where == inPaging {
		at.name.traits = pages | pagingBlock
	}
	w := walker{pass: p, reader: reader{s: s}}
	return w.document(at) == nil
}
