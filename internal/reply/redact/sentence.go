package redact

import "strings"

// sentenceLabels introduce a secret even in a sentence.
var sentenceLabels = vocabularyOf("authorization password passphrase passcode pin otp")

// isAmidSentence knows a short word between others, which is no secret and leads to none, as most words are.
func isAmidSentence(s string, word span) bool {
	if word.from < 2 || word.to+2 > len(s) || word.to-word.from >= len("password") {
		return false
	}
	before, after := s[word.from-2:word.from], s[word.to:]
	follows := before[1] == ' ' && isLower(before[0])
	precedes := after[0] == ' ' && isLower(after[1])
	return follows && precedes && isLower(s[word.from]) && word.of(s) != "bearer" && !strings.HasPrefix(after, " is ")
}

// inSentence judges prose by the value: "token: expired" is a message, and "X-Api-Key: a1b2c3d4" a header.
func (sc *scanner) inSentence(a assignment) span {
	const stops = "\r\n\"'`\\<>"
	s := sc.s[:min(len(sc.s), a.from+8<<10)]
	if a.isJoined() {
		return span{}
	}
	from := len(s) - len(withoutScheme(s[a.from:]))
	spelling := strings.ToLower(a.word.of(s))
	word := strings.TrimRight(s[from:until(s, from, " \t,}"+stops)], ".;)")
	if strings.HasSuffix(spelling, "cookie") && strings.Contains(word, "=") {
		return span{a.from, until(s, from, stops)}
	}
	// A header or a setting is no word of a sentence, as in "Supported token: ERC-20".
	isLabel := strings.ContainsAny(spelling, "-_") || sentenceLabels.has(spelling)
	isLongEnough := len(word) >= 6 || a.name.is(numeric) && len(word) >= 3
	isOpaque := len(word) >= 8 && !strings.ContainsAny(word, ":#") &&
		(len(word) >= 20 || !strings.ContainsAny(word, "-./"))
	isValue := isLabel && isLongEnough && !strings.Contains(word, "://") || isOpaque
	if isValue && (hasDigit(word) || isRandom(word)) && a.name.condemns(word) {
		return span{a.from, from + len(word)}
	}
	return span{}
}

// unseparated finds a value that no = or : parts from its name. What follows the name begins at next.
func (sc *scanner) unseparated(word span, next int) span {
	s, before := sc.s, byteAt(sc.s, word.from-1)
	// Most words end here, so the cheap questions come first.
	switch after := s[word.to]; {
	case s[next] == ',' && isQuote(before) && byteAt(s, word.from-2) == '(': // define('DB_PASSWORD', '...')
		if quote := skip(s, next+1, " "); isQuote(byteAt(s, quote)) {
			return sc.ifCondemned(sc.nameAt(word).atMost(likely), quotedValue(s, quote, quote))
		}
		return span{}
	case after != ' ' && after != '\t':
		return span{}
	case s[next-1] == '\'' && (word.of(s) == "PASSWORD" || strings.HasSuffix(s[:word.to], "IDENTIFIED BY")):
		return sc.ifCondemned(name{weight: certain}, quotedValue(s, next-1, next-1))
	case strings.HasPrefix(s[next:], "is "):
		return sc.stated(word, next+len("is "))
	case before == '\n' || before == '\t' || before == ' ' && isOneOf(byteAt(s, word.from-2), " V"): // also after ENV
		return sc.directive(word, next)
	case word.to-word.from >= len("password") && (word.of(s) == "password" || strings.Contains(word.of(s), "_")):
		return sc.directive(word, next)
	default:
		return span{}
	}
}

// stated finds the value at from in "Your verification code is 493817".
func (sc *scanner) stated(word span, from int) span {
	s := sc.s
	value := ahead(s, from, longestShape)
	value = value[:tokenEnd(value, 0)]
	if !hasDigit(value) {
		return span{}
	}
	value = strings.TrimRight(value, ".,;)")
	n := sc.nameAt(word)
	if n.weight == vague {
		before := strings.TrimRight(behind(s, word.from, 20), " ")
		n = sc.name(before[strings.LastIndexByte(before, ' ')+1:] + "_" + word.of(s))
	}
	if !n.is(numeric) {
		n = n.atMost(probable)
	}
	return sc.ifCondemned(n, span{from, from + len(value)})
}

// directive finds the value that ends a line such as "requirepass ...".
func (sc *scanner) directive(word span, from int) span {
	s, n := sc.s, sc.nameAt(word)
	if n.weight < suspect {
		return span{}
	}
	line := lineAt(s, from)
	if first, _, _ := strings.Cut(line, " = "); typeNames.has(first) { // var password string = "..."
		return sc.literalIn(assignment{name: n, from: from}, line)
	}
	value := span{from, sc.wordEnds.until(s, from, wordStops)}
	isAlone := isOneOf(byteAt(s, value.to), "\r\n;\"'")
	if !isAlone || value.to-from < shortestCredential || !hasDigit(value.of(s)) {
		return span{}
	}
	isField := byteAt(s, word.from-1) == '\t' && (s[from] == '*' || sc.isAmidCode(from)) // of a Go struct
	if isField && !isRandom(value.of(s)) {
		return span{}
	}
	return sc.ifCondemned(n.atMost(probable), value)
}
