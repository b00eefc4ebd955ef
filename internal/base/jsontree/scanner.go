package jsontree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"specgate/internal/base/text"
)

// The window grows from the first size to the second, and further only for a value that fills it.
const firstWindow, fullWindow = 4 << 10, 256 << 10

// Scanner cuts a large JSON document into compact pieces, in one pass and without holding the whole. jsontext needs
// one pass to find a value and another to compact it. A Scanner also lets a trailing comma be.
// After a fault it yields nothing more, and End tells of the fault.
type Scanner struct {
	source io.Reader // nil once it has ended
	window []byte    // with room for padding after it
	pos    int
	lines  int // before the window
	err    error
	compactor
}

// SyntaxError says where a document stops being JSON.
type SyntaxError struct {
	Line   int
	Reason string
}

func (e *SyntaxError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// NewScanner returns a Scanner of source.
func NewScanner(source io.Reader) *Scanner { return &Scanner{source: source} }

// ScanBytes returns a Scanner of data.
func ScanBytes(data []byte) *Scanner {
	s := &Scanner{}
	s.Reset(data)
	return s
}

// Reset has the Scanner begin on other data.
func (s *Scanner) Reset(data []byte) {
	window := append(slices.Grow(s.window[:0], len(data)+padding), data...)
	*s = Scanner{window: window, compactor: s.compactor}
}

// Watch has Value tell notice of each field, at any depth, whose name begins with one of the initials.
// It may tell of a field twice.
func (s *Scanner) Watch(initials string, notice func(name, value []byte)) {
	s.notice = notice
	for _, initial := range []byte(initials + `\`) { // an escape may spell any of them
		s.watched[initial] = true
	}
}

// Peek returns the first byte of the next token, or 0 if there is none.
func (s *Scanner) Peek() byte {
	for s.err == nil {
		s.pos = SkipSpace(s.window, s.pos)
		if s.pos < len(s.window) {
			return s.window[s.pos]
		}
		if !s.fill() {
			break
		}
	}
	return 0
}

// Fields reads the object that is next. It calls read with each field's name, which must read the field's value.
func (s *Scanner) Fields(read func(name string)) {
	for s.pos++; s.Peek() == '"'; {
		quoted := s.Value()
		if s.Peek() != ':' {
			s.refuse(errNoColon)
			return
		}
		s.pos++
		read(Unquote(quoted))
		if s.Peek() == ',' {
			s.pos++
		} else if s.Peek() != '}' {
			s.refuse(errNoComma)
		}
	}
	if s.Peek() != '}' {
		s.refuse(errNoName)
		return
	}
	s.pos++
}

// Value reads the next value, and returns it as compact JSON that is good until the next call.
func (s *Scanner) Value() []byte {
	for s.Peek(); s.err == nil; {
		padded := s.window[:len(s.window)+padding]
		clear(padded[len(s.window):])
		value, length, err := s.compact(padded[s.pos:])
		// What stops near the window's end may only have been cut there.
		if s.source != nil && s.pos+length+padding > len(s.window) {
			s.fill()
			continue
		}
		s.pos += length
		if err == nil && utf8.Valid(value) {
			return value
		}
		s.refuse(err)
	}
	return nil
}

// End returns the first fault, which may be that something follows what was read.
func (s *Scanner) End() error {
	if s.Peek() != 0 || s.pos < len(s.window) {
		s.refuse(errors.New("more follows the end of the document"))
	}
	return s.err
}

// fill reads more, and reports whether there was any. What lies before pos may go.
func (s *Scanner) fill() bool {
	if s.source == nil {
		return false
	}
	s.makeRoom()
	held, limit := len(s.window), cap(s.window)-padding
	for len(s.window) < limit && s.source != nil {
		n, err := s.source.Read(s.window[len(s.window):limit])
		s.window = s.window[:len(s.window)+n]
		if err != nil {
			s.source = nil
		}
		if err != nil && !errors.Is(err, io.EOF) {
			s.err = err
		}
	}
	return len(s.window) > held
}

func (s *Scanner) makeRoom() {
	size := cap(s.window)
	if size < fullWindow {
		size = max(firstWindow, 8*size)
	} else if s.pos > 0 {
		s.lines += bytes.Count(s.window[:s.pos], []byte("\n"))
		s.window, s.pos = s.window[:copy(s.window, s.window[s.pos:])], 0
	}
	// Each try at a long value has twice the room of the last, so that all of them cost no more than two.
	size = max(size, 2*(len(s.window)-s.pos))
	if size > cap(s.window) {
		s.window = append(make([]byte, 0, size), s.window...)
	}
}

func (s *Scanner) refuse(cause error) {
	if s.err != nil {
		return
	}
	line := 1 + s.lines + bytes.Count(s.window[:s.pos], []byte("\n"))
	switch {
	case !text.IsValid(s.window[:s.pos]) || s.pos < len(s.window) && s.window[s.pos] == 0:
		s.err = text.ErrEncoding
	case errors.Is(cause, ErrTooDeep):
		s.err = cause
	case s.pos >= len(s.window):
		s.err = &SyntaxError{line, "it ends too soon"}
	default:
		s.err = &SyntaxError{line, cause.Error()}
	}
}
