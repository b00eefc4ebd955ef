package tool

// These read whether a POST's record is a new one, which an undo may delete. Both go by words alone.

import (
	"slices"
	"strings"

	"specgate/internal/base/text"
	"specgate/internal/openapi/spec"
)

func titleOf(op *spec.Operation) []string { return text.Words(op.ID + " " + op.Summary()) }

// MayFindExisting reports whether an operation is called an upsert, or the like.
func MayFindExisting(op *spec.Operation) bool {
	title := titleOf(op)
	isCreateOr := slices.Contains(title, "or") && (slices.Contains(title, "update") || slices.Contains(title, "get"))
	return isCreateOr || slices.Contains(title, "upsert") || slices.Contains(title, "ensure")
}

// OnlyCreates reports whether an operation is called a creation, and its spec hints at nothing else.
func OnlyCreates(op *spec.Operation) bool {
	title := titleOf(op)
	hintsAtFinding := func(word string) bool {
		return strings.HasPrefix(word, "exist") || strings.HasPrefix(word, "duplicat") || strings.HasPrefix(word, "reus") ||
			word == "already" || word == "idempotent" || word == "otherwise"
	}
	isCalledSo := slices.Contains(title, "create") || slices.Contains(title, "creates")
	return isCalledSo && !slices.Contains(title, "or") && !op.TellsCreationApart() &&
		!slices.ContainsFunc(append(title, text.Words(op.Description())...), hintsAtFinding)
}
