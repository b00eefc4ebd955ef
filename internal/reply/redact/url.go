package redact

import (
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// longestSignedLife is how long a signed link may hold and still be shown, since it is there to be followed.
const longestSignedLife = 7 * 24 * time.Hour

// webhookPaths are URLs whose remaining path is the credential.
var webhookPaths = [...]string{
	"hooks.slack.com/services/", "discord.com/api/webhooks/", "discordapp.com/api/webhooks/", "api.telegram.org/bot",
}

// url reads the URL whose authority begins at i, and finds the secret in it that no parameter names.
func (sc *scanner) url(scheme string, i int) span {
	s := sc.s
	if i >= sc.urlUntil {
		sc.urlUntil = tokenEnd(s, i)
		address, query, _ := strings.Cut(s[i:sc.urlUntil], "?")
		if query != "" && expiresSoon(query) {
			sc.signedUntil = sc.urlUntil
		}
		if token := pathToken(address, sc.where == inAdmittingLink); token.found() && sc.where != inPaging {
			sc.remove(span{i + token.from, i + token.to}, asText)
		}
	}
	for _, path := range webhookPaths {
		if strings.HasPrefix(s[i:], path) {
			return span{i + len(path), sc.urlUntil}
		}
	}
	isWeb := len(scheme) >= 4 && strings.EqualFold(scheme[:4], "http")
	found := userSecret(s[i:sc.urlUntil], isWeb)
	return span{i + found.from, i + found.to}
}

// userSecret finds the password, or the token given as the user, in a URL without its scheme.
// Outside the web, as in a database's URL, a password may hold a slash that nobody escaped.
func userSecret(address string, isWeb bool) span {
	if !strings.Contains(address, "@") {
		return span{}
	}
	authority, _, _ := strings.Cut(address, "/")
	_, port, _ := strings.Cut(authority, ":")
	switch afterPort := strings.TrimLeft(port, digits); {
	case afterPort == "":
	case isWeb && afterPort != port && isOneOf(afterPort[0], "?#"):
		return span{}
	case !isWeb && !strings.Contains(authority, "@"):
		authority = ahead(address, 0, 300)
	}
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return span{}
	}
	user, password, hasPassword := strings.Cut(authority[:at], ":")
	switch {
	case strings.ContainsAny(user, "?#"):
		return span{}
	case len(user) >= 20 && hasDigit(user) && !strings.ContainsAny(user, ".%"):
		return span{0, at}
	case hasPassword && password != "password" && !isPlaceholder(ahead(password, 0, longestShape)):
		return span{len(user) + 1, at}
	default:
		return span{}
	}
}

// dataSourcePassword finds the password that ends at end in user:password@tcp(host).
func dataSourcePassword(s string, end int) span {
	before := behind(s, end, longestShape)
	_, password, _ := strings.Cut(before[strings.LastIndexAny(before, delimiters)+1:], ":")
	if isPlaceholder(password) {
		return span{}
	}
	return span{end - len(password), end}
}

// expiresSoon reports whether a query is signed, and states an expiry within longestSignedLife.
func expiresSoon(query string) bool {
	isSigned, isSoon := false, false
	for pair := range strings.SplitSeq(query, "&") {
		parameter, value, _ := strings.Cut(strings.TrimPrefix(pair, "amp;"), "=")
		parameter = strings.ToLower(parameter)
		isSigned = isSigned || isSignature(parameter)
		if expiryNames.has(parameter) {
			life, ok := lifeOf(value)
			if !ok || life > longestSignedLife.Seconds() {
				return false
			}
			isSoon = true
		}
	}
	return isSigned && isSoon
}

var (
	expiryNames = vocabularyOf(`x-amz-expires x-goog-expires x-oss-expires expires expires_in expires_at expiresat
		expiry expiration exp se`)
	// signingNames are the parameters that make up a signature, beside the signature itself.
	signingNames = vocabularyOf(`x-amz-credential x-amz-security-token x-goog-credential x-oss-credential awsaccesskeyid
		security-token policy jwt`)
)

func isSignature(parameter string) bool {
	return parameter == "sig" || strings.HasSuffix(parameter, "signature")
}

// lifeOf returns the seconds that are left of an expiry: a duration, a Unix time or a date.
func lifeOf(expiry string) (seconds float64, ok bool) {
	const earliestUnixTime, earliestInMilliseconds = 1e9, 1e12
	n, err := strconv.ParseUint(expiry, 10, 63)
	switch {
	case err == nil && n < earliestUnixTime:
		return float64(n), n > 0
	case err == nil && n < earliestInMilliseconds:
		return float64(n) - float64(time.Now().Unix()), true
	case err == nil:
		return (float64(n) - float64(time.Now().UnixMilli())) / 1000, true
	}
	date, _ := url.PathUnescape(expiry)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", time.DateOnly} {
		if end, err := time.Parse(layout, date); err == nil {
			return time.Until(end).Seconds(), true
		}
	}
	return 0, false
}

// parameter finds the secret value of a query's or a connection string's parameter.
func (sc *scanner) parameter(a assignment) span {
	s, spelling := sc.s, strings.ToLower(a.word.of(sc.s))
	value := span{a.from, sc.wordEnds.until(s, a.from, wordStops)}
	if s[a.word.from-1] == ';' && isQuote(s[a.from]) {
		value = quotedValue(s, a.from, a.from)
	}
	isSigning := a.from < sc.signedUntil && (isSignature(spelling) || signingNames.has(spelling))
	isPaging := a.name.is(pages) || sc.where == inPaging && (a.name.is(mayPage) || isSignature(spelling))
	switch {
	case a.name.weight == alwaysRemoved:
	case a.name.weight == neverRemoved:
		return span{}
	case isSigning || isPaging && (spelling != "key" || !strings.HasPrefix(s[a.from:], "AIza")):
		sc.sparedUntil = value.to
		return sc.encodedURL(a.from)
	case isSignature(spelling):
		a.name.weight = certain
	case slices.Contains([]string{"key", "auth", "code"}, spelling) && wordEnd(s, a.from)-a.from >= 20:
		a.name.weight = likely
	}
	if secret := sc.ifCondemned(a.name, value); secret.found() {
		return secret
	}
	return sc.encodedURL(a.from)
}

// encodedURL finds a parameter that is itself a URL with a secret, as a redirect's target may be.
func (sc *scanner) encodedURL(from int) span {
	if byteAt(sc.s, wordEnd(sc.s, from)) != '%' {
		return span{}
	}
	value := span{from, until(sc.s, from, wordStops+"#?")}
	decoded, err := url.QueryUnescape(value.of(sc.s))
	if err != nil || !strings.ContainsAny(decoded, "=@") || !utf8.ValidString(decoded) || sc.borrow(0) == nil {
		return span{}
	}
	defer sc.giveBack(0)
	if !sc.holdsSecret(decoded, sc.where) {
		return span{}
	}
	return value
}
