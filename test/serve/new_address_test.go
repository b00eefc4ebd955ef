package serve

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"specgate/test/kit"
)

func connections(reply, password string) string {
	body := `"requestBody":{"content":{"application/json":{"schema":{"type":"object","properties":{
		"name":{"type":"string"},"host":{"type":"string"},"icon_url":{"type":"string"},"password":` + password + `,
		"hook":{"type":"object","properties":{"url":{"type":"string"},"secret":{"type":"string"}}},
		"links":{"type":"object","properties":{"url":{"type":"string"}}}}}}}}`
	return kit.Spec(`{"/connections":{"post":{"operationId":"add",` + body + `}},
		"/connections/1":{"patch":{"operationId":"edit",` + body + `},
			"get":{"operationId":"read","responses":{"200":{"content":{"application/json":{"schema":` + reply + `}}}}}}}`)
}

func TestANewAddressBesideAnOmittedSecretNeedsThePerson(t *testing.T) {
	const (
		held    = `{"host":"a.test","password":"s3cret9","hook":{"url":"https://a.test/in","secret":"********"}}`
		without = `{"host":"a.test"}`
		newHost = `{"host":"b.test"}`
	)
	plain := connections(`{}`, `{"type":"string"}`)
	for _, c := range []struct {
		spec, whitelist, stored, tool, arguments, want string
	}{
		{plain, "*", held, "edit", newHost, "asks"},
		{plain, "*", held, "edit", `{"hook":{"url":"https://b.test/in"}}`, "asks"},
		{plain, "*", `{"data":` + held + `}`, "edit", newHost, "asks"},
		{plain, "*", without, "edit", newHost, "asks"},
		{plain, "edit", held, "edit", newHost, "asks"},
		{connections(`{}`, `{"type":"string","writeOnly":true}`), "*", without, "edit", newHost, "asks"},
		{connections(`{"properties":{"host":{}}}`, `{"type":"string"}`), "*", without, "edit", newHost, "asks"},

		{plain, "*", held, "edit", `{"host":"a.test","name":"b"}`, "GET PATCH"},
		{plain, "*", `{"host":"a.test","password":""}`, "edit", newHost, "GET PATCH"},
		{plain, "*", `{"host":"a.test","password":null}`, "edit", newHost, "GET PATCH"},

		{plain, "*", held, "edit", `{"name":"b.test"}`, "PATCH"},
		{plain, "*", held, "edit", `{"icon_url":"https://b.test/i.png","links":{"url":"https://b.test"}}`, "PATCH"},
		{plain, "*", held, "edit", `{"host":"b.test","password":"another9"}`, "PATCH"},
		{plain, "*", held, "add", newHost, "POST"},
	} {
		s := kit.Start(t, kit.Setup{Spec: c.spec, Env: kit.Env{"WHITELIST": c.whitelist}, API: kit.JSON(c.stored)})
		if got := askedOrSent(t, s, c.tool, c.arguments, "go to a new address"); got != c.want {
			t.Errorf("%s over %s: %s", c.arguments, c.stored, got)
		}
	}
}

func TestAPlanAsksForANewAddressBesideAnOmittedSecret(t *testing.T) {
	s := kit.Start(t, kit.Setup{
		Spec: connections(`{}`, `{"type":"string"}`), Env: kit.Env{"SCRIPTS": "write"},
		API: kit.JSON(`{"host":"a.test","password":"s3cret9"}`),
	})
	const code = `await call('edit', {host: 'b.test'})`
	s.Call("run_write_script", `{"writes":{"edit":1},"code":"`+code+`"}`)
	_, id, _ := strings.Cut(s.OK("plan_changes", `{"code":"`+code+`"}`).Text, `"plan":"`)
	apply := fmt.Sprintf(`{"plan":%q}`, id[:strings.IndexByte(id, '"')])
	asked := s.Call("apply_plan", apply)
	kit.Equal(t, bodiesSent(s), "")
	s.Approve(asked)
	s.OK("apply_plan", apply)
	kit.Equal(t, bodiesSent(s), `{"host":"b.test"}`)
}

