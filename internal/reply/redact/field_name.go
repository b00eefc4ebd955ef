package redact

import (
	"strings"

	"specgate/internal/openapi/spec"
)

// fieldName is the name of a field, with what it says and what the spec says of its value.
type fieldName struct {
	spelling string
	name     name
	marks    *spec.Marks
}

// seenName is a field's name that holds no secret, as it was met in an object with the marks of owner.
type seenName struct {
	fieldName
	quoted string
	owner  *spec.Marks
	// follower is the slot of the name that came after it. Another may be there by now.
	follower int
}

// fieldName moves past a field's name to its value.
func (w *walker) fieldName(owner *spec.Marks) fieldName {
	s := w.seen
	if s == nil {
		field, _ := w.readFieldName(w.key(), owner)
		return field
	}
	// A list has the same names in every item, in the same order.
	slot := s.names[s.last].follower
	if known := &s.names[slot]; known.quoted != "" && known.owner == owner && strings.HasPrefix(w.s[w.i:], known.quoted) {
		w.i, s.last = w.i+len(known.quoted), slot
		w.expect(':')
		return known.fieldName
	}
	key := w.key()
	quoted := key.of(w.s)
	// The depth counts too, since a name such as id comes on every level with other marks.
	slot = (slotOf(quoted[:len(quoted)-1]) + int(quoted[1])*5 + w.depth) % slots
	s.names[s.last].follower, s.last = slot, slot
	if known := &s.names[slot]; known.quoted == quoted && known.owner == owner {
		return known.fieldName
	}
	field, isHarmless := w.readFieldName(key, owner)
	if isHarmless {
		s.names[slot] = seenName{fieldName: field, quoted: quoted, owner: owner}
	}
	return field
}

// readFieldName also searches the name, which may itself hold a secret.
func (w *walker) readFieldName(key span, owner *spec.Marks) (field fieldName, isHarmless bool) {
	before, spelling := len(w.edits), content(key.of(w.s))
	w.search(key, inProse)
	return fieldName{spelling, w.name(spelling), owner.Field(bytesOf(spelling))}, len(w.edits) == before
}
