package redact

// A write that leaves a secret out may still point it somewhere new. Only the spec can tell that without a read, so
// this is looked at where one object of the body has an address, and its schema a secret that the body omits.

import (
	"context"
	"slices"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/openapi/spec"
)

// Pairing is an object of a body that sets addresses, and omits the secrets beside them.
type Pairing struct {
	At                 []string
	Addresses, Secrets []string
}

// shownWords say of a link that people follow it, and no program with a secret.
var shownWords = vocabularyOf(`avatar image icon logo picture photo thumbnail banner favicon homepage home html website
	profile docs documentation help support privacy terms policy return redirect cancel success logout email mail
	billing shipping postal street mac`)

// LeadsSomewhere reports whether a field may say where a secret is sent. A bare address is mostly a postal one.
func LeadsSomewhere(field jsontree.Member) bool {
	if kind := field.Value.Kind(); kind != jsontree.String && kind != jsontree.Number || !isAddressName(field.Name) {
		return false
	}
	isPostal := lastWord(field.Name) == "address" && addressesIn(field.Value.Text()) == nil
	return !isPostal && !slices.ContainsFunc(text.Words(field.Name), shownWords.has)
}

// SecretsAmong returns those of an object's fields that are secret by name or mark, whatever they hold.
func (r *Redactor) SecretsAmong(ctx context.Context, names []string, marks *spec.Marks) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		v := r.newVault(ctx, jsonAnswer(jsontree.NewObject().Add(name, jsontree.NewString("old oak")), marks))
		return v.whole(v.tagged.Get(name)) == nil
	})
}

// Moved returns the dotted path of an address that differs from the stored one, beside a secret that the record may
// have; or "". Many an API leaves a secret out of its reads, so only a null or empty one is known to be unset.
func (r *Redactor) Moved(ctx context.Context, w Write, pairing Pairing) string {
	v := r.newVault(ctx, w.Stored)
	sent := w.Body
	stored, _ := w.align(v.tagged)
	for _, step := range pairing.At {
		sent, stored = sent.Get(step), stored.Get(step)
	}
	stored = v.shown(stored)
	mayBeSet := func(secret string) bool {
		value := stored.Get(secret)
		return value == nil || value.IsContainer() || value.Text() != ""
	}
	for _, name := range pairing.Addresses {
		if sent.Get(name).Text() != stored.Get(name).Text() && slices.ContainsFunc(pairing.Secrets, mayBeSet) {
			return path(pairing.At).to(name).String()
		}
	}
	return ""
}
