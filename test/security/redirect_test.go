package security

import (
	"net/http"
	"strings"
	"testing"

	"specgate/test/kit"
)

var shop = kit.Spec(`{
	"/go":{"get":{"operationId":"go"},"post":{"operationId":"send"}},
	"/orders":{"post":{"operationId":"order"}},
	"/orders/{id}":{"get":{"operationId":"getOrder"},"post":{"operationId":"refund"}},
	"/users/me":{"get":{"operationId":"me"}},
	"/users/{id}":{"get":{"operationId":"getUser","responses":{"200":{"content":{"application/json":{"schema":{
		"properties":{"motto":{"type":"string","format":"password"}}}}}}}}},
	"/me":{"get":{"operationId":"self"}},
	"/files/1/download":{"get":{"operationId":"download"}},
	"/files/{id}/content":{"get":{"operationId":"content"}},
	"/report":{"get":{"operationId":"report","responses":{"200":{"content":{"text/csv":{}}}}}},
	"/blobs/{id}":{"get":{"operationId":"getBlob"}},
	"/projects/{id}/variables":{"get":{"operationId":"variables"}},
	"/login":{"get":{"operationId":"login"}},
	"/admin/keys":{"get":{"operationId":"keys"},"post":{"operationId":"addKey"}}}`)

const fewTools = "go,send,order,me,self,report,download"

func redirectingOnce(code int, to string) http.HandlerFunc {
	return inTurn(status(code, "Location", to), kit.JSON(`{"motto":"old oak","nick":"lamp"}`))
}

func TestARedirectLeadsOnlyWhereTheCallerMayGo(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		whitelist, tool string
		status          int
		to, refusal     string
	}{
		{"*,!* /admin/**", "go", 302, "/v1/admin/keys", "GET /admin/keys, which the whitelist excludes"},
		{"*,!keys", "go", 301, "/V1//x/%2e%2e/%41dmin;a/keys/", "which the whitelist excludes"},
		{"*,!* /admin/**", "go", 302, "/v1/admin/unlisted", "a path that the whitelist excludes"},
		{"*,!variables", "go", 302, "/v1/projects/a%2Fb/variables", "which the whitelist excludes"},
		{"*,!getUser", "me", 302, "/v1/users/7", "which the whitelist excludes"},
		{fewTools, "go", 302, "/v1/admin/keys", "only the operator can allow in SPECGATE_WHITELIST"},
		{fewTools, "go", 302, "/v1/orders/1", "GET /orders/{id}"},
		{fewTools, "report", 302, "/v1/admin/keys", "GET /admin/keys"},
		{fewTools, "download", 302, "/v1/admin/keys", "GET /admin/keys"},
		{fewTools, "self", 302, "/v1/admin/keys", "GET /admin/keys"},
		{fewTools, "send", 307, "/v1/admin/keys", "POST /admin/keys"},
		{fewTools, "order", 308, "/v1/orders/1", "POST /orders/{id}"},
		{fewTools, "order", 302, "/v1/login", "The outcome is unknown"},
		{"*", "send", 307, "/v1/orders/1", "needs a person's approval, as refund"},

		{"*", "send", 307, "/v1/orders", ""},
		{fewTools, "go", 301, "/v1/go/", ""},
		{fewTools, "go", 301, "/v1/repositories/123", ""},
		{fewTools, "send", 307, "/v1/repositories/123", ""},
		{fewTools, "go", 302, "/admin/keys", ""},
		{fewTools, "order", 303, "/v1/orders/1", ""},
		{fewTools, "me", 302, "/v1/users/7", ""},
		{fewTools, "self", 302, "/v1/users/7", ""},
		{fewTools, "report", 302, "/v1/blobs/9f", ""},
		{fewTools, "download", 302, "/v1/blobs/9f", ""},
		{fewTools, "download", 302, "/v1/files/1/content", ""},
	} {
		env := kit.Env{"WHITELIST": c.whitelist, "BASE_URL": "$API/v1", "CONFIRM": "refund"}
		for _, document := range []string{shop, kit.Pruned(t, kit.Setup{Spec: shop, Env: env})} {
			s := kit.Start(t, kit.Setup{Spec: document, Env: env, API: redirectingOnce(c.status, c.to)})
			res, isRefused := s.Call(c.tool, ""), c.refusal != ""
			if res.IsError != isRefused || (len(s.Requests()) == 1) != isRefused || !strings.Contains(res.Text, c.refusal) {
				t.Errorf("%+v, pruned %t: %d requests, and %s", c, document != shop, len(s.Requests()), res.Text)
			}
		}
	}
}

func TestARedirectStaysWithinACallersToolsAndPins(t *testing.T) {
	t.Parallel()
	const key = "caller-key-5d1c9a7e3b2f"
	for caller, refusal := range map[string]string{
		`"tools":["go"]`:                      "not among your tools",
		`"pins":{"id":"1"},"unpinned":["go"]`: "must be called as variables",
	} {
		s := kit.Start(t, kit.Setup{
			Spec: shop, Env: kit.Env{"CALLERS": `[{"name":"a","key":"` + key + `",` + caller + `}]`},
			API: redirectingOnce(http.StatusFound, "/projects/2/variables"),
		})
		s.As(key).Refused("go", "", refusal)
		kit.Equal(t, len(s.Requests()), 1)
	}
}

func TestAWriteWhoseOutcomeMayNotBeReadIsStillMade(t *testing.T) {
	t.Parallel()
	s := kit.Start(t, kit.Setup{
		Spec: shop, Env: kit.Env{"WHITELIST": "*,!getOrder"}, API: redirectingOnce(http.StatusSeeOther, "/orders/1"),
	})
	kit.Contains(t, s.OK("order", "").Text, "Location: /orders/1", "which the whitelist excludes")
	kit.Equal(t, len(s.Requests()), 1)
}

func TestARedirectedReplyLosesTheSecretsOfItsOwnOperation(t *testing.T) {
	t.Parallel()
	file := kit.WriteFile(t, "whitelist.yaml", "- go\n- {operationId: getUser, redact: [nick]}")
	s := kit.Start(t, kit.Setup{
		Spec: shop, Env: kit.Env{"WHITELIST": "", "WHITELIST_FILE": file}, API: redirectingOnce(http.StatusFound, "/users/7"),
	})
	kit.Lacks(t, s.OK("go", "").Text, "old oak", "lamp")
}

func TestARedirectMakesNoWriteOfARead(t *testing.T) {
	t.Parallel()
	file := kit.WriteFile(t, "whitelist.yaml", "- order\n- {operationId: send, annotations: {readOnlyHint: true}}")
	s := kit.Start(t, kit.Setup{
		Spec: shop, Env: kit.Env{"WHITELIST": "", "WHITELIST_FILE": file},
		API: redirectingOnce(http.StatusTemporaryRedirect, "/orders"),
	})
	s.Refused("send", "", "which is a write, as order")
	kit.Equal(t, len(s.Requests()), 1)
}
