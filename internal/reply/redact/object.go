package redact

import (
	"strings"

	"specgate/internal/openapi/spec"
)

// maxDoubts is how many fields of one object wait for the rest of it. Only a map has more.
const maxDoubts = 64

// doubt is a field whose neighbours may decide whether it is secret.
type doubt struct {
	value span
	name  name
	// flat says that the value is an object or a list with none inside it.
	flat bool
}

func (w *walker) object(at place) {
	from, firstDoubt := w.i, len(w.doubts)
	r := newRecord(at)
	hasSecretKey := false
	for w.open(); w.more('}'); {
		field := w.fieldName(at.marks)
		n, start := field.name, w.i
		hasSecretKey = hasSecretKey || at.floor >= probable && isSecretKey(field.spelling, n)
		w.field(at.field(n, field.marks, &r))
		r.note(w.pass, n, w.s[start:w.i])
		if len(w.doubts) >= firstDoubt+maxDoubts {
			w.decide(&r, firstDoubt)
		}
	}
	w.decide(&r, firstDoubt)
	if hasSecretKey {
		w.remove(span{from, w.i}, asValue)
	}
}

// isSecretKey knows the key of a map such as "tokens", whose keys are the secrets.
func isSecretKey(spelling string, n name) bool {
	if n.weight > innocent || n.is(describes) || len(spelling) < 10 {
		return false
	}
	return shapeOf(spelling) >= random || isDigit(spelling[len(spelling)-1]) && shapeOf(spelling) == coded
}

// field returns the place of one of an object's fields, by what is known of its record so far.
func (at place) field(n name, marks *spec.Marks, r *record) place {
	inner := place{marks: marks, name: n.within(at.floor)}
	inner.sealed = n.is(listsItems) && r.has(secretListKind) || n.is(wraps) && r.sealed
	switch {
	case n.weight == alwaysRemoved || n.weight == neverRemoved:
	case at.name.is(pagingBlock) && n.is(mayPage|links|pages):
		inner.name = name{traits: n.traits | pages | pagingBlock}
	case n.is(links) && (at.name.is(pages) || r.leadsOn):
		inner.name = name{traits: n.traits | pages}
	case at.name.is(glossary):
		inner.name = n.atMost(suspect)
	case n.weight >= probable || !inner.name.is(inherited):
		inner.floor = inner.name.floor()
	case at.floor >= probable:
		inner.floor = at.floor
	}
	return inner
}

func (w *walker) field(at place) {
	n, from, opened := at.name, w.i, w.opened
	isMarked := at.marks.Secret()
	switch {
	case w.s[from] == 'n' || n.weight == neverRemoved:
		w.value(place{})
	case n.weight == alwaysRemoved:
		w.remove(w.skipValue(), asValue)
	case w.failure && (n.weight >= probable || isMarked) && isComplaintValue(ahead(w.s, from, longestComplaint)):
		w.value(place{})
	case isMarked:
		w.remove(w.skipValue(), asValue)
	case n.is(identifies) && w.atPlainID(n):
		w.scalar()
	case w.atContainer():
		w.value(at)
		if n.is(holds | payload) {
			w.doubts = append(w.doubts, doubt{span{from, w.i}, name{traits: n.traits}, w.opened == opened+1})
		}
	case n.weight > innocent || n.is(holds|payload|mayPage) && !n.is(pages):
		w.doubts = append(w.doubts, doubt{value: w.scalar(), name: n})
	default:
		w.value(at)
	}
}

// atPlainID knows, under the name of an id, one that only looks like a secret: the public half of an AWS key, or the
// UUID that makes a request safe to repeat.
func (w *walker) atPlainID(n name) bool {
	const longest = 36
	if n.weight == innocent && !hasAnyPrefix(w.s[w.i:], `"AKIA`, `"ASIA`) || w.s[w.i] != '"' {
		return false
	}
	value, _, _ := strings.Cut(ahead(w.s, w.i+1, longest+1), `"`)
	isKeyID := len(value) == 20 && consistsOf(value, capitals+digits) && n.weight == innocent
	return (isKeyID || isUUID(value) && n.weight == certain) && !w.HoldsCredential(value)
}

// decide settles the doubts from first on, by what is known of their record.
func (w *walker) decide(r *record, first int) {
	for _, d := range w.doubts[first:] {
		if !w.goesOn() {
			break
		}
		value, n := d.value.of(w.s), r.weigh(w.pass, d.name)
		switch {
		case value[0] == '{' || value[0] == '[':
			w.decideContainer(d, n)
		case r.continuesList(d.name, value):
			w.search(d.value, inPaging)
		case n.weight > innocent && n.condemns(content(value)):
			w.remove(d.value, asValue)
		default:
			w.search(d.value, inProse)
		}
	}
	w.doubts = w.doubts[:first]
}

// decideContainer removes an object or a list that its record has shown to be secret. A flat object keeps its keys.
func (w *walker) decideContainer(d doubt, n name) {
	value := d.value.of(w.s)
	switch {
	case n.weight < likely || strings.TrimSpace(value[1:len(value)-1]) == "":
	case d.flat && value[0] == '{' && d.name.is(payload):
		fields := walker{pass: w.pass, reader: reader{s: value}}
		for fields.open(); fields.more('}'); {
			fields.key()
			if secret := fields.skipValue(); secret.of(value) != `""` && secret.of(value) != "null" {
				w.remove(span{d.value.from + secret.from, d.value.from + secret.to}, asValue)
			}
		}
	default:
		w.remove(d.value, asValue)
	}
}
