package jsontree

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/bits"
)

const (
	// padding is how many zeros follow the input. They end every token, and let it be read a word at a time.
	padding = 16
	// maxScanDepth is far past MaxDepth, so that one deep value costs only those who parse it.
	maxScanDepth = 10_000
)

var (
	errNoName    = errors.New("a field's name must be in double quotes")
	errNoColon   = errors.New("a colon is missing after a field's name")
	errNoComma   = errors.New("a comma or a closing bracket is missing")
	errNoValue   = errors.New("a value is missing or misspelled")
	errBadString = errors.New("a string is not closed, or holds a control character or an escape that JSON lacks")
)

// compactor checks a JSON value while it copies it without white space.
type compactor struct {
	out     []byte
	open    []container
	watched [256]bool
	notice  func(name, value []byte)
}

// container is an open array or object.
type container struct {
	closer byte
	// Where the name and the value of the field at hand begin in out, if it is watched.
	nameAt, valueAt int
}

// due is what may come next.
type due int

const (
	dueValue due = iota
	dueItem      // or the end of the array
	dueName      // or the end of the object
	dueComma     // or the end of the container
)

// compact reads the value at the start of the padded input. It returns its length there, or the place of its fault.
// This loop is the largest cost of a start, so it is flat, with i the place in the input and o the place in out.
func (c *compactor) compact(in []byte) (value []byte, length int, err error) {
	if len(c.out) < len(in) {
		c.out = make([]byte, cap(in))
	}
	c.open = c.open[:0]
	out, i, o, next := c.out, 0, 0, dueValue
	var inner container
	for {
		b := in[i]
		switch {
		case isSpace(b):
			i = SkipIndent(in, i+1)
			continue
		case b == '"' && next != dueComma:
			copied, closed := copyString(out[o:], in[i:])
			if !closed {
				return nil, i + copied, errBadString
			}
			start := o
			i, o = i+copied, o+copied
			if next != dueName {
				break
			}
			if in[i] != ':' {
				i = SkipSpace(in, i)
			}
			if in[i] != ':' {
				return nil, i, errNoColon
			}
			out[o] = ':'
			i, o, next = i+1, o+1, dueValue
			if in[i] == ' ' {
				i++
			}
			if c.watched[out[start+1]] {
				inner.nameAt, inner.valueAt = start, o
			}
			continue
		case b == inner.closer && next != dueValue:
			if out[o-1] == ',' {
				o--
			}
			out[o] = b
			i, o = i+1, o+1
			inner, c.open = c.open[len(c.open)-1], c.open[:len(c.open)-1]
		case b == ',' && next == dueComma: // after white space
			out[o] = ','
			i, o, next = i+1, o+1, inner.dueElement()
			continue
		case next == dueComma:
			return nil, i, errNoComma
		case next == dueName:
			return nil, i, errNoName
		case b == '{' || b == '[':
			if len(c.open) == maxScanDepth {
				return nil, i, ErrTooDeep
			}
			out[o] = b
			c.open, inner = append(c.open, inner), container{closer: b + ('}' - '{')}
			i, o, next = i+1, o+1, inner.dueElement()
			continue
		default:
			end := i + literalLength(in[i:])
			if !isLiteral(in[i:end]) {
				return nil, end, errNoValue
			}
			i, o = end, o+copy(out[o:], in[i:end])
		}

		// A value has ended.
		if len(c.open) == 0 {
			return out[:o], i, nil
		}
		if inner.valueAt != 0 {
			c.notice(unquoted(out[inner.nameAt:inner.valueAt-1]), out[inner.valueAt:o])
			inner.valueAt = 0
		}
		next = dueComma
		if in[i] == ',' {
			out[o] = ','
			i, o, next = i+1, o+1, inner.dueElement()
		}
		if in[i] == '\n' {
			i = SkipIndent(in, i+1)
		}
	}
}

func (c container) dueElement() due {
	if c.closer == '}' {
		return dueName
	}
	return dueItem
}

// copyString copies the string at the start of the padded input, as far as it is good.
func copyString(out, in []byte) (copied int, closed bool) {
	out[0] = '"'
	for i := 1; ; {
		word := wordAt(in, i)
		binary.LittleEndian.PutUint64(out[i:i+8], word)
		found := needsEscape(word)
		if found == 0 {
			i += 8
			continue
		}
		i += bits.TrailingZeros64(found) / 8
		if in[i] == '"' {
			return i + 1, true
		}
		length := escapeLength(in[i:])
		if length == 0 {
			return i, false
		}
		i += copy(out[i:], in[i:i+length])
	}
}

func unquoted(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	return []byte(Unquote(quoted))
}
