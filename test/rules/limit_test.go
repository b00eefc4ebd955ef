package rules

import (
	"net/http"
	"strings"
	"testing"

	"specgate/test/kit"
)

const payment = `{"type":"object","additionalProperties":true,"properties":{"amount":{},"currency":{"type":"string"},
	"force":{"type":"boolean"},"card":{"type":"object","properties":{"limit":{"type":"integer"},"name":{"type":"string"}}},
	"items":{"type":"array","items":{"type":"object","properties":{"price":{}}}}}}`

func taking(id, parameters, content string) string {
	return `{"operationId":"` + id + `","parameters":[` + parameters + `],"requestBody":{"content":{` + content + `}},"responses":{}}`
}

func inQuery(name, schema string) string {
	return `{"name":"` + name + `","in":"query","schema":` + schema + `}`
}

var shop = kit.Spec(`{
	"/pay":{"post":` + taking("pay", "", `"application/json":{"schema":`+payment+`}`) + `,
		"patch":` + taking("amend", "", `"application/json":{"schema":`+payment+`},
			"application/json-patch+json":{"schema":{"type":"array","items":{"type":"object"}}}`) + `},
	"/both":{"post":` + taking("both", inQuery("amount", `{"type":"string"}`), `"application/json":{"schema":`+payment+`}`) + `},
	"/form":{"post":` + taking("form", inQuery("options", `{"type":"object"}`),
	`"application/x-www-form-urlencoded":{"schema":`+payment+`}`) + `},
	"/batch":{"post":` + taking("batch", "", `"application/json":{"schema":{"type":"array","items":`+payment+`}}`) + `},
	"/raw":{"post":` + taking("raw", inQuery("amount", `{"type":"number"}`), `"application/xml":{"schema":{"type":"string"}}`) + `},
	"/any":{"post":` + taking("any", inQuery("amount", `{"type":"number"}`), `"application/json":{"schema":{"type":"object"}}`) + `},
	"/orders":{"get":{"operationId":"orders","parameters":[` + inQuery("status", `{"type":"string"}`) + `,` +
	inQuery("deleted", `{"type":"boolean"}`) + `,` + inQuery("page", `{"type":"integer"}`) + `],"responses":{}}},
	"/orders/all":{"get":{"operationId":"every","responses":{}}},
	"/orders/{id}":{"get":{"operationId":"order","parameters":[{"name":"id","in":"path","schema":{"type":"string"}}],"responses":{}}}}`)

func ruled(t testing.TB, rules string, api http.HandlerFunc) *kit.Server {
	t.Helper()
	return kit.Start(t, kit.Setup{Spec: shop, API: api, Env: kit.Env{"RULES": rules, "SCRIPTS": "write", "MODE": "all"}})
}

// holds wants each call, given as a tool's name and its arguments, to be sent or else refused by a rule.
func holds(t *testing.T, rules string, allowed, refused []string) {
	t.Helper()
	s := ruled(t, rules, nil)
	for _, call := range refused {
		name, arguments, _ := strings.Cut(call, " ")
		s.Refused(name, arguments, "refused by a rule")
	}
	kit.Equal(t, len(s.Requests()), 0)
	for _, call := range allowed {
		name, arguments, _ := strings.Cut(call, " ")
		s.OK(name, arguments)
	}
}

func TestARuleHoldsWithinAFieldThatTheSpecDoesNotDeclare(t *testing.T) {
	const tools = `- {tools: [pay, form, batch], `
	holds(t, tools+`allow: {amount: {maximum: 500, optional: true}}}`, []string{
		`pay {"keys":[1],"data":{"amount":5}}`, `pay {"card":{"name":"x","amount":900}}`, `pay {"note":"amount: 900"}`,
	}, []string{
		`pay {"keys":[1],"data":{"amount":900}}`, `pay {"amount":1,"rows":[{"set":{"Amount":900}}]}`,
		`pay {"data":"{\"amount\":900}"}`, `form {"data[0][amount]":900}`, `batch {"body":[{"data":{"amount":900}}]}`,
	})
	holds(t, tools+`allow: {amount: {maximum: 500}}}`, nil, []string{`pay {"data":{"amount":5}}`})
	holds(t, tools+`arguments: ["!force"]}`, []string{`pay {"data":{"a":1}}`}, []string{`pay {"data":{"force":true}}`})
}

