package redact

// A reply is checked to be JSON in the same reading that finds its secrets. A reader takes exactly what the library
// takes, and hands out no token that it has not checked. At a fault it panics, and catchFault makes an error of that:
// so no finder ever holds half a token, and none has to ask.

import (
	"errors"

	"specgate/internal/base/jsontree"
)

var errNotJSON = errors.New("it is not JSON")

// reader moves through JSON. Between its calls, i is at the start or just past the end of a value.
type reader struct {
	s     string
	i     int
	depth int
	// opened counts the objects and lists so far, and isEmpty says that nothing has been read of the last.
	opened  int
	isEmpty bool
	// isUntidy says that white space was met between tokens, or an escape that may be needless.
	isUntidy bool
}

// syntaxFault is a reader's panic.
type syntaxFault struct{ error }

// catchFault is deferred around a reader's work.
func catchFault(err *error) {
	switch cause := recover().(type) {
	case nil:
	case syntaxFault:
		*err = cause.error
	default:
		panic(cause)
	}
}

// peek moves past white space, and returns the byte that follows, or 0 at the end.
func (r *reader) peek() byte {
	if r.i < len(r.s) && r.s[r.i] > ' ' {
		return r.s[r.i]
	}
	return r.peekPastSpace()
}

func (r *reader) peekPastSpace() byte {
	if end := jsontree.SkipSpace(bytesOf(r.s), r.i); end > r.i {
		r.i, r.isUntidy = end, true
	}
	if r.i == len(r.s) {
		return 0
	}
	return r.s[r.i]
}

// expect moves past a comma or a colon, to the start of what must follow it.
func (r *reader) expect(separator byte) {
	if r.peek() != separator {
		panic(syntaxFault{errNotJSON})
	}
	r.i++
	r.expectMore()
}

func (r *reader) expectMore() {
	if r.peek() == 0 {
		panic(syntaxFault{errNotJSON})
	}
}

func (r *reader) expectEnd() {
	r.peek()
	if r.i < len(r.s) {
		panic(syntaxFault{errNotJSON})
	}
}

func (r *reader) atContainer() bool { return r.s[r.i] == '{' || r.s[r.i] == '[' }

func (r *reader) open() {
	r.i, r.opened, r.depth, r.isEmpty = r.i+1, r.opened+1, r.depth+1, true
	if r.depth > jsontree.MaxDepth {
		panic(syntaxFault{jsontree.ErrTooDeep})
	}
}

// next moves to the next element of the open object or list, or else closes it and reports false.
func (r *reader) next(closer byte) bool {
	isFirst := r.isEmpty
	r.isEmpty = false
	switch {
	case r.peek() == closer:
		r.i, r.depth = r.i+1, r.depth-1
		return false
	case isFirst:
		r.expectMore()
	default:
		r.expect(',')
	}
	return true
}

// key moves past a field's name to its value, and returns the name's place.
func (r *reader) key() span {
	if r.s[r.i] != '"' {
		panic(syntaxFault{errNotJSON})
	}
	key := r.scalar()
	r.expect(':')
	return key
}

// scalar moves past a string, a number or a literal, and returns its place.
func (r *reader) scalar() span {
	from := r.i
	length, isTidy := jsontree.MeasureScalar(bytesOf(r.s)[from:])
	if length == 0 {
		panic(syntaxFault{errNotJSON})
	}
	r.i += length
	r.isUntidy = r.isUntidy || !isTidy
	return span{from, r.i}
}
