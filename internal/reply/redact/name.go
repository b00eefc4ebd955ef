package redact

import (
	"slices"
	"strings"

	"specgate/internal/base/text"
)

// longestName is how much of a name's end is read.
const longestName = 200

// name is all that the name of a field, a parameter or a column says.
type name struct {
	traits trait
	// harmlessAmong are the signs of a record in which it means something else, as "key" does beside "bucket".
	harmlessAmong trait
	weight        weight
}

type trait uint32

const (
	// counts says that a number under it is harmless: max_tokens. Under a numeric name a few digits are the secret.
	counts trait = 1 << iota
	numeric
	// describes tells of a secret without being it: name, created_at.
	describes
	// identifies is an id.
	identifies
	// inherited says that its weight is only that of the secret around it.
	inherited
	// glossary is a map whose keys are data: permissions, links.
	glossary

	// labels names the value of a pair, and holds is that value.
	labels
	holds
	// grants is a token's name where "token" goes without saying: access, refresh.
	grants
	// payload is the content of a record, and wraps holds more of the record's own fields: data, attributes.
	payload
	wraps
	// flagsSecret, when true, says that the record is secret, and seals says so by being there.
	flagsSecret
	seals
	// flagsCipher, when true, says only how the value is stored.
	flagsCipher
	// classifies gives the record's kind, whose own name may be a secretKind or a secretListKind.
	classifies
	secretKind
	secretListKind

	// pages continues a list; mayPage does so beside a list, or inside a pagingBlock.
	pages
	mayPage
	pagingBlock
	links
	// admits is a link that lets its holder in.
	admits
	// relates says where a link leads: rel.
	relates
	listsItems

	// These signs show what a record is.
	ofCredential
	ofCard
	// ofChallenge is the record of a one-time code.
	ofChallenge
	ofPage
	ofTotal
	ofFile
	// ofLexicon is a token that is a coin or a piece of a text.
	ofLexicon
	ofAddress
)

func (n name) is(traits trait) bool { return n.traits&traits != 0 }

func readName(spelling string) name {
	spelling = spelling[max(0, len(spelling)-longestName):]
	folded := strings.TrimRight(text.Fold(spelling), digits)
	parts := wordsOf(spelling)
	n := name{traits: traitsOf(folded, parts), harmlessAmong: otherSenses[folded]}
	if isPaging(folded, parts) {
		n.traits |= pages
		return n
	}
	n.weight = weighName(folded, parts)
	if n.weight > innocent {
		n.traits &^= describes
	} else if isPublic(parts) {
		n.traits |= describes
	}
	if spelling == "clientToken" || spelling == "ClientToken" {
		n.traits |= identifies // of a request, if it is a UUID
	}
	if strings.HasPrefix(spelling, "/") { // a page's visits
		n.traits |= counts
	}
	switch qualifier, last := lastTwo(parts); {
	case len(parts) > 1 && switchWords.has(parts[0]):
		return n.atMost(likely)
	case strings.Contains(spelling, " ") && everydayWords.has(last) && !credentialQualifiers.has(qualifier):
		return n.atMost(probable) // more often data, such as a coin's name, than a field
	default:
		return n
	}
}

func traitsOf(folded string, parts []string) trait {
	traits := traitsByName()[folded] | traitsByLastWord()[parts[len(parts)-1]]
	for _, part := range parts {
		traits |= traitsByWord()[part]
	}
	if isAdmittingLink(parts) {
		traits |= admits
	}
	if traits&counts != 0 {
		traits &^= holds // maxValue
	}
	if singular(folded) != folded && traits&numeric == 0 {
		traits |= counts
	}
	return traits
}

func singular(word string) string {
	if strings.HasSuffix(word, "ss") {
		return word
	}
	return strings.TrimSuffix(word, "s")
}

// wordsOf returns a name's words without the digits that number them. There is at least one.
func wordsOf(spelling string) []string {
	parts := strings.Split(text.Snake(spelling), "_")
	for i, part := range parts {
		parts[i] = strings.Trim(part, digits)
	}
	for len(parts) > 1 && parts[len(parts)-1] == "" {
		parts = parts[:len(parts)-1]
	}
	return parts
}

