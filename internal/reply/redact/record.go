package redact

import "strings"

// record is what the fields of one object say about each other.
type record struct {
	// signs are the traits of its names, and those of its own name and kind.
	signs trait
	// sealed says that it calls itself a secret: "sensitive": true, or "kind": "Secret".
	sealed bool
	// encrypted says that its value is stored so, as some APIs store every value.
	encrypted bool
	// leadsOn says that it is a link to another page: "rel": "next".
	leadsOn bool
	hasList bool
	// namesItsSecret says that one field is plainly the secret, which makes the others less so.
	namesItsSecret         bool
	fields, texts, numbers int
	// labels are the JSON strings that may name its value, as in {"name": "DB_PASSWORD", "value": "..."}.
	labels     [4]string
	labelCount int
}

func newRecord(at place) record {
	r := record{sealed: at.sealed}
	r.classify(at.name)
	if at.inList {
		r.signs |= describes // an item is a record, whatever its fields
	}
	return r
}

// classify takes in a name for the record as a whole.
func (r *record) classify(kind name) {
	r.signs |= kind.traits & (ofCredential | ofCard | ofChallenge | ofAddress | secretListKind)
	if kind.weight >= suspect {
		r.signs |= ofCredential
	}
}

// note takes in one field, with its value as it is spelled.
func (r *record) note(p *pass, n name, value string) {
	r.fields++
	if value[0] == '{' {
		n.traits &^= ofCard // an envelope around a card is no card
	}
	r.signs |= n.traits &^ (listsItems | ofChallenge | secretListKind)
	switch c := value[0]; {
	case c == '[':
		r.hasList = true
		r.signs |= n.traits & listsItems
	case c == '"':
		r.texts++
		r.namesItsSecret = r.namesItsSecret || n.weight == certain
		if n.is(classifies|relates|labels) && len(value) <= longestName {
			r.noteText(p, n, value)
		}
	case c == 't':
		r.sealed = r.sealed || n.is(flagsSecret)
		r.encrypted = r.encrypted || n.is(flagsCipher)
	case isDigit(c) || c == '-':
		r.numbers++
	}
}

func (r *record) noteText(p *pass, n name, value string) {
	switch {
	case n.is(classifies):
		kind := p.name(content(value))
		r.sealed = r.sealed || kind.is(secretKind)
		r.classify(kind)
	case n.is(relates):
		r.leadsOn = p.name(content(value)).is(pages)
	default:
		r.labels[r.labelCount%len(r.labels)] = value
		r.labelCount++
	}
}

func (r *record) has(signs trait) bool { return r.signs&signs != 0 }

// weigh returns what a name says among these neighbours.
func (r *record) weigh(p *pass, n name) name {
	if n.is(holds | payload) {
		n = r.weighContent(p, n)
	}
	isCredential := r.has(ofCredential)
	isKeyOfPair := n.harmlessAmong == ofFile && r.has(holds)
	isTally := r.fields > 1 && r.numbers == r.fields && !r.has(describes|numeric) && !isCredential
	switch {
	case n.is(numeric) && n.weight > innocent && r.has(ofCard|ofChallenge) && !r.has(n.harmlessAmong):
		n.weight = max(n.weight, likely)
	case n.is(inherited):
		n.weight = r.weighInherited(n.weight)
	case n.weight == vague && (n.is(grants) || r.has(ofCredential|ofCard)):
		n.weight = suspect
	case isTally:
		n.traits |= counts
	case (r.has(n.harmlessAmong) || isKeyOfPair) && (!isCredential || r.has(ofLexicon)):
		n.weight = max(vague, n.weight-2)
		n.traits &^= numeric
	}
	return n
}

// weighContent returns what the record says of its "value" or its "data".
func (r *record) weighContent(p *pass, n name) name {
	if r.sealed || r.has(seals) || r.encrypted && r.labelCount == 0 {
		return name{weight: certain}
	}
	for _, spelling := range r.labels[:min(r.labelCount, len(r.labels))] {
		if strings.Contains(spelling, "/secrets/") && !n.is(describes) && r.fields <= mostVaultFields {
			return name{weight: certain}
		}
		if label := p.name(content(spelling)); n.is(holds) && label.weight > n.weight {
			n = name{weight: min(label.weight, certain), traits: label.traits & (counts | numeric)}
		}
	}
	if r.encrypted && n.weight < probable {
		return name{weight: probable, traits: counts}
	}
	return n
}

// mostVaultFields tells a vault's secret, whose id is a path through "secrets", from a file in a folder of that name.
const mostVaultFields = 5

// weighInherited returns the weight of a field that has only that of the secret around it.
func (r *record) weighInherited(floor weight) weight {
	isMapOfSecrets := r.texts == r.fields && !r.has(describes)
	switch {
	case r.has(ofLexicon) && !r.has(seals):
		return innocent
	case r.namesItsSecret || floor == suspect:
		return suspect
	case isMapOfSecrets:
		return certain
	default:
		return floor
	}
}

// continuesList reports whether a value under a name such as a bare "token" only leads to the next page.
func (r *record) continuesList(n name, value string) bool {
	if !n.is(mayPage) || r.has(ofCredential) {
		return false
	}
	isJWT := strings.HasPrefix(value, `"eyJ`) && strings.Contains(value, ".")
	return r.has(ofPage) || !isJWT && (r.has(listsItems) || r.hasList && r.has(ofTotal))
}
