package redact

import (
	"sync"

	"specgate/internal/openapi/spec"
)

const (
	// worthRemembering is the size from which a reply repeats enough to pay for a seen.
	worthRemembering = 4 << 10
	slots            = 256
)

// seen is what a reply has had lately, since a list repeats its names and many of its values in every item. A text
// takes the slot of any other that falls there, so the size is fixed. A nil seen remembers nothing.
type seen struct {
	fields   [slots]fieldName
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

// fieldName is a field's name, with what it says and what the spec says of its value.
type fieldName struct {
	quoted, spelling string
	name             *name
	// owner are the marks of the object, and marks those of the field.
	owner, marks *spec.Marks
}

func (p *pass) readFieldName(quoted string, owner *spec.Marks) fieldName {
	spelling := content(quoted)
	return fieldName{quoted, spelling, p.name(spelling), owner, owner.Field(bytesOf(spelling))}
}

// field goes by the depth too, since a name such as id comes on every level with other marks.
func (s *seen) field(w *walker, quoted string, owner *spec.Marks) *fieldName {
	slot := &w.lastField
	if s != nil {
		slot = &s.fields[(slotOf(quoted[:len(quoted)-1])+int(quoted[1])*5+w.depth)%slots]
	}
	if slot.quoted != quoted || slot.owner != owner {
		*slot = w.readFieldName(quoted, owner)
	}
	return slot
}

func (s *seen) isHarmless(text string, where setting) bool {
	return s != nil && s.harmless[slotOf(text)] == harmlessText{text, where}
}

func (s *seen) noteHarmless(text string, where setting) {
	if s != nil {
		s.harmless[slotOf(text)] = harmlessText{text, where}
	}
}
