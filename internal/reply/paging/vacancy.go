package paging

import (
	"bytes"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
)

// isVacant reports whether a reply in which no list stands out is one of no items.
func isVacant(body []byte) bool {
	if body[0] != '{' || len(body) > maxFieldSize {
		return string(body) == "null"
	}
	return holdsEmptyList(body, usualEnvelopeDepth) || isBareEnvelope(body)
}

// isTally knows a reply that is nothing but a count, from an operation that neither pages nor declares a list.
func (s *Style) isTally(body []byte) bool {
	if body[0] != '{' || count(body) != 1 || s.takesPosition() {
		return false
	}
	for part := range jsontree.CompactParts(body) {
		return numberOf(string(part.Value)) > 0 && s.declared() == nil
	}
	return false
}

// holdsEmptyList reports whether an object that is no record has an empty array, or counts no items.
func holdsEmptyList(object []byte, depth int) (holds bool) {
	for part := range jsontree.CompactParts(object) {
		name := text.Fold(jsontree.Unquote(part.Name))
		switch {
		case isTotalName(name) && string(part.Value) == "0":
			return true
		case isEnvelopeName(name):
		case among(name, recordNames):
			depth, holds = 0, false
		case depth > 0 && string(part.Value) == "[]":
			holds = true
		case depth > 1 && bytes.HasPrefix(part.Value, []byte("{")):
			holds = holds || holdsEmptyList(part.Value, depth-1)
		}
	}
	return holds
}

func isTotalName(name string) bool {
	counted, isTotal := strings.CutPrefix(name, "total")
	return among(name, totalNames) || isTotal && among(singular(strings.TrimSuffix(counted, "count")), countedNames)
}

// isBareEnvelope knows the reply of an API that leaves an empty list out.
func isBareEnvelope(object []byte) bool {
	for part := range jsontree.CompactParts(object) {
		f := newField([]string{jsontree.Unquote(part.Name)}, part.Value)
		switch f.name {
		case "status", "code", "message", "failures":
			if !soundsFine(f) && f.text() != "true" {
				return false
			}
		default:
			isFrame := isEnvelopeName(f.name) || f.name == "apiversion" || holdsAny(f.name, holderParts...)
			isEmpty := f.text() == "" || f.text() == "0" || among(f.name, resultNames) && isVacant(f.value)
			if !isFrame && !isEmpty && !isTokenName(f.name) && !strings.HasPrefix(f.name, "odata") {
				return false
			}
		}
	}
	return true
}
