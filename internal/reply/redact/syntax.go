package redact

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"specgate/internal/base/jsontree"
)

// The library finds JSON within a text. The rest of this file reads only what is known to be valid, and does so
// by hand because a secret's place has to be traced back through escapes, and without a copy of each string.

func isJSON(s string) bool {
	return jsontree.Read(bytesOf(s), func(dec *jsontext.Decoder) error {
		_, err := dec.ReadValue()
		return err
	}) == nil
}

// jsonFinder does not try again what has once failed to parse, which keeps its cost linear.
type jsonFinder struct{ brokenUntil int }

// end returns the end of the JSON value that begins at i, or i if there is none.
func (f *jsonFinder) end(s string, i int) int {
	if i < f.brokenUntil {
		return i
	}
	length := 0
	err := jsontree.Read(bytesOf(s[i:]), func(dec *jsontext.Decoder) error {
		value, err := dec.ReadValue()
		if err != nil {
			return err
		}
		length = len(value)
		return io.EOF // what follows need not be JSON
	})
	if length > 0 {
		return i + length
	}
	f.brokenUntil = len(s)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		f.brokenUntil = i + int(syntax.ByteOffset)
	}
	return i
}

// escape reads the escape with which s begins.
func escape(s string) (r rune, width int) {
	if s[1] != 'u' {
		return rune("\"\\/\b\f\n\r\t"[strings.IndexByte(`"\/bfnrt`, s[1])]), 2
	}
	r = hexRune(s[2:6])
	if !utf16.IsSurrogate(r) {
		return r, 6
	}
	if strings.HasPrefix(s[6:], `\u`) {
		if pair := utf16.DecodeRune(r, hexRune(s[8:12])); pair != utf8.RuneError {
			return pair, 12
		}
	}
	return utf8.RuneError, 6
}

func hexRune(digits string) rune {
	n, _ := strconv.ParseInt(digits, 16, 32)
	return rune(n)
}

// appendUnescaped appends what the inside of a JSON string stands for.
func appendUnescaped(out []byte, escaped string) []byte {
	for {
		i := strings.IndexByte(escaped, '\\')
		if i < 0 {
			return append(out, escaped...)
		}
		r, width := escape(escaped[i:])
		out = utf8.AppendRune(append(out, escaped[:i]...), r)
		escaped = escaped[i+width:]
	}
}

// content returns the text of a JSON string, and any other value as it is spelled.
func content(value string) string {
	if value[0] != '"' {
		return value
	}
	inside := value[1 : len(value)-1]
	if strings.IndexByte(inside, '\\') < 0 {
		return inside
	}
	return textOf(appendUnescaped(make([]byte, 0, len(inside)), inside))
}

// traceBack moves sorted edits from a string's text to the same places in its escaped spelling.
func traceBack(edits []edit, escaped string) {
	read, decoded := 0, 0
	advance := func(target int32) int32 {
		for decoded < int(target) {
			ahead := int(target) - decoded
			plain := strings.IndexByte(escaped[read:read+ahead], '\\')
			if plain < 0 {
				read, decoded = read+ahead, decoded+ahead
				break
			}
			r, width := escape(escaped[read+plain:])
			read, decoded = read+plain+width, decoded+plain+utf8.RuneLen(r)
		}
		return offset(read)
	}
	for i := range edits {
		e := &edits[i]
		e.from = advance(e.from)
		e.to = advance(e.to)
		if e.form >= asValue {
			e.form++
		}
	}
}

// compact takes white space and needless escapes out of JSON. It works in place, since nothing grows.
func compact(data []byte) []byte {
	r, out := reader{s: textOf(data)}, data[:0]
	for c := r.peek(); c != 0; c = r.peek() {
		if c != '"' {
			out, r.i = append(out, c), r.i+1
			continue
		}
		out = appendRespelled(out, r.scalar().of(r.s))
	}
	return out
}

// appendRespelled appends a JSON string with only the escapes that JSON demands.
func appendRespelled(out []byte, quoted string) []byte {
	if quoted == removedText {
		return append(out, quoted...)
	}
	for {
		i := strings.IndexByte(quoted, '\\')
		if i < 0 {
			return append(out, quoted...)
		}
		r, width := escape(quoted[i:])
		out = append(out, quoted[:i]...)
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r < ' ':
			out = append(out, quoted[i:i+width]...)
		default:
			out = utf8.AppendRune(out, r)
		}
		quoted = quoted[i+width:]
	}
}
