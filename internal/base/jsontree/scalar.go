package jsontree

import "math/bits"

// MeasureScalar returns the length of the string, number or literal with which data begins, or 0 if there is none.
// A tidy one has no escape that could be needless. Bad UTF-8 is let be.
func MeasureScalar(data []byte) (length int, isTidy bool) {
	if data[0] != '"' {
		if length = literalLength(data); isLiteral(data[:length]) {
			return length, true
		}
		return 0, false
	}
	isTidy = true
	for i := nextSpecial(data, 1); i < len(data); i = nextSpecial(data, i+length) {
		if data[i] == '"' {
			return i + 1, isTidy
		}
		if length = escapeLength(data[i:]); length == 0 {
			break
		}
		isTidy = isTidy && data[i+1] != 'u' && data[i+1] != '/'
	}
	return 0, false
}

// nextSpecial returns the place of the first quote, backslash or control character from i on, or the end.
func nextSpecial(data []byte, i int) int {
	for ; i+8 <= len(data); i += 8 {
		if found := needsEscape(wordAt(data, i)); found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(data) && !isSpecial(data[i]) {
		i++
	}
	return i
}

func isSpecial(b byte) bool { return b < ' ' || b == '"' || b == '\\' }
