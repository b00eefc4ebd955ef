package plans

import (
	"strings"
	"testing"

	"specgate/internal/reply/redact"
	"specgate/test/kit"
)

// elsewhereSpec takes a model's fields at the top of a write, and gives them back in other places.
var elsewhereSpec = kit.Spec(strings.NewReplacer(
	"FIELDS", `"properties":{"name":{"type":"string"},"license":{"type":"string"},"notes":{"type":"string"},
		"dueDate":{"type":"string"},"status_id":{"type":"integer"},"project":{"type":"integer"},
		"add_tags":{"type":"array","items":{"type":"string"}},"password":{"type":"string"},
		"values":{"type":"object","additionalProperties":{"type":"string"}}}`,
	"ID", `{"name":"id","in":"path","required":true,"schema":{"type":"integer"}}`,
	"MODEL", `{"type":"object","properties":{"id":{"type":"integer"},"name":{"type":"string"},"notes":{"type":"string"},
		"metadata":{"type":"object","properties":{"license":{"type":"string"}}},
		"proxy":{"type":"object","properties":{"dueDate":{"type":"string"},"password":{"type":"string"}}},
		"terms":{"type":"object"},"body":{"type":"object","properties":{
			"values":{"type":"object","additionalProperties":{"type":"string","format":"password"}}}}}}`,
).Replace(`{
	"/models":{"post":{"operationId":"add_model","requestBody":{"content":{"application/json":{"schema":{
		"type":"object","required":["name"],FIELDS}}}}}},
	"/salesRules/{id}":{"parameters":[ID],"get":{"operationId":"get_rule"},
		"patch":{"operationId":"update_rule","requestBody":{"content":{"application/json":{"schema":{
			"type":"object","properties":{"rule":{"type":"object",FIELDS}}}}}}}},
	"/models/{id}":{"parameters":[ID],
		"get":{"operationId":"get_model","responses":{"200":{"description":"","content":{"application/json":{
			"schema":MODEL}}}}},
		"delete":{"operationId":"delete_model"},
		"patch":{"operationId":"update_model","requestBody":{"content":{"application/json":{"schema":{
			"type":"object",FIELDS}}}}},
		"put":{"operationId":"put_model","requestBody":{"content":{"application/json":{"schema":{
			"type":"object",FIELDS}}}}}}}`))

func modelWith(fields string) string { return `{"id":1,"name":"m",` + fields + `}` }

// onModel runs a test on the whole spec and on the pruned one, whose API has one model.
func onModel(t *testing.T, fields string, test func(*testing.T, desk, *canned)) {
	t.Helper()
	specs := map[string]string{"whole": elsewhereSpec, "pruned": kit.Pruned(t, kit.Setup{Spec: elsewhereSpec})}
	for name, spec := range specs {
		t.Run(name, func(t *testing.T) {
			api := &canned{answers: map[string]cannedAnswer{"GET /models/1": {200, modelWith(fields)}}}
			server := kit.Start(t, kit.Setup{Spec: spec, API: api.ServeHTTP, Env: kit.Env{"SCRIPTS": "write"}})
			test(t, desk{Server: server}, api)
		})
	}
}

// elsewhere are writes of one field, whose value X a read gives in another place.
var elsewhere = []struct{ field, read, before, after string }{
	{"license", `"metadata":{"license":X}`, `"GPL"`, `"BSD"`},
	{"license", `"terms":{"license":X,"project":1}`, `"GPL"`, `"BSD"`},
	{"license", `"result":{"id":1,"license":X},"labels":{"id":"Id","license":"License","project":"P"}`, `"GPL"`, `"BSD"`},
	{"dueDate", `"due_date":X`, `"May"`, `"June"`},
	{"status_id", `"status":{"id":X,"name":"any"}`, `1`, `2`},
	{"project", `"body":{"project_id":X}`, `1`, `2`},
}

func TestAFieldThatIsReadElsewhereIsShownAndUndone(t *testing.T) {
	for _, c := range elsewhere {
		onModel(t, strings.Replace(c.read, "X", c.before, 1), func(t *testing.T, d desk, api *canned) {
			api.answer("PATCH /models/1", 200, modelWith(strings.Replace(c.read, "X", c.after, 1)))
			planned := d.plan(`await call("update_model", {id: 1, ` + c.field + `: ` + c.after + `})`)
			kit.Contains(t, planned.Text, c.field+": "+c.before+" → "+c.after)
			kit.Lacks(t, planned.Text, "ndo")
			kit.Lacks(t, d.OK("apply_plan", named(t, planned)).Text, "stored")
			d.OK("apply_plan", named(t, d.OK("undo_plan", named(t, planned))))
			sent := `PATCH /models/1 {"` + c.field + `":`
			kit.Equal(t, api.sent(), sent+c.after+"}\n"+sent+c.before+"}")
		})
	}
}

