package serve

import (
	"fmt"
	"net/http"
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
		res := s.Call(c.tool, c.arguments)
		var methods []string
		for _, request := range s.Requests() {
			methods = append(methods, request.Method)
		}
		got := strings.Join(methods, " ")
		if res.IsError && !strings.Contains(got, http.MethodPatch) {
			got = "asks"
			kit.Contains(t, s.Visit(kit.Link(t, res.Text)).Text, "go to a new address")
			s.Approve(res)
			s.OK(c.tool, c.arguments)
		}
		if got != c.want {
			t.Errorf("%s over %s: %s, and %s", c.arguments, c.stored, got, res.Text)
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
