package redact

import (
	"sync"
)

const (
	// worthRemembering is the size from which a reply repeats enough to pay for a seen.
	worthRemembering = 4 << 10
	slots            = 256
)

// seen is what a reply has had lately, since a list repeats its names and many of its values in every item. A text
// takes the slot of any other that falls there, so the size is fixed. A nil seen remembers nothing.
type seen struct {
	names [slots]seenName
	// last is the slot of the name that was read last.
	last     int
	harmless [slots]harmlessText
}

// spareSeen holds empty ones, since each is as large as many a reply.
var spareSeen = sync.Pool{New: func() any { return new(seen) }}

// forget leaves nothing of one reply for the next.
func (s *seen) forget() {
	*s = seen{}
	spareSeen.Put(s)
}

// harmlessText held no secret in its setting.
type harmlessText struct {
	text  string
	where setting
}

// slotOf goes by a text's length and three of its bytes, which is far cheaper than a hash. The text is not empty.
func slotOf(text string) int {
	last := len(text) - 1
	return (last*29 + int(text[0])*7 + int(text[last/2])*3 + int(text[last])*13) % slots
}

func (s *seen) isHarmless(text string, where setting) bool {
	return s != nil && s.harmless[slotOf(text)] == harmlessText{text, where}
}

func (s *seen) noteHarmless(text string, where setting) {
	if s != nil {
		s.harmless[slotOf(text)] = harmlessText{text, where}
	}
}
