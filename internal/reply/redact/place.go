package redact

// A JSON Patch names places in the record, and so its body never shows the secrets that it touches.

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/spec"
)

// Places tells where a record has secrets: by what a read gave, and by the spec for what a read leaves out.
type Places struct {
	redactor *Redactor
	route    string
	// shown is the record with markers, or nil.
	shown *jsontree.Value
	marks *spec.Marks
}

// Places takes an Answer with only its Marks where the record was not read.
func (r *Redactor) Places(ctx context.Context, stored Answer, route string) Places {
	v := r.newVault(ctx, stored)
	return Places{r, route, v.shown(v.tagged), stored.Marks}
}

// HoldSecret reports whether a secret may stand at a path, or below it.
func (p Places) HoldSecret(ctx context.Context, at []string) bool {
	if envelope := envelopeOf(p.shown, p.route); envelope != "" && (len(at) == 0 || at[0] != envelope) {
		at = append([]string{envelope}, at...)
	}
	marks := p.marks
	for _, step := range at {
		if IsPosition(step) {
			marks = marks.Item()
			continue
		}
		marks = marks.Field([]byte(step))
	}
	isNamedSo := len(at) > 0 && len(p.redactor.SecretsAmong(ctx, at[len(at)-1:], nil)) > 0
	return isNamedSo || marks.Secret() || marks.SecretNames() != nil || hasMarkerAt(p.shown, at)
}

// IsPosition reports whether a step of a JSON Pointer is into a list.
func IsPosition(step string) bool {
	_, err := strconv.Atoi(step)
	return err == nil || step == "-"
}

// hasMarkerAt takes a position for any item, since the patch itself may shift them. Some APIs ignore letter case.
func hasMarkerAt(shown *jsontree.Value, at []string) bool {
	if len(at) == 0 || !shown.IsContainer() {
		return MarkerIn(shown)
	}
	leadsOn := func(inner *jsontree.Value) bool { return hasMarkerAt(inner, at[1:]) }
	return slices.ContainsFunc(shown.Items(), leadsOn) || slices.ContainsFunc(shown.Members(), func(m jsontree.Member) bool {
		return strings.EqualFold(m.Name, at[0]) && leadsOn(m.Value)
	})
}
