package redact

import (
	"context"
	"slices"
	"strconv"

	"specgate/internal/base/jsontree"
)

// Erased returns the dotted path of a stored secret that a body leaves out of an object which it sends, or "".
// That is what comes of writing back a reply from which the removed fields were dropped.
func (r *Redactor) Erased(ctx context.Context, w Write) string {
	v := r.newVault(ctx, w.Stored)
	record, _ := w.align(v.tagged)
	given := w.Body.Index()
	var atStake []jsontree.Member
	for _, field := range record.Members() {
		isReplaced := !w.Merges && (w.Fields == nil || slices.Contains(w.Fields, field.Name))
		if isReplaced || given.Get(field.Name) != nil {
			atStake = append(atStake, field)
		}
	}
	if record.Kind() == jsontree.Object {
		record = jsontree.NewObject(atStake...)
	}
	return v.erased(w.Body, record, nil)
}

func (v *vault) erased(sent, tagged *jsontree.Value, at path) string {
	if sent.Kind() != tagged.Kind() {
		return ""
	}
	given := sent.Index()
	for _, field := range tagged.Members() {
		value, stored := given.Get(field.Name), v.whole(field.Value)
		if value == nil && stored != nil && !isUnknown(stored) {
			return at.to(field.Name).String()
		}
		if place := v.erased(value, field.Value, at.to(field.Name)); place != "" {
			return place
		}
	}
	for i, stored := range v.counterparts(sent.Items(), tagged.Items()) {
		if place := v.erased(sent.Items()[i], stored, at.to(strconv.Itoa(i))); place != "" {
			return place
		}
	}
	return ""
}
