package redact

import (
	"strings"
	"time"
)

// setting is the kind of text that is read.
type setting uint8

const (
	// inProse a "name: value" counts only if it is quoted, has a line to itself or looks like a secret.
	inProse setting = iota
	// inDocument every one counts.
	inDocument
	// inPaging is a token or a link that continues a list. Only what is surely a credential goes.
	inPaging
	// inAdmittingLink is prose under a name such as claimUrl.
	inAdmittingLink
)

func (n name) setting() setting {
	switch {
	case n.is(pages):
		return inPaging
	case n.is(admits):
		return inAdmittingLink
	default:
		return inProse
	}
}

// shortestText is the length of "pw=x".
const shortestText = 4

// scanner finds the secrets of a text, a word at a time.
type scanner struct {
	*pass
	s     string
	where setting

	// label is the name that a "value" takes until labelUntil, as in <add key="Password" value="...">.
	label      name
	labelUntil int
	// floor is the least weight of the names until floorUntil, which lie in a secret's block or element.
	floor      weight
	floorUntil int
	// sparedUntil ends a value, such as a paging token, that is not to be decoded.
	sparedUntil int
	// signedUntil ends a signed link that soon expires.
	signedUntil int

	// The rest keep any part of the text from being read again and again.
	urlUntil, base64Until, manifestUntil      int
	isSecretManifest, unclosed                bool
	objects, values                           jsonFinder
	lineEnds, wordEnds, clauseEnds, tagStarts stopFinder
}

func (p *pass) findInText(s string, where setting) {
	if len(s) < shortestText {
		return
	}
	p.findCredentials(s)
	p.findOwnTokens(s)
	if isTimestamp(s) {
		return
	}
	if where != inPaging {
		p.findInTable(s, false)
	}
	sc := scanner{pass: p, s: s, where: where}
	counted := 0
	for i := 0; i < len(s); {
		switch {
		case isWordByte(s[i]):
			word := span{i, wordEnd(s, i)}
			if isAmidSentence(s, word) || leadsNowhere(s, word) {
				i = word.to + 1 // past the space, slash or line break too
			} else {
				i = sc.word(word)
			}
		case s[i] == '{':
			i = sc.object(i)
		default:
			i++
			continue
		}
		if !p.spend(i - counted) {
			return
		}
		counted = i
	}
}

// isTimestamp spares a list its dearest texts: the colons of a time would have each one read as a new name.
func isTimestamp(s string) bool {
	if len(s) < len("2006-01-02T15:04:05Z") || s[4] != '-' || s[10] != 'T' {
		return false
	}
	_, err := time.Parse(time.RFC3339, s)
	return err == nil
}

// leadsNowhere knows a word that is too short to be a secret, and introduces none since a line or a path's segment
// ends with it. An option is no such word: mysql -pVALUE.
func leadsNowhere(s string, word span) bool {
	after := byteAt(s, word.to)
	isEnd := after == '\n' || after == '/' && byteAt(s, word.from-1) == '/'
	return isEnd && word.to-word.from < shortestBase64 && s[word.from] != '-'
}

// word reads a word, and returns where to go on.
func (sc *scanner) word(word span) int {
	secret := sc.secretAt(word)
	if sc.forPerson && secret.found() {
		secret = withoutCommands(sc.s, secret)
	}
	if !secret.found() || strings.HasPrefix(sc.s[secret.from:], Marker) {
		return word.to
	}
	sc.remove(secret, asText)
	return max(word.to, secret.to)
}

// object reads a JSON object at start, as in a log line or an event, and returns where to go on.
func (sc *scanner) object(start int) int {
	if byteAt(sc.s, skip(sc.s, start+1, blanks)) != '"' {
		return start + 1
	}
	end, first := sc.objects.end(sc.s, start), len(sc.edits)
	if end == start {
		return start + 1
	}
	if !sc.findInEmbedded(sc.s[start:end], sc.where) {
		sc.objects.brokenUntil = end
		return start + 1
	}
	sc.shift(first, start)
	return end
}

// secretAt returns the secret that a word is, holds or introduces.
func (sc *scanner) secretAt(at span) span {
	s, word := sc.s, at.of(sc.s)
	before, after := byteAt(s, at.from-1), byteAt(s, at.to)
	// A + or a / may end a word early in base64.
	mayBeToken := len(word) >= shortestBase64 || (after == '+' || after == '/') && before != '/'
	if mayBeToken && at.from >= sc.sparedUntil {
		if secret := sc.token(at); secret.found() {
			return secret
		}
	}
	switch {
	case after == ':' && strings.HasPrefix(s[at.to:], "://"):
		return sc.url(word, at.to+len("://"))
	case after == '$' && before == '$':
		return passwordHash(s, at.from-1)
	case after == ' ' && strings.HasSuffix(word, "-----BEGIN"):
		return privateKey(s, at.to-len("-----BEGIN"))
	case after == ' ' && (word == "Bearer" || word == "bearer" || word == "Basic"):
		return schemeToken(s, at.to+1)
	case after == '(' && before == '@' && word == "tcp":
		return dataSourcePassword(s, at.from-1)
	case isDigit(word[0]) && (len(word) == 4 && after == ' ' || len(word) == 19):
		return groupedCardNumber(s, at.from)
	case word[0] == '-' && after != '=' && after != ':' && len(word) > 1:
		return sc.option(at)
	case (before == '<' || before == ':' && sc.where == inDocument) && (after == '>' || after == ' '):
		if secret := sc.element(at); secret.found() {
			return secret
		}
	}
	return sc.assignment(at)
}

// nameAt returns what a word says as a name, where it stands.
func (sc *scanner) nameAt(at span) name {
	n := sc.name(at.of(sc.s))
	switch {
	case n.weight == neverRemoved:
		return n
	case n.is(holds) && at.from < sc.labelUntil:
		sc.labelUntil = 0
		return sc.label
	case at.from < sc.floorUntil && sc.floor == alwaysRemoved:
		return name{weight: certain}
	case at.from < sc.floorUntil:
		return n.within(sc.floor)
	default:
		return n
	}
}

// noteLabel looks at the value of a "name" or "key", which may say that the next "value" is secret.
func (sc *scanner) noteLabel(valueStart int) {
	const reach = 80
	value := strings.TrimLeft(ahead(sc.s, valueStart, longestName), `"'\`)
	value = value[:wordEnd(value, 0)]
	sc.label, sc.labelUntil = sc.name(value), 0
	sc.label.traits &= counts | numeric
	if sc.label.weight > vague {
		sc.labelUntil = valueStart + len(value) + reach
	}
}