// lastTwo returns a name's last word, and the word that qualifies it, if any.
func lastTwo(parts []string) (qualifier, last string) {
	if len(parts) > 1 {
		qualifier = parts[len(parts)-2]
	}
	return qualifier, parts[len(parts)-1]
}

func isPaging(folded string, parts []string) bool {
	qualifier, last := lastTwo(parts)
	if handleWords.has(qualifier) {
		last = singular(last)
	}
	if joined, isToken := strings.CutSuffix(last, "token"); isToken && joined != "" {
		qualifier, last = joined, "token" // $skiptoken
	}
	switch {
	case pagingNames.has(folded) || strings.HasSuffix(folded, "cursor") || strings.HasSuffix(folded, "nextlink"):
		return true
	case strings.HasSuffix(folded, "endtoken") && len(parts) > 2: // back_end_token
		return false
	case last == "token" && !pagingWords.has(qualifier) && !handleWords.has(qualifier):
		// next_query_token, but not next_access_token
		return len(parts) > 2 && onwardWords.has(parts[0]) && !slices.ContainsFunc(parts, credentialQualifiers.has)
	default:
		return last == "token" || pagingNouns.has(last) && pagingWords.has(qualifier)
	}
}

func weighName(folded string, parts []string) weight {
	if w := weighEnding(folded, parts); w > innocent {
		return w
	}
	_, ending := lastTwo(parts)
	isDescription := traitsByLastWord()[ending]&describes != 0
	isEncrypted := slices.ContainsFunc(parts, encryptionWords.has) && !isDescription
	for len(parts) > 1 && wrappings.has(parts[len(parts)-1]) {
		parts = parts[:len(parts)-1]
	}
	qualifier, last := lastTwo(parts)
	noun := singular(last)
	switch {
	case last == "authorization" && qualifier != "" && !headerWords.has(qualifier):
		return suspect
	case shortSecretWords.has(last) || encryptionWords.has(ending):
		return certain
	case codeWords.has(noun) || codeNames.has(qualifier+last) || codeNames.has(folded) || isEncrypted:
		return likely
	case noun == "code" && (codeQualifiers.has(qualifier) || codeWords.has(qualifier)):
		return likely
	case strings.HasSuffix(noun, "key"):
		if isPublic(parts) || lookupWords.has(qualifier) || handleWords.has(qualifier) {
			return innocent
		}
		return suspect
	case suspectNames.has(qualifier+last) || suspectNames.has(folded) || last == "auth" || ending == "enc":
		return suspect
	case ending == "plaintext": // as a key service answers; in two words it is more often a message without markup
		return suspect
	case len(parts) > 2 && secretEndings.has(parts[0]) && purposeWords.has(parts[1]):
		return likely
	case !isDescription && slices.ContainsFunc(parts, secretEndings.has):
		return suspect
	case vagueNames.has(folded):
		return vague
	default:
		return innocent
	}
}

func isPublic(parts []string) bool { return slices.ContainsFunc(parts, publicWords.has) }

// weighEnding reads a name that ends in a word for a secret, wherever its words break: "apikey" and "API_KEY" alike.
func weighEnding(folded string, parts []string) weight {
	for isWrapped := true; isWrapped; folded, isWrapped = wrappings.cutFrom(strings.TrimRight(folded, digits)) {
		before, found := secretEndings.cutFrom(singular(folded))
		_, isReference := referringWords.cutFrom(before)
		switch {
		case !found:
		case strings.HasSuffix(folded, "key") && isPublic(parts):
			return innocent
		case isReference && strings.HasPrefix(folded[len(before):], "secret"):
			return suspect
		case folded == "tokens":
			return probable
		default:
			return certain
		}
	}
	return innocent
}

// IsSecretName reports whether a name, such as a header's, says that its value is secret.
func IsSecretName(spelling string) bool {
	parts := wordsOf(spelling)
	last := parts[len(parts)-1]
	isKey := last == "key" && !slices.Contains(parts, "idempotency")
	return readName(spelling).weight >= probable || last == "auth" || last == "signature" || isKey
}
