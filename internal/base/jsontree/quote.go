package jsontree

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// longText is the length from which a text is quoted a word at a time. A result is JSON inside a string, with a quote
// in every ten bytes, and the library takes three times as long over it.
const longText = 256

// AppendQuote appends text as a JSON string, escaping only what JSON demands.
func AppendQuote(out []byte, text string) []byte {
	if len(text) < longText || !utf8.ValidString(text) {
		out, _ = jsontext.AppendQuote(out, text) // bad UTF-8 is reported, but also replaced
		return out
	}
	out = append(out, '"')
	for rest := []byte(text); len(rest) > 0; {
		const most = 1 << 10 // which bounds the room to spare
		out = slices.Grow(out, 2*most+8)
		read, written := escapeWords(out[len(out):cap(out)], rest[:min(len(rest), most)])
		out, rest = out[:len(out)+written], rest[read:]
		if read < most && len(rest) > 0 {
			out, rest = appendEscaped(out, rest[0]), rest[1:]
		}
	}
	return append(out, '"')
}

// escapeWords copies text with a backslash before each quote and backslash. It stops at a control character, or where
// less than a word is left.
func escapeWords(out, text []byte) (read, written int) {
	for read+8 <= len(text) {
		word := wordAt(text, read)
		binary.LittleEndian.PutUint64(out[written:written+8], word)
		found := needsEscape(word)
		if found == 0 {
			read, written = read+8, written+8
			continue
		}
		plain := bits.TrailingZeros64(found) / 8
		read, written = read+plain, written+plain
		if text[read] < ' ' {
			break
		}
		out[written], out[written+1] = '\\', text[read]
		read, written = read+1, written+2
	}
	return read, written
}

func appendEscaped(out []byte, b byte) []byte {
	if !isSpecial(b) {
		return append(out, b)
	}
	var room [len(`"\u0000"`)]byte
	quoted, _ := jsontext.AppendQuote(room[:0], []byte{b}) // it is ASCII
	return append(out, quoted[1:len(quoted)-1]...)
}

// Unquote returns the content of a valid JSON string.
func Unquote(quoted []byte) string {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted[1 : len(quoted)-1])
	}
	text, _ := jsontext.AppendUnquote(nil, quoted) // bad UTF-8 is reported, but also replaced
	return string(text)
}
