package redact

import (
	"context"
	"strconv"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/spec"
)

// maskWords are what APIs put in a secret's place, in any brackets.
var maskWords = vocabularyOf("redacted filtered masked hidden encrypted scrubbed censored")

// isUnknown reports whether the API has kept a secret to itself, and given a mask or nothing in its place.
func isUnknown(stored *jsontree.Value) bool {
	isMasked := func(_ string, v *jsontree.Value) bool { return looksMasked(v.Text()) }
	return stored.String() == `""` || stored.Contains(isMasked)
}

// isHashInPlaceOf knows a password's hash in a field whose name does not say that it takes one.
func isHashInPlaceOf(name, value string) bool {
	isHash := strings.HasPrefix(value, "$") && passwordHash(value, 0) != span{} ||
		strings.HasPrefix(value, "pbkdf2_") || strings.HasPrefix(value, "pbkdf2:") || strings.HasPrefix(value, "{SSHA")
	name = strings.ToLower(name)
	return isHash && !strings.Contains(name, "hash") && !strings.Contains(name, "digest") && !strings.Contains(name, "crypt")
}

// looksMasked reports whether a secret that an API gave may be only a mask of it. It errs toward yes.
func looksMasked(value string) bool {
	if value == "" || len(value) > longestShape {
		return false
	}
	isCut := strings.Contains(value, "…") || strings.Contains(strings.ToLower(value), "xxxx")
	return isPlainMask(value) || isCut || isPartlyMasked(value) || isMask(value) || maskWords.has(strings.ToLower(value))
}

// isPlainMask knows what nobody would choose as a secret: ****1234, ab••••yz, [REDACTED].
func isPlainMask(value string) bool {
	if len(value) > longestShape {
		return false
	}
	word := strings.Trim(value, "[]<>()_*$ ")
	isWord := maskWords.has(strings.ToLower(word)) && (word != value || word == "REDACTED")
	hasFiller := strings.Contains(value, "***") || strings.Contains(value, "•••") || strings.Contains(value, "●●●")
	return isWord || hasFiller && strings.Count(value, " ") <= 3 && !strings.Contains(value, "\n")
}

// MaskIn returns the dotted path of a field of a body that holds an API's mask where a secret belongs, or "".
func (r *Redactor) MaskIn(ctx context.Context, body *jsontree.Value, marks *spec.Marks) string {
	isMasked := func(_ string, v *jsontree.Value) bool { return isPlainMask(v.Text()) }
	if !body.IsContainer() || !body.Contains(isMasked) {
		return ""
	}
	// A secret belongs wherever one would be taken out.
	const opaque = "q7Zk2Vn9Xw4Rb8Lm3Tc6"
	tried := mapTexts(body, func(s string) string {
		if isPlainMask(s) {
			return opaque
		}
		return s
	})
	v := r.newVault(ctx, jsonAnswer(tried, marks))
	return findPlace(body, v.tagged, nil, func(sent, tagged *jsontree.Value) bool {
		return v.whole(tagged) != nil && sent.Contains(isMasked)
	})
}

// findPlace walks a body and its tagged copy, and returns the first place that fits, or "".
func findPlace(sent, tagged *jsontree.Value, at path, fits func(sent, tagged *jsontree.Value) bool) string {
	if fits(sent, tagged) {
		return at.String()
	}
	if sent.Kind() != tagged.Kind() { // as under a key that was itself a secret
		return ""
	}
	given := sent.Index()
	for _, member := range tagged.Members() {
		if place := findPlace(given.Get(member.Name), member.Value, at.to(member.Name), fits); place != "" {
			return place
		}
	}
	for i, item := range tagged.Items() {
		if place := findPlace(sent.Items()[i], item, at.to(strconv.Itoa(i)), fits); place != "" {
			return place
		}
	}
	return ""
}