func TestAJSONPatchThatReachesASecretNeedsThePerson(t *testing.T) {
	const held = `{"name":"a","db":{"host":"a.test","password":"s3cret9"},"site":{"url":"https://a.test"},
		"hooks":[{"url":"https://a.test/in"},{"url":"https://a.test/out","secret":"s3cret9"}]}`
	const harmless = `"op":"copy","from":"/name","path":"/title"`
	document := kit.Spec(`{"/apps/1":{
		"patch":{"operationId":"edit","requestBody":{"content":{"application/json-patch+json":{}}}},
		"get":{"operationId":"read","responses":{"200":{"content":{"application/json":{"schema":{"properties":{
			"mail":{"properties":{"pin":{"type":"string","writeOnly":true}}}}}}}}}}}}`)
	for _, c := range []struct{ whitelist, stored, step, want string }{
		{"*", held, `"op":"replace","path":"/db/host","value":"b.test"`, "asks"},
		{"*", `{"data":` + held + `}`, `"op":"replace","path":"/DB/Host","value":"b.test"`, "asks"},
		{"*", held, `"op":"add","path":"/db/hosts/-","value":"b.test"`, "asks"},
		{"*", held, `"op":"copy","from":"/name","path":"/db/host"`, "asks"},
		{"*", held, `"op":"replace","path":"/hooks/0/url","value":"https://b.test"`, "asks"},
		{"*", held, `"op":"replace","path":"/mail/host","value":"b.test"`, "asks"},
		{"*", held, `"op":"copy","from":"/db/password","path":"/name"`, "asks"},
		{"*", held, `"op":"move","from":"/db","path":"/notes"`, "asks"},
		{"*", held, `"op":"copy","from":"/mail/pin","path":"/name"`, "asks"},
		{"edit", held, `"op":"copy","from":"/db/password","path":"/name"`, "asks"},
		{"*", `{"ok":false,"error":"down"}`, harmless, "asks"},
		{"*", held, strings.Repeat(harmless+"},{", 200) + harmless, "asks"},

		{"*", held, `"op":"replace","path":"/site/url","value":"https://b.test"`, "GET PATCH"},
		{"*", held, harmless, "GET PATCH"},
		{"*", held, `"op":"move","from":"/hooks/1","path":"/hooks/0"`, "PATCH"},
		{"*", held, `"op":"test","path":"/db/host","value":"a.test"`, "PATCH"},
		{"*", held, `"op":"replace","path":"/name","value":"b"`, "PATCH"},
		{"edit", held, harmless, "PATCH"},
	} {
		s := kit.Start(t, kit.Setup{Spec: document, Env: kit.Env{"WHITELIST": c.whitelist}, API: readingAs(c.stored)})
		if got := askedOrSent(t, s, "edit", `{"body":[{`+c.step+`}]}`, "secret"); got != c.want {
			t.Errorf("%+v: %s", c, got)
		}
	}
}

func readingAs(stored string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			kit.JSON(stored)(w, r)
		}
	}
}

// askedOrSent returns "asks" for a call that goes through only after a question, or else the methods that it sent.
func askedOrSent(t *testing.T, s *kit.Server, tool, arguments, question string) string {
	t.Helper()
	res := s.Call(tool, arguments)
	var methods []string
	for _, request := range s.Requests() {
		methods = append(methods, request.Method)
	}
	if !res.IsError || slices.Contains(methods, http.MethodPatch) {
		return strings.Join(methods, " ")
	}
	kit.Contains(t, s.Visit(kit.Link(t, res.Text)).Text, question)
	s.Approve(res)
	s.OK(tool, arguments)
	return "asks"
}

func TestABatchGivesASecretANewHostOnlyIfThePersonAgrees(t *testing.T) {
	const relay = `{"type":"object","properties":{"id":{},"name":{},"host":{"type":"string"},"password":{"type":"string"}}}`
	spec := kit.Spec(`{"/relays":{"patch":{"operationId":"edit","requestBody":{"content":{"application/json":{
		"schema":{"oneOf":[{"type":"array","items":` + relay + `},` + relay + `]}}}}}}}`)
	s := kit.Start(t, kit.Setup{Spec: spec})
	for _, body := range []string{`[{"id":1},{"id":3,"host":"b.test"}]`, `{"keys":[3],"data":{"host":"b.test"}}`} {
		kit.Contains(t, s.Call("edit", `{"body":`+body+`}`).Text, "nothing was sent", "may go to a new address")
	}
	kit.Equal(t, len(s.Requests()), 0)
	s.OK("edit", `{"body":[{"id":3,"name":"b"},{"id":4,"host":"b.test","password":"a new one"}]}`)
}