func TestABodysOnlyFieldIsAWrapperIfItHoldsTheRecordsFields(t *testing.T) {
	onModel(t, `"notes":"n"`, func(t *testing.T, d desk, api *canned) {
		const rest = `"license":"","notes":"","dueDate":"","status_id":1}`
		api.answer("GET /salesRules/1", 200, `{"rule_id":1,"name":"a","notes":""}`)
		kit.Lacks(t, d.plan(`await call("update_rule", {id: 1, rule: {name: "b"}})`).Text, `"a" →`)
		api.answer("GET /salesRules/1", 200, `{"rule_id":1,"name":"a",`+rest)
		api.answer("PATCH /salesRules/1", 200, `{"rule_id":1,"name":"b",`+rest)
		planned := d.plan(`await call("update_rule", {id: 1, rule: {name: "b"}})`)
		kit.Contains(t, planned.Text, `name: "a" → "b"`)
		d.OK("apply_plan", named(t, planned))
		d.OK("apply_plan", named(t, d.OK("undo_plan", named(t, planned))))
		kit.Contains(t, api.sent(), `{"rule":{"name":"a"}}`)
	})
}

func TestAnothersChangeOfAFieldThatIsReadElsewhereIsNotLost(t *testing.T) {
	unplaced := []struct{ field, read, before, after string }{
		{"license", `"legal":{"license":X}`, `"GPL"`, `"BSD"`},
		{"values", `"color":X`, `1`, `{color: "red"}`},
		{"add_tags", `"links":{"tags":[{"id":X}]}`, `1`, `["b"]`},
	}
	for _, c := range append(unplaced, elsewhere...) {
		writes := []string{`"update_model", {id: 1, ` + c.field + `: ` + c.after + `}`}
		if c.field != "values" {
			writes = append(writes, `"delete_model", {id: 1}`)
		}
		for _, write := range writes {
			onModel(t, strings.Replace(c.read, "X", c.before, 1), func(t *testing.T, d desk, api *canned) {
				planned := d.plan(`await call(` + write + `)`)
				api.answer("GET /models/1", 200, modelWith(strings.Replace(c.read, "X", "7", 1)))
				kit.Contains(t, d.Call("apply_plan", named(t, planned)).Text, "conflict", "is now 7")
				kit.Equal(t, api.sent(), "")
			})
		}
	}
}

func TestWhatAWriteCannotReachIsNoConflict(t *testing.T) {
	const read = `"metadata":{"license":"GPL","views":1},"tags":[{"id":1,"uses":1}],"tag_count":1`
	onModel(t, read, func(t *testing.T, d desk, api *canned) {
		planned := d.plan(`await call("update_model", {id: 1, license: "BSD", add_tags: ["b"]})`)
		api.answer("GET /models/1", 200, modelWith(strings.NewReplacer(`s":1`, `s":2`, `t":1`, `t":2`).Replace(read)))
		api.answer("PATCH /models/1", 200, modelWith(read))
		kit.Equal(t, tally(t, d.OK("apply_plan", named(t, planned))), "1 0 0 0")
	})
	onModel(t, `"notes":"n"`, func(t *testing.T, d desk, api *canned) {
		api.answer("GET /models/1", 200, `{"id":1,"result":{"id":1,"license":"GPL","age":"now"}}`)
		planned := d.plan(`await call("delete_model", {id: 1})`)
		api.answer("GET /models/1", 200, `{"id":1,"result":{"id":1,"license":"GPL","age":"a minute"}}`)
		api.answer("DELETE /models/1", 204, "")
		kit.Equal(t, tally(t, d.OK("apply_plan", named(t, planned))), "1 0 0 0")
	})
}

func TestAFieldThatIsOnlyEmptyHintsAtNoOther(t *testing.T) {
	for _, write := range []string{`"update_model", {id: 1, notes: "n"}`, `"delete_model", {id: 1}`} {
		onModel(t, `"run":{"note":"a"}`, func(t *testing.T, d desk, api *canned) {
			planned := d.plan(`await call(` + write + `)`)
			kit.Lacks(t, planned.Text, "not known", "put back notes")
			api.answer("GET /models/1", 200, modelWith(`"run":{"note":"b"}`))
			api.answer("PATCH /models/1", 200, modelWith(`"notes":"n"`))
			api.answer("DELETE /models/1", 204, "")
			kit.Equal(t, tally(t, d.OK("apply_plan", named(t, planned))), "1 0 0 0")
		})
	}
}

