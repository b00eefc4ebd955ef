package request_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"specgate/internal/openapi/request"
	"specgate/internal/openapi/spec"
	"specgate/test/spectest"
)

func documentOf(t interface{ Fatal(...any) }, paths []string) *spec.Document {
	const item = `":{"get":{}}`
	doc, err := spectest.Parse([]byte(`{"openapi":"3.0.3","paths":{"` + strings.Join(paths, item+`,"`) + item + `}}`))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// A pruned spec holds only the reachable operations, so they must include every rival of every path.
func TestEveryRivalIsReachable(t *testing.T) {
	variable := regexp.MustCompile(`{[^}]*}`)
	segment := rapid.SampledFrom([]string{"a", "b", "a.json", "{x}", "{y}.json", "{+z}"})
	path := rapid.Map(rapid.SliceOfN(segment, 1, 3), func(s []string) string { return "/" + strings.Join(s, "/") })
	value := rapid.SampledFrom([]string{"a", "b", "a.json", "a%2Fb", "a/b", "b/a/a"})
	rapid.Check(t, func(t *rapid.T) {
		doc := documentOf(t, rapid.SliceOfN(path, 10, 30).Draw(t, "paths"))
		router := request.NewRouter(doc)
		from := doc.Operations[:min(2, len(doc.Operations))]
		reachable := append(router.Reachable(from...), from...)
		for _, own := range from {
			sent := variable.ReplaceAllStringFunc(own.Path, func(string) string { return value.Draw(t, "value") })
			for _, rival := range router.Rivals(own, sent) {
				if !slices.Contains(reachable, rival) {
					t.Fatalf("%s of %s leads to %s, which is not among %v", sent, own, rival, reachable)
				}
			}
		}
	})
}

func TestARivalIsFoundInAnyLetterCase(t *testing.T) {
	doc := documentOf(t, []string{"/users/{id}", "/users/Keys", "/users/σ"})
	for path, want := range map[string]string{
		"/users/kEYS": "[GET /users/Keys]", "/USERS/\u212aey\u017f": "[GET /users/Keys]",
		"/users/ς": "[GET /users/σ]", "/users/key": "[]",
	} {
		if got := fmt.Sprint(request.NewRouter(doc).Rivals(doc.Operations[0], path)); got != want {
			t.Errorf("%s leads to %s, want %s", path, got, want)
		}
	}
}

func TestWhatNoValueLeadsToIsNotReachable(t *testing.T) {
	doc := documentOf(t, []string{"/users/{id}/keys", "/users/me/keys", "/users/me/mail", "/users/keys", "/teams/{id}"})
	if got := fmt.Sprint(request.NewRouter(doc).Reachable(doc.Operations[0])); got != "[GET /users/me/keys]" {
		t.Errorf("got %s", got)
	}
}