func TestALimitHoldsInEverySpelling(t *testing.T) {
	holds(t, `- {tools: [pay, amend, both, form, batch], allow: {amount: {maximum: 500}}}`, []string{
		`pay {"amount":500}`, `pay {"amount":"499.99"}`, `pay {"amount":5e2}`, `pay {"amount":900,"amount":1}`,
		`pay {"amount":[1,2]}`, `both {"amount":"5","body":{"amount":5}}`, `batch {"body":[{"amount":1},{"amount":2}]}`,
		`amend {"body":[{"op":"replace","path":"/amount","value":5},{"op":"remove","path":"/currency"}]}`,
	}, []string{
		`pay {}`, `pay {"amount":501}`, `pay {"amount":"501"}`, `pay {"amount":500.0000000000000000001}`, `pay {"amount":null}`,
		`pay {"amount":" 900"}`, `pay {"amount":"1,000"}`, `pay {"amount":"0x400"}`, `pay {"amount":"900e-9"}`,
		`pay {"amount":"1e999999999"}`, `pay {"amount":true}`, `pay {"amount":{"value":900}}`, `pay {"amount":[]}`,
		`pay {"amount":[1,900]}`, `pay {"amount":1,"amount":900}`, `pay {"amount":1,"AMOUNT":900}`, `pay {"Amount":1}`,
		`form {"amount":1,"amount[]":900}`, `form {"amount":1,"amount[x]":1}`, `form {"amount":1,"options":{"amount":900}}`,
		`both {"amount":"1","body":{"amount":900}}`, `both {"amount":"900","body":{"amount":1}}`,
		`both {"amount":"1","body":"{\"amount\":900}"}`,
		`batch {"body":[{"amount":1},{"amount":900}]}`, `batch {"body":[{"amount":1},{}]}`, `batch {"body":[]}`,
		`amend {"body":[{"op":"replace","path":"/amount","value":900}]}`,
		`amend {"body":[{"op":"add","path":"","value":{"amount":900}}]}`,
		`amend {"body":[{"op":"add","path":"/amount","value":1},{"op":"copy","from":"/x","path":"/amount"}]}`,
		`amend {"body":[{"op":"add","path":"/amount","value":1},{"op":"remove","path":"/amount"}]}`,
	})
}

func TestALimitFollowsAPath(t *testing.T) {
	holds(t, `- {tools: [pay, form, amend], allow: {items.price: {maximum: 5}, card.limit: {maximum: 9, optional: true}}}`,
		[]string{`pay {"items":[{"price":5}]}`, `pay {"items":[{"price":1}],"card":{"limit":9}}`},
		[]string{
			`pay {"items":[{"price":5},{"price":6}]}`, `pay {"items":[{"price":5},{}]}`,
			`pay {"items":[{"price":1}],"card":{"Limit":10}}`, `form {"items":[{"price":1}],"items[1][price]":6}`,
			`form {"items":[{"price":1}],"Card":"{\"limit\":10}"}`,
			`amend {"body":[{"op":"add","path":"/items/-","value":{"price":6}}]}`,
		})
}

func TestALimitIsAnyJSONSchema(t *testing.T) {
	holds(t, `
- tools: [pay]
  allow:
    currency: {not: {enum: [XAU]}, optional: true}
    amount: {anyOf: [{maximum: 5}, {const: all}], optional: true}
    items: {maxItems: 2, items: {properties: {price: {maximum: 5}}}, optional: true}
    force: false`,
		[]string{`pay {}`, `pay {"currency":"EUR","amount":"all","items":[{"price":"5"},{}]}`},
		[]string{
			`pay {"currency":"XAU"}`, `pay {"currency":"xau "}`, `pay {"amount":"600"}`, `pay {"items":[{},{},{}]}`,
			`pay {"items":[{"price":"6"}]}`, `pay {"items":[{"Price":6}]}`, `pay {"force":false}`,
		})
}

func TestArgumentsAreTheOnlyOnesOrWithheld(t *testing.T) {
	holds(t, `- {tools: [pay, amend, batch], arguments: [amount, card.name]}`,
		[]string{`pay {"amount":1,"card":{"name":"a"},"_fields":["ok"]}`, `batch {"body":[{"amount":1}]}`,
			`amend {"body":[{"op":"add","path":"/card/name","value":"a"}]}`},
		[]string{`pay {"force":true}`, `pay {"other":1}`, `pay {"card":{"limit":1}}`, `pay {"items":[]}`,
			`batch {"body":[{"force":true}]}`, `amend {"body":[{"op":"remove","path":"/card"}]}`})
	holds(t, `- {tools: [pay, form, amend], arguments: ["!force", "!card.limit"]}`,
		[]string{`pay {"other":1,"card":{"name":"a"}}`},
		[]string{`pay {"force":false}`, `pay {"FORCE":true}`, `form {"options":{"force":true}}`, `pay {"card":{"limit":1}}`,
			`amend {"body":[{"op":"add","path":"/force","value":true}]}`})
}

