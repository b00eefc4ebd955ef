package redact

import "strings"

func (w *walker) list(at place) {
	from, firstEdit, opened := w.i, len(w.edits), w.opened
	inner := at
	inner.marks, inner.inList = at.marks.Item(), true
	if inner.floor == suspect {
		inner.floor = innocent // the records under "keys" are mostly ids and public halves
	}
	var previous span
	holdsSecret := false
	w.open()
	for count := 1; w.more(']'); count++ {
		start, isScalar := w.i, !w.atContainer()
		holdsSecret = w.item(inner) || holdsSecret
		current := span{start, w.i}
		if isScalar && previous.found() && w.s[previous.from] == '"' {
			w.follow(previous, current, w.labelCeiling(count, at.inList))
		}
		previous = current
	}
	// A list of nothing but secrets goes as one.
	if holdsSecret && w.opened == opened+1 && at.name.weight >= likely && !at.inList {
		w.edits = w.edits[:firstEdit]
		w.remove(span{from, w.i}, asValue)
	}
}

// labelCeiling returns the most that an item can say of the one after it, which is number count and has been read.
func (w *walker) labelCeiling(count int, isRow bool) weight {
	switch isPair := count == 2 && w.peek() == ']'; {
	case isPair && isRow:
		return certain
	case isPair || count == 2 && isRow:
		return probable // ["password", "email"] lists names
	default:
		return suspect
	}
}

// item walks a list's item, and reports whether it was itself a secret.
func (w *walker) item(at place) bool {
	if w.s[w.i] != 'n' && at.marks.Secret() {
		w.remove(w.skipValue(), asValue)
		return true
	}
	if at.name.weight < suspect || w.atContainer() {
		w.value(at)
		return false
	}
	value := w.scalar()
	if text := content(value.of(w.s)); !at.name.condemns(text) || at.name.is(secretKind) && isFieldName(text) {
		w.search(value, inProse)
		return false
	}
	w.remove(value, asValue)
	return true
}

// follow judges a scalar by the string before it: ["--token", "..."], or the pair ["X-Api-Key", "..."].
func (w *walker) follow(previous, current span, ceiling weight) {
	if previous.to-previous.from > longestName {
		return
	}
	label, value := content(previous.of(w.s)), content(current.of(w.s))
	var n name
	switch {
	case strings.HasPrefix(current.of(w.s), `"-p`) && isJoinedPassword(value, behind(w.s, current.from, longestCommand)):
		w.remove(span{current.from + len(`"-p`), current.to - 1}, asText)
	case strings.HasPrefix(label, "-"):
		n = w.optionName(label, behind(w.s, previous.from, longestCommand), value)
	case ceiling == suspect && !isRandom(ahead(value, 0, longestShape)): // spares a long list the reading of names
	case !isFieldName(value):
		n = w.name(label).atMost(ceiling)
	}
	if n.condemns(value) {
		w.remove(current, asValue)
	}
}