func TestAFieldIsNotTakenFromADoubtfulPlace(t *testing.T) {
	for _, read := range []string{
		`"terms":{"id":2,"license":"GPL","project":1}`, `"terms":{"license":"GPL"}`, `"license_id":"GPL"`,
		`"undeclared":{"license":"GPL","project":1}`, `"meta":{"license":"GPL"}`,
		`"metadata":{"license":"GPL"},"settings":{"license":"GPL"}`, `"metadata":{"notes":"GPL"}`,
	} {
		onModel(t, read, func(t *testing.T, d desk, _ *canned) {
			kit.Lacks(t, d.plan(`await call("update_model", {id: 1, license: "BSD", notes: "n"})`).Text, "GPL")
		})
	}
}

func TestAnEarlierValueThatNoReadShowsIsNotCalledEmpty(t *testing.T) {
	onModel(t, `"legal":{"license":"GPL"}`, func(t *testing.T, d desk, _ *canned) {
		planned := d.plan(`await call("update_model", {id: 1, license: "BSD", notes: "n"})`)
		kit.Contains(t, planned.Text, `license: (not known) → "BSD"`, `notes: (none) → "n"`, "No undo")
		kit.Contains(t, d.Visit(d.URL+"/page/plans/"+countsOf(t, planned).Plan).Text, "not known")
	})
}

func TestADeletedRecordComesBackWithItsFieldsOrSaysWhichNot(t *testing.T) {
	const read = `"metadata":{"license":"GPL"},"body":{"project_id":4,"values":{"pin":"1234"}},"links":{"tags":["a"]}`
	onModel(t, read, func(t *testing.T, d desk, api *canned) {
		api.answer("DELETE /models/1", 204, "")
		planned := d.plan(`await call("delete_model", {id: 1})`)
		kit.Contains(t, planned.Text, "the secret in values.pin", "cannot put back add_tags, password")
		d.OK("apply_plan", named(t, planned))
		api.answer("GET /models/1", 404, "")
		d.Call("apply_plan", named(t, d.OK("undo_plan", named(t, planned))))
		kit.Contains(t, api.sent(), `POST /models {"name":"m","license":"GPL","project":4,"values":{}}`)
	})
}

func TestAPutThatLeavesOutWhatACreationNeedsIsNotShownAsErasingIt(t *testing.T) {
	onModel(t, `"metadata":{"license":"GPL"},"notes":"n"`, func(t *testing.T, d desk, api *canned) {
		planned := d.plan(`await call("put_model", {id: 1, license: "BSD"})`)
		kit.Contains(t, planned.Text, `license: "GPL" → "BSD"`, "leaves out name, notes, which the API may erase or keep")
		kit.Lacks(t, planned.Text, "(none)")
		api.answer("PUT /models/1", 200, modelWith(`"metadata":{"license":"BSD"}`))
		d.OK("apply_plan", named(t, planned))
		kit.Contains(t, d.OK("undo_plan", named(t, planned)).Text, `notes: (none) → "n"`, `license: "BSD" → "GPL"`)
	})
}

func TestAFieldThatAPutLeftOutAndTheAPIKeptIsToldSo(t *testing.T) {
	onModel(t, `"notes":"n","add_tags":[]`, func(t *testing.T, d desk, api *canned) {
		planned := d.plan(`await call("put_model", {id: 1, name: "new"})`)
		kit.Contains(t, planned.Text, `notes: "n" → (none)`)
		api.answer("PUT /models/1", 200, `{"id":1,"name":"new","notes":"n","add_tags":[]}`)
		applied := d.OK("apply_plan", named(t, planned)).Text
		kit.Contains(t, applied, "kept what was left out: notes")
		kit.Lacks(t, applied, "not what was sent")
	})
}

func TestASecretGoesBackOnlyFromWhereTheSpecPutsIt(t *testing.T) {
	const read = `"body":{"values":{"host":"db.example.com","pin":"old oak"}},"settings":{"password":"old elm 42"},
		"proxy":{"dueDate":"May","password":"old ash 42"}`
	marker := kit.Quote(redact.Marker)
	onModel(t, read, func(t *testing.T, d desk, api *canned) {
		api.answer("PATCH /models/1", 200, modelWith(read))
		kit.Lacks(t, d.OK("update_model", `{"id":1,"values":{"host":`+marker+`,"pin":`+marker+`,"b":"c"}}`).Text, "old oak")
		d.Refused("update_model", `{"id":1,"password":`+marker+`}`, "no secret in that place")
		kit.Equal(t, api.sent(), `PATCH /models/1 {"values":{"host":"db.example.com","pin":"old oak","b":"c"}}`)
	})
}
