package jsontree

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// Indentation and text are most of a spec, so they are passed eight bytes at a time.
// A byte times eachByte is a word that holds it eight times.
const (
	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// wordAt slices at both ends, which spares the compiler's guard against an empty slice.
func wordAt(data []byte, i int) uint64 { return binary.LittleEndian.Uint64(data[i : i+8]) }

// SkipSpace returns the first place from i on that is not JSON's white space.
func SkipSpace(data []byte, i int) int {
	for i < len(data) && isSpace(data[i]) {
		i = SkipIndent(data, i+1)
	}
	return i
}

func isSpace(b byte) bool { return b <= ' ' && (b == '\n' || b == ' ' || b == '\r' || b == '\t') }

// SkipIndent returns the first place from i on that is not a space.
func SkipIndent(data []byte, i int) int {
	for ; i+8 <= len(data); i += 8 {
		if others := wordAt(data, i) ^ ' '*eachByte; others != 0 {
			return i + bits.TrailingZeros64(others)/8
		}
	}
	for i < len(data) && data[i] == ' ' {
		i++
	}
	return i
}

// IsQuotable reports whether text can stand between JSON's quotes as it is.
func IsQuotable(text []byte) bool { return nextSpecial(text, 0) == len(text) }

// needsEscape sets the high bit of the first byte in word that is a quote, a backslash or a control character.
// Later bits mean nothing.
func needsEscape(word uint64) uint64 {
	// A byte less than what is taken from it borrows, and so gains a high bit. With its second bit flipped, a quote
	// comes right after the control characters.
	quoteOrControl := (word ^ 2*eachByte) - (' '+1)*eachByte
	backslash := (word ^ '\\'*eachByte) - eachByte
	return (quoteOrControl | backslash) &^ word & highBits
}

// escapeLength returns the length of the JSON escape at the start of data, or 0 if there is none.
func escapeLength(data []byte) int {
	if len(data) < 2 || data[0] != '\\' {
		return 0
	}
	switch data[1] {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return 2
	case 'u':
		if len(data) >= 6 && isHex(data[2]) && isHex(data[3]) && isHex(data[4]) && isHex(data[5]) {
			return 6
		}
	}
	return 0
}

func isDigit(b byte) bool { return b-'0' < 10 }

func isHex(b byte) bool { return isDigit(b) || b|0x20-'a' < 6 }

func literalLength(data []byte) int {
	for i, b := range data {
		if b <= ' ' || b == ',' || b == '}' || b == ']' {
			return i
		}
	}
	return len(data)
}

// isLiteral reports whether word is exactly one JSON number, boolean or null.
func isLiteral(word []byte) bool {
	switch string(word) {
	case "true", "false", "null", "0":
		return true
	case "":
		return false
	}
	if word[0] != '0' && !slices.ContainsFunc(word, func(b byte) bool { return !isDigit(b) }) {
		return true
	}
	value := jsontext.Value(word)
	return value.Kind() == '0' && !isSpace(word[0]) && !isSpace(word[len(word)-1]) && value.IsValid()
}

// IsNumber reports whether text is exactly one JSON number.
func IsNumber(text string) bool { return isLiteral([]byte(text)) && text[0] <= '9' }
