package risk

import (
	"fmt"
	"strings"
	"testing"

	"specgate/internal/openapi/whitelist"
	"specgate/test/spectest"
)

// kindOf judges one operation, whose fields and whitelist entry's are YAML in flow style.
func kindOf(t *testing.T, route, fields, entry string) Kind {
	t.Helper()
	const source = `
openapi: 3.1.0
components: {parameters: {shared: {name: showSecrets, in: query}}}
paths: {%q: {%s: {%s}}}`
	method, path, _ := strings.Cut(route, " ")
	doc, err := spectest.Parse(fmt.Appendf(nil, source, path, strings.ToLower(method), fields))
	if err != nil {
		t.Fatal(err)
	}
	entries, err := whitelist.ParseFile(fmt.Appendf(nil, `[{method: "*", path: "/**", %s}]`, entry))
	if err != nil {
		t.Fatal(err)
	}
	selection, err := whitelist.Rules{Entries: entries}.Select(doc)
	if err != nil {
		t.Fatal(err)
	}
	risks := Survey{IsConfirmed: func(pick whitelist.Pick) bool { return pick.Entry.Confirm }}.Find(selection.Picks)
	if risks == nil {
		return ""
	}
	return risks[0].Kind
}

func TestKinds(t *testing.T) {
	const (
		switchParameter = "parameters: [{name: include_secrets, in: query}]"
		switchField     = "requestBody: {content: {application/json: {schema: {properties: {includeSecrets: {}}}}}}"
	)
	for _, c := range []struct {
		route, fields, entry string
		want                 Kind
	}{
		{"GET /namespaces/{n}/secrets/{name}", "", "", Reveals},
		{"GET /users/{id}/api-keys", "", "", Reveals},
		{"GET /daemons/{id}/token", "", "", Reveals},
		{"POST /accounts/{id}/listKeys", "", "", Reveals},
		{"GET /blocks", switchParameter, "", Reveals},
		{"GET /blocks", "parameters: [{$ref: '#/components/parameters/shared'}]", "", Reveals},
		{"GET /parameters", "parameters: [{name: WithDecryption, in: query}]", "", Reveals},
		{"POST /blocks/filter", switchField, "", Reveals},
		{"GET /blocks", switchParameter, "arguments: {includeSecrets: {value: true}}", Reveals},
		{"GET /blocks", switchParameter, "arguments: {includeSecrets: {value: false}}", ""},
		{"GET /secrets", "summary: Lists them without revealing their values", "", ""},
		{"GET /secrets/public-key", "", "", ""},
		{"GET /password-policy", "", "", ""},
		{"GET /token/{address}", "", "", ""},
		{"GET /things", "parameters: [{name: page_token, in: query}, {name: include_deleted, in: query}]", "", ""},

		{"GET /pods/{name}/exec", "description: connect GET requests to exec of Pod", "", Acts},
		{"GET /nodes/{name}/proxy/{path}", "", "", Acts},
		{"GET /auth/log-out", "", "", Acts},
		{"GET /#Action=DeleteBucket", "", "", Acts},
		{"GET /x/{id}", "summary: Deletes a thing", "", Acts},
		{"GET /jobs/{id}/cancel", "", "annotations: {readOnlyHint: false}", ""},
		{"GET /jobs/{id}/cancel", "", "annotations: {readOnlyHint: true}", ""},
		{"GET /jobs/{id}/cancel", "", "confirm: true", ""},
		{"GET /settings/proxy", "summary: Get the proxy's settings", "", ""},
		{"GET /runs", "", "", ""},
		{"GET /find", "summary: Execute a query, operationId: runQuery", "", ""},

		{"DELETE /pods", "parameters: [{name: labelSelector, in: query}]", "", Unguarded},
		{"POST /cache/purge", "", "", Unguarded},
		{"DELETE /namespaces/{n}/pods", "", "arguments: {n: {value: shop}}", Unguarded},
		{"DELETE /pods", "", "confirm: true", ""},
		{"DELETE /pods", "parameters: [{name: ids, in: query, required: true}]", "", ""},
		{"DELETE /pods/{name}", "", "", ""},
		{"POST /pods", "operationId: createPod", "", ""},
		{"POST /pods/search", "", "", ""},
	} {
		if got := kindOf(t, c.route, c.fields, c.entry); got != c.want {
			t.Errorf("%s {%s} {%s} is %q, want %q", c.route, c.fields, c.entry, got, c.want)
		}
	}
}
