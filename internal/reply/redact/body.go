package redact

import (
	"errors"
	"net/http"
	"strings"
	"unicode/utf8"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/spec"
)

var (
	errBrokenJSON = errors.New("it is not valid JSON, and so cannot be checked for secrets")
	errWideText   = errors.New("it seems to be UTF-16 but does not say so, and so cannot be checked for secrets")
	errCredential = errors.New("it is a file that holds one of this server's credentials")
)

// cleanBody returns what an answer's body holds, without its secrets.
func (p *pass) cleanBody(a Answer, mediaType string) (Kind, []byte, error) {
	kind := spec.KindOf(mediaType)
	isBinary := kind == spec.Binary || kind == spec.Multipart
	if isBinary && len(a.Body) > 0 && !utf8.Valid(a.Body) && !beginsLikeJSON(textOf(a.Body)) {
		return p.checkBinary(a.Body)
	}
	s, err := decode(a.Header.Get("Content-Type"), a.Body)
	if err != nil && isBinary && utf8.Valid(a.Body) { // such as "charset=binary", which says that there is none
		s, err = textOf(a.Body), nil
	}
	if err != nil && len(a.Body) > 0 {
		return Withheld, nil, err
	}
	if textType := textTypeOf(mediaType, fileName(a.Header), s); textType != "" {
		mediaType, isBinary = textType, false
	}
	trimmed := strings.TrimSpace(s)
	if trimmed == "" && (!isBinary || len(a.Body) == 0) {
		return Empty, nil, nil
	}
	// APIs mislabel JSON often enough that the body has the last word.
	declared := kind == spec.JSON || kind == spec.JSONLines
	if declared || isOneOf(byteAt(trimmed, 0), "{[") {
		cleaned, wasLines, err := p.cleanJSONOrLines(trimmed, kind == spec.JSONLines, a.Marks)
		if err == nil && wasLines && !declared && isFile(a.Header) { // as a list, it could not be written back
			return Text, asLines(s, cleaned), nil
		}
		if !errors.Is(err, errNotJSON) {
			return JSON, cleaned, err
		}
	}
	isMessage := isPlainWords(trimmed) && (p.failure || strings.EqualFold(trimmed, http.StatusText(a.Status)))
	switch {
	case isBinary && strings.Contains(s, "\x00"):
		return p.checkBinary(a.Body)
	case hasWideText(s):
		return Withheld, nil, errWideText
	case declared && !isMessage || beginsLikeJSON(trimmed):
		return Withheld, nil, errBrokenJSON
	case a.Marks.Secret() && !p.failure && !isBinary:
		p.remove(span{0, len(s)}, asText)
	default:
		p.findInDocument(s, mediaType)
	}
	// A text that was sent as bytes stays so, unless it has a secret to lose.
	if isBinary && len(p.edits) == 0 {
		return Binary, a.Body, p.err
	}
	cleaned, err := p.apply(s)
	return Text, cleaned, err
}

func (p *pass) checkBinary(body []byte) (Kind, []byte, error) {
	switch s := textOf(body); {
	case hasWideText(ahead(s, 0, 14)):
		return Withheld, nil, errWideText
	case p.HoldsCredential(s):
		return Withheld, nil, errCredential
	default:
		return Binary, body, nil
	}
}

func (p *pass) findInDocument(s, mediaType string) {
	switch {
	case strings.Contains(mediaType, "csv") || strings.Contains(mediaType, "tab-separated"):
		p.findInTable(s, true)
	case strings.Contains(mediaType, "event-stream") || strings.HasPrefix(s, "data: ") || strings.HasPrefix(s, "event:"):
		p.findInEvents(s)
		return
	}
	p.findInText(s, inDocument)
}

// isPlainWords knows a message such as Invalid API key, which many servers label as JSON.
func isPlainWords(body string) bool {
	return len(body) <= 200 && !strings.ContainsAny(body, `{["<=`+digits)
}

func beginsLikeJSON(s string) bool {
	rest, isObject := strings.CutPrefix(strings.TrimLeft(s, "["+blanks), "{")
	return isObject && strings.HasPrefix(strings.TrimLeft(rest, blanks), `"`)
}

func isFile(header http.Header) bool {
	return strings.HasPrefix(spec.Essence(header.Get("Content-Type")), "text/") || fileName(header) != ""
}

// cleanJSONOrLines cleans s if it is one JSON document, and as a list if it has one on each line.
func (p *pass) cleanJSONOrLines(s string, declaredLines bool, marks *spec.Marks) (_ []byte, wasLines bool, _ error) {
	if !declaredLines || s[0] == '[' {
		cleaned, err := p.cleanJSON(s, marks)
		if !errors.Is(err, errNotJSON) {
			return cleaned, false, err
		}
	}
	list := listOfLines(s)
	if list == "" && declaredLines && isJSON(s) {
		list = "[" + s + "]"
	}
	cleaned, err := p.cleanJSON(list, marks)
	return cleaned, true, err
}

// listOfLines returns "" unless each line of s is JSON.
func listOfLines(s string) string {
	list := append(make([]byte, 0, len(s)+2), '[')
	for line := range strings.Lines(s) {
		line = strings.Trim(line, blanks+"\x1e") // RFC 7464 begins each with 0x1e
		if line == "" {
			continue
		}
		if !isJSON(line) {
			return ""
		}
		list = append(jsontree.AppendComma(list), line...)
	}
	return textOf(append(list, ']'))
}
