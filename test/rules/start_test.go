package rules

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"specgate/internal/config"
	"specgate/test/kit"
)

func wantNoStart(t *testing.T, env kit.Env, parts ...string) {
	t.Helper()
	_, err := kit.TryStart(t, kit.Setup{Spec: shop, Env: env})
	if !config.IsError(err) {
		t.Errorf("%v: want a fault in the settings, got %v", env, err)
		return
	}
	kit.Contains(t, err.Error(), append(parts, "SPECGATE_RULES")...)
}

func TestASlipNamesItsLineAndTheNearestName(t *testing.T) {
	const first = "# Shop\n- tools: [pay]\n"
	for rules, want := range map[string]string{
		"  alow: false":                                      `line 3, in rule 1: unknown key "alow"; the nearest is "allow"`,
		"  allow:\n    amont: {maximum: 5}":                  `line 4, in rule 1: "amont" matches no argument of pay; the nearest is "amount"`,
		"  allow:\n    card.limt: {maximum: 5}":              `the nearest is "card.limit"`,
		"  allow:\n    amount:\n      maximun: 5":            `line 5, in rule 1: unknown key "maximun"; the nearest is "maximum"`,
		"  allow: {amount: {max: 5}}":                        `the nearest is "maximum"`,
		"  allow: {amount: {maximum: lots}}":                 "maximum must be a number",
		"  allow: {amount: {maximum: 1,000}}":                `unknown key "000"`,
		"  allow: {amount: 5}":                               "amount must have a JSON Schema",
		"  allow: {amount: {type: float}}":                   "line 3, in rule 1: the schema of amount is wrong",
		"  allow: {currency: {pattern: '('}}":                "the schema of currency is wrong",
		"  allow: {amount: {$ref: 'file:///x'}}":             `unknown key "$ref"`,
		"  allow: {}":                                        "allow must be false, or a map",
		"  allow:":                                           "allow is empty",
		"  allow: false\n  allow: false":                     "line 4",
		"  arguments:\n  - amount\n  - '!forse'":             `line 5, in rule 1: "forse" matches no argument of pay; the nearest is "force"`,
		"  total: {of: amont, max: 5, per: 1h}":              `the nearest is "amount"`,
		"  total: {max: 5}":                                  "total needs per",
		"  total: {max: 5, per: 24}":                         "total needs per",
		"  total: {per: 1h}":                                 "total needs max",
		"  otherwise: confirm":                               "it limits nothing",
		"  allow: false\n  otherwise: confrim":               `line 4, in rule 1: otherwise must be`,
		"  allow: false\n  otherwise: {approvers: [defalt]}": `line 4, in rule 1: "defalt" matches no caller; the nearest is "default"`,
		"  allow: false\n  callers: [supprt]":                `line 4, in rule 1: "supprt" matches no caller`,
		"  allow: false\n  callers: []":                      "a list of nothing",
		"  allow: false\n- {tools: [oders], allow: false}":   `line 4, in rule 2: "oders" matches no operation; the nearest is "orders"`,
		"  allow: false\n- {tools: ['!pay'], allow: false}":  "cannot exclude",
		"  fence: {curency: [EUR]}":                          `the nearest is "currency"`,
		"  fence: {currency: []}":                            "needs a list of values",
		"  fence: {currency: [EUR]}\n  otherwise: confirm":   "nobody lets a call past a fence",
		"  fence: {currency: [EUR]}\n  unfenced: [evry]":     `line 4, in rule 1: "evry" matches no operation`,
	} {
		wantNoStart(t, kit.Env{"RULES": first + rules}, want)
	}
	wantNoStart(t, kit.Env{"RULES": "[\n\t{\"tools\": [\"pay\"],\n\t\"alow\": false}\n]"}, "line 3")
	wantNoStart(t, kit.Env{"RULES": "tools: [pay]\nallow: false"}, "a list of at least one rule")
	wantNoStart(t, kit.Env{"RULES": "no-such-rules.yaml"}, "cannot be read")
}

