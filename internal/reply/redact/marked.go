package redact

import (
	"slices"
	"strings"

	"specgate/internal/base/text"
	"specgate/internal/openapi/spec"
)

// heedMarks has a record that is no JSON lose the fields that the spec marks. Its text is not read by place, so they
// go by name, unless the operator keeps them.
func (p *pass) heedMarks(marks *spec.Marks, mediaType string) {
	isOfType := func(part string) bool { return strings.Contains(mediaType, part) }
	if marks == nil || !slices.ContainsFunc([]string{"xml", "yaml", "csv", "urlencoded", "event-stream"}, isOfType) {
		return
	}
	isKept := func(name string) bool { return p.overrides[text.Fold(name)] == neverRemoved }
	p.Redactor = p.Under(Rules{Remove: slices.DeleteFunc(marks.SecretNames(), isKept)})
	clear(p.names)
}
