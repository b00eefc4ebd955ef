package redact

import (
	"slices"
	"strings"
)

// admittingWords say, in a link's name or path, that whoever has the link may do that thing.
var admittingWords = vocabularyOf(`claim invite invites invitation invitations accept reset recover recovery verify
	verification confirm confirmation activate activation magic login redeem unlock enroll enrollment secret token`)

// isAdmittingLink knows a name such as claimUrl or password_reset_link.
func isAdmittingLink(parts []string) bool {
	_, last := lastTwo(parts)
	return traitsByName()[last]&links != 0 && slices.ContainsFunc(parts, admittingWords.has)
}

// pathToken finds the token in the path of a link that admits its holder, in a URL without its scheme and query.
// The link's name says that it does, or else the segment before the token.
func pathToken(address string, isNamed bool) span {
	const shortest = 20
	if _, path, _ := strings.Cut(address, "/"); !hasRunOf(shortest, path) {
		return span{}
	}
	from, previous := 0, ""
	for segment := range strings.SplitSeq(address, "/") {
		if from > 0 && len(segment) >= shortest {
			token := strings.TrimRight(segment[:until(segment, 0, "#)]")], ".,;")
			// A UUID after "invitations" is the record's id.
			admits := isNamed || len(previous) < 2*shortest && isAdmittingSegment(previous) && !isUUID(token)
			if admits && len(token) >= shortest && shapeOf(token) == random {
				return span{from, from + len(token)}
			}
		}
		if from > 0 {
			previous = segment
		}
		from += len(segment) + len("/")
	}
	return span{}
}

// hasRunOf reports whether a path has a segment of at least this length. It looks at few of its bytes.
func hasRunOf(length int, path string) bool {
	for len(path) >= length {
		slash := strings.LastIndexByte(path[:length], '/')
		if slash < 0 {
			return true
		}
		path = path[slash+1:]
	}
	return false
}

func isAdmittingSegment(segment string) bool {
	for word := range strings.FieldsFuncSeq(segment, func(r rune) bool { return r == '-' || r == '_' }) {
		// Elsewhere these two lead to a secret's record, or to a coin.
		if admittingWords.has(word) && word != "secret" && word != "token" {
			return true
		}
	}
	return false
}

func isUUID(s string) bool {
	return len(s) == 36 && strings.Count(s, "-") == 4 && s[8] == '-' && consistsOf(s, hexDigits+"-")
}