func TestRulesAreReadAsPeopleSaveThem(t *testing.T) {
	for _, rules := range []string{
		"\ufeff- Tools: pay\r\n  Allow:\r\n    Amount: {Maximum: '5'}\r\n",
		"  - tools: [PAY]\n    allow: {body.amount: {maximum: 5}}",
		"---\n- tools: pay, form\n  arguments:\n    - !amount\n",
		"- {tools: [pay], arguments: [ !amount , !force ]}",
		`[{"tools":["p*"],"allow":{"amount":{"maximum":5}},"otherwise":"Deny"}]`,
	} {
		for _, setting := range []string{rules, kit.WriteFile(t, "rules.yaml", rules)} {
			ruled(t, setting, nil).Refused("pay", `{"amount":6}`, "refused by a rule")
		}
	}
}

func TestARuleThatAFreeFormBodyCouldPassByStopsTheStart(t *testing.T) {
	for _, rules := range []string{
		`- {tools: [raw], allow: {amount: {maximum: 5}}}`,
		`- {tools: [any], total: {of: amount, max: 5, per: 1h}}`,
		`- {arguments: ["!force"]}`,
	} {
		wantNoStart(t, kit.Env{"RULES": rules}, "free-form body")
	}
	holds(t, `- {tools: [raw, any], allow: {amount: {maximum: 5}}, arguments: ["!body"]}`,
		[]string{`raw {"amount":1}`, `any {"amount":1}`},
		[]string{`raw {"amount":1,"body":"<amount>9</amount>"}`, `any {"amount":1,"body":{}}`})
}

func TestARuleForAnOperationThatIsNotExposedIsIdle(t *testing.T) {
	const rules = `- {tools: [pay], allow: {amount: {maximum: 5}}}
- {arguments: ["!force"]}
- {tools: ["*r*"], arguments: ["!options"]}`
	setup := kit.Setup{Spec: shop, Env: kit.Env{"WHITELIST": "GET /**", "RULES": rules}}
	for range 3 { // whole, pruned, and pruned again
		kit.Start(t, setup).OK("orders", "")
		setup.Spec = kit.Pruned(t, setup)
	}
	setup.Env["RULES"] = `- {arguments: ["!forse"]}`
	_, err := kit.TryStart(t, setup)
	kit.Contains(t, fmt.Sprint(err), `"forse" matches no argument`)
}

func TestASpecThatComesLateAndLacksANameGivesNoTools(t *testing.T) {
	specs := httptest.NewServer(kit.Answer(http.StatusOK, "application/json", shop))
	t.Cleanup(specs.Close)
	apis := `[{"name":"near","spec":` + kit.Quote(kit.WriteFile(t, "shop.json", shop)) + `,"baseUrl":"$API"},
		{"name":"far","spec":"` + specs.URL + `","baseUrl":"$API"}]`
	s := kit.Start(t, kit.Setup{Env: kit.Env{"APIS": apis, "RULES": "- {tools: [far_oders], allow: false}"}})
	kit.Eventually(t, "the log tells of the rule", func() bool {
		return s.Names() != "" && strings.Contains(s.Log.String(), `the nearest is \"far_orders\"`)
	})
	kit.Equal(t, s.Names(), "near_every near_order near_orders")
	_, err := kit.TryStart(t, kit.Setup{Env: kit.Env{"APIS": apis, "RULES": "- {tools: [near_oders], allow: false}"}})
	kit.Equal(t, config.IsError(err), true)
}

func TestWhatMustKnowAPersonNeedsAStoreAndAVerifiedCaller(t *testing.T) {
	const callers = `[{"name":"anyone","header":"X-Token"},{"name":"staff","key":"staff-key-5c1d9e77"}]`
	for _, rule := range []string{"total: {max: 5, per: 1h}", "allow: false, otherwise: {approvers: [staff]}"} {
		env := kit.Env{"RULES": "- {tools: [pay], " + rule + "}", "CALLERS": callers, "IDENTITY": "client:X-Token,shared"}
		wantNoStart(t, env, `"anyone" is known only by a header's token`)
		env["RULES"] = "- {callers: [staff], tools: [pay], " + rule + "}"
		kit.Start(t, kit.Setup{Spec: shop, Env: env})
		env["STORE"] = "none"
		wantNoStart(t, env, "needs a store", "SPECGATE_STORE")
	}
	wantNoStart(t, kit.Env{
		"RULES": "- {callers: [staff], allow: false, otherwise: {approvers: [anyone]}}", "CALLERS": callers, "IDENTITY": "client:X-Token",
	}, "cannot be among the approvers")
}