func TestTheDefinitionTellsTheLimits(t *testing.T) {
	s := ruled(t, `
- {tools: [pay], arguments: ["!force", "!card.name"], allow: {card.limit: {maximum: 9}, currency: {enum: [EUR]}}, reason: By law.}
- {tools: [form], allow: {card.limit: {maximum: 9}}, total: {max: 3, per: 1h}, otherwise: confirm}
- {tools: [orders], arguments: [status]}
- {tools: [batch], allow: false}`, nil)
	pay, form := s.Tool("pay"), s.Tool("form")
	kit.Contains(t, pay.Description, `card.limit must be at most 9; currency must be "EUR". By law.`)
	for _, shown := range []string{string(pay.InputSchema), s.OK("describe_operation", `{"name":"pay"}`).Text} {
		kit.Contains(t, shown, `"maximum":9`, `"enum":["EUR"]`, `"required":["currency"]`)
		kit.Lacks(t, shown, "force", `"name":{`)
	}
	kit.Contains(t, s.OK("describe_operation", `{"name":"pay"}`).Text, "By law.")
	kit.Lacks(t, s.OK("describe_operation", `{"name":"pay","part":"card"}`).Text, `"name":{`)
	s.Refused("describe_operation", `{"name":"pay","part":"force"}`)
	kit.Contains(t, form.Description, "at most 3 such calls in 1h", "Any other call needs the user's confirmation")
	kit.Lacks(t, string(form.InputSchema), `"maximum"`)
	kit.Lacks(t, s.Refused("orders", `{"other":1}`, "this tool takes status").Text, "deleted")
	kit.Lacks(t, s.Names(), "batch")
	kit.Contains(t, string(s.Tool("amend").InputSchema), "force")
}

func TestEveryEntranceIsJudged(t *testing.T) {
	s := ruled(t, `- {tools: [pay], allow: {amount: {maximum: 5}}, reason: Too much.}
- {tools: [every], allow: false}`, nil)
	s.Refused("call_operation", `{"name":"pay","arguments":{"amount":6}}`, "amount must be at most 5. Too much.")
	res := s.Call("run_write_script", `{"writes":{"pay":1},"code":"await call('pay', {amount: 6})"}`)
	kit.Contains(t, res.Text, "Too much.")
	s.Refused("order", `{"id":"all"}`, "another operation")
	kit.Equal(t, len(s.Requests()), 0)
	kit.Equal(t, strings.Count(s.Log.String(), `"rule":"rule 1 (line 1)"`), 2)
}

func TestALinkOrARedirectPassesNoRule(t *testing.T) {
	const rules = `- {tools: [orders], allow: {status: {enum: [open]}}, arguments: [status]}
- {tools: [pay], allow: {amount: {maximum: 5}}}
- {tools: [every], allow: false}`
	linking := func(query string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if !r.URL.Query().Has("page") {
				w.Header().Set("Link", `<http://`+r.Host+`/orders?`+query+`>; rel="next"`)
			}
			kit.JSON(map[string]string{"": `[{"id":1}]`, "2": `[{"id":2}]`, "3": `[]`}[r.URL.Query().Get("page")])(w, r)
		}
	}
	walk := script(`return {n: (await all("orders", {status: "open"})).length}`)
	kit.Equal(t, ruled(t, rules, linking("page=2&status=open")).OK("run_script", walk).Data(), `{"n":2}`)
	for _, query := range []string{"page=2&status=closed", "page=2&status=open&deleted=true"} {
		s := ruled(t, rules, linking(query))
		kit.Contains(t, s.Call("run_script", walk).Text, "refused by a rule")
		s.Refused("orders", `{"status":"open","_cursor":"`+s.OK("orders", `{"status":"open"}`).Cursor()+`"}`, "refused by a rule")
		kit.Equal(t, len(s.Requests()), 2)
	}
	for _, c := range []struct {
		tool, arguments, to string
		isFollowed          bool
	}{
		{"orders", `{"status":"open"}`, "/orders/?status=open", true},
		{"orders", `{"status":"open"}`, "/orders?status=closed", false},
		{"orders", `{"status":"open"}`, "/elsewhere?status=closed", false},
		{"order", `{"id":"1"}`, "/orders/2", true},
		{"order", `{"id":"1"}`, "/orders/all", false},
		{"form", `{"amount":900}`, "/pay", false},
		{"pay", `{"amount":1}`, "/pay?amount=900", false},
	} {
		s := ruled(t, rules, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.RequestURI() != c.to {
				http.Redirect(w, r, c.to, http.StatusTemporaryRedirect)
			}
		})
		if res := s.Call(c.tool, c.arguments); res.IsError == c.isFollowed || (len(s.Requests()) == 2) != c.isFollowed {
			t.Errorf("%+v: %d requests, and %s", c, len(s.Requests()), res.Text)
		}
	}
}

func TestARedirectPassesNoRuleByItsSpelling(t *testing.T) {
	for _, to := range []string{"/v1/orders", "/V1/orders", "/%761/orders", "//v1;a/orders"} {
		s := kit.Start(t, kit.Setup{
			Spec: shop, Env: kit.Env{"RULES": `- {tools: [orders], allow: {status: {enum: [open]}}}`, "BASE_URL": "$API/v1"},
			API: func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/v1/orders/1" {
					w.Header().Set("Location", "http://"+r.Host+to+"?status=closed")
					w.WriteHeader(http.StatusFound)
				}
			},
		})
		s.Refused("order", `{"id":"1"}`, "a rule does not allow")
		kit.Equal(t, len(s.Requests()), 1)
	}
}
