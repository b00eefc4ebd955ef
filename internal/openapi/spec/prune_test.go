package spec_test

import (
	"fmt"
	"testing"

	"specgate/internal/openapi/request"
	"specgate/internal/openapi/spec"
	"specgate/test/kit"
)

func pruneTo(t testing.TB, doc *spec.Document, exposed, omitted []*spec.Operation) *spec.Document {
	t.Helper()
	var kept []spec.Kept
	for _, op := range exposed {
		kept = append(kept, spec.Kept{Operation: op})
	}
	pruned, err := doc.Prune(kept, omitted, nil)
	if err != nil {
		t.Fatal(err)
	}
	return parse(t, pruned.String())
}

// The file is what the first release wrote, and users keep such files.
func TestAnEarlierPrunedSpecOpensWhole(t *testing.T) {
	doc, err := spec.Source{Location: "testdata/pruned-version-1.json"}.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	user := doc.Operations[0]
	kit.Equal(t, schemas(doc), `GET /users/{id} {"id":{"type":"integer"}} []`)
	kit.Equal(t, user.Replies().Marks.Field([]byte("answer")).Secret(), true)
	kit.Equal(t, user.Returns(), nil)
	kit.Equal(t, fmt.Sprint(request.NewRouter(doc).Rivals(user, "/users/keys")), "[GET /users/keys]")
}

func TestPruningKeepsWhatCallsReadOfReplies(t *testing.T) {
	const shared = "x-ms-pageable: {nextLinkName: more}, responses: {302: {headers: {location: {}}}, "
	for _, document := range []string{
		"openapi: 3.0.3\npaths: {/a: {get: {" + shared + "201: {content: {text/csv: {}, '*/*': {}}}}}}}",
		"swagger: 2.0\nproduces: [text/csv, '*/*']\npaths: {/a: {get: {" + shared + "201: {}}}}}",
	} {
		op := prune(t, parse(t, document)).Operations[0]
		replies := op.Replies()
		kit.Equal(t, fmt.Sprint(replies.Accept, replies.Headers, replies.Redirects), "text/csv, */*[Location] [302]")
		kit.Equal(t, op.Extension("x-ms-pageable").String(), `{"nextLinkName":"more"}`)
	}
}

func TestReturnsIsTheSuccessSchemaAndSurvivesPruning(t *testing.T) {
	const named = "components: {schemas: {A: {title: a}}, responses: {R: {schema: {title: shared}}}}\n"
	typed := func(mediaType, title string) string {
		return fmt.Sprintf("%q: {schema: {title: %s}}", mediaType, title)
	}
	asJSON := func(title string) string { return "{content: {" + typed("application/json", title) + "}}" }
	for responses, want := range map[string]string{
		"400: " + asJSON("no") + ", 2XX: " + asJSON("any") + ", 201: " + asJSON("new") + ", 200: {}": `{"title":"new"}`,
		"200: {content: {" + typed("text/csv", "csv") + ", " + typed("a/b+json", "json") + "}}":      `{"title":"json"}`,
		"default: " + asJSON("all"):                           `{"title":"all"}`,
		"204: {}, default: " + asJSON("error"):                "null",
		"200: {$ref: '#/components/responses/R'}":             `{"title":"shared"}`,
		"200: {schema: {$ref: '#/components/schemas/A'}}":     `{"title":"a"}`,
		"200: {content: {a/jsonl: {itemSchema: {title: i}}}}": `{"type":"array","items":{"title":"i"}}`,
	} {
		whole := parse(t, "openapi: 3.2.0\n"+named+"paths: {/a: {get: {responses: {"+responses+"}}}}")
		for _, doc := range []*spec.Document{whole, prune(t, whole), prune(t, prune(t, whole))} {
			got, _ := doc.Follow(doc.Operations[0].Returns())
			kit.Equal(t, got.String(), want)
		}
	}
}

func TestPruningKeepsWhatASchemeSaysOfItsPrefix(t *testing.T) {
	doc := prune(t, parse(t, "swagger: 2.0\npaths: {/a: {get: {}}}\n"+
		"securityDefinitions: {key: {type: apiKey, in: header, name: Authorization, description: Prefix it with Token}}"))
	kit.Equal(t, doc.Schemes[0].Description, "Prefix it with Token")
}
