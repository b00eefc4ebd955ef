package plans

import (
	"net/http"
	"strings"
	"testing"

	"specgate/test/kit"
)

// reachSpec has writes that reach more than one record, or show less than one.
var reachSpec = kit.Spec(strings.NewReplacer(
	"ID", `{"name":"id","in":"path","required":true,"schema":{"type":"integer"}},
		{"name":"fields","in":"query","schema":{"type":"string"}},{"name":"view","in":"query","schema":{"type":"string"}}`,
	"BODY", `"requestBody":{"content":{"application/json":{"schema":{"anyOf":[{"type":"array"},
		{"type":"object","properties":{"status":{"type":"string"},"project":{}}}]}}}}`,
).Replace(`{
	"/items":{"get":{"operationId":"list_items"},"post":{"operationId":"create_items",BODY},
		"patch":{"operationId":"update_items",BODY},"delete":{"operationId":"delete_items"}},
	"/items/{id}":{"parameters":[ID],"get":{"operationId":"get_item"},"patch":{"operationId":"update_item",BODY},
		"delete":{"operationId":"delete_item"}},
	"/settings":{"get":{"operationId":"get_settings"},"patch":{"operationId":"update_settings","requestBody":{"content":{
		"application/json":{"schema":{"type":"object","properties":{"theme":{},"locale":{}}}}}}}},
	"/settings/{id}":{"parameters":[ID],"get":{"operationId":"get_setting"}},
	"/files":{"post":{"operationId":"add_file","requestBody":{"content":{"multipart/form-data":{"schema":{
		"type":"object","properties":{"title":{"type":"string"},"content":{"type":"string","format":"binary"}}}}}}}},
	"/files/{id}":{"parameters":[ID],"get":{"operationId":"get_file"},"delete":{"operationId":"delete_file"}}}`))

const openItem = `{"id":1,"status":"open","project":1}`

func startReach(t *testing.T) (desk, *canned) {
	t.Helper()
	api := &canned{answers: map[string]cannedAnswer{
		"GET /items": {200, `{"data":[` + openItem + `]}`}, "GET /items/1": {200, openItem},
	}}
	projecting := func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet && r.URL.Query().Has("fields") {
			kit.JSON(`{"id":1,"notes":"old"}`)(w, r)
			return
		}
		api.ServeHTTP(w, r)
	}
	return desk{Server: kit.Start(t, kit.Setup{Spec: reachSpec, API: projecting, Env: kit.Env{"SCRIPTS": "write"}})}, api
}

func TestARecordIsReadWholeWhateverFieldsTheWriteAsksFor(t *testing.T) {
	d, api := startReach(t)
	planned := d.plan(`await call("update_item", {id: 1, fields: "notes", view: "draft",
		body: {status: "mine", notes: "new"}})`)
	kit.Contains(t, planned.Text, `status: "open" → "mine"`, `notes: "old" → "new"`)
	kit.Equal(t, d.Requests()[0].URL.RawQuery, "view=draft")
	api.answer("GET /items/1", 200, strings.Replace(openItem, "open", "theirs", 1))
	kit.Contains(t, d.Call("apply_plan", named(t, planned)).Text, "conflict")
	kit.Equal(t, api.sent(), "")
}

func TestABatchPromisesNoUndo(t *testing.T) {
	d, _ := startReach(t)
	for write, why := range map[string]string{
		`"update_items", {body: {keys: [1], data: {status: "z"}}}`: "It is an action",
		`"update_items", {body: {ids: [1], status: "z"}}`:          "It is an action",
		`"create_items", {body: [{status: "a"}, {status: "b"}]}`:   "may create many",
		`"delete_items", {}`: "may delete many",
	} {
		planned := d.plan(`await call(` + write + `)`).Text
		kit.Contains(t, planned, "1 cannot be undone", why)
		kit.Lacks(t, planned, "→")
	}
}

func TestOneRecordAboveOthersIsNoBatch(t *testing.T) {
	d, api := startReach(t)
	for _, read := range []string{
		`{"success":true,"errors":[],"result":{"status":"open"}}`, `{"status":null,"rules":[{"a":1}]}`, `{"tags":["a"]}`,
	} {
		api.answer("GET /items", 200, read)
		kit.Contains(t, d.plan(`await call("update_items", {body: {status: "z"}})`).Text, "1 update", `→ "z"`)
	}
	api.answer("GET /settings", 200, `{"theme":"dark","blocked":[]}`)
	kit.Contains(t, d.plan(`await call("update_settings", {locale: "de"})`).Text, `locale: (none) → "de"`)
}

func TestAnUndoSaysThatItLeavesALinkedRecord(t *testing.T) {
	d, api := startReach(t)
	api.answer("PATCH /items/1", 200, openItem)
	planned := d.plan(`await call("update_item", {id: 1, body: {project: {id: 1, name: "new"}}})`)
	kit.Contains(t, planned.Text, "the records in project")
	d.OK("apply_plan", named(t, planned))
	d.Refused("undo_plan", named(t, planned), "the records in project")
	kit.Lacks(t, d.plan(`await call("update_item", {id: 1, body: {project: {id: 2}}})`).Text, "the records in")

	kit.Lacks(t, d.plan(`await call("update_item", {id: 1, body: {project: {percent: 5}}})`).Text, "the records in")

	api.answer("POST /items", 201, openItem)
	planned = d.plan(`await call("create_items", {body: {project: {name: "new"}}})`)
	d.OK("apply_plan", named(t, planned))
	kit.Contains(t, d.OK("undo_plan", named(t, planned)).Text, "the records in project")
}

func TestADeletedRecordDoesNotComeBackBlankOrSilentlyWithoutItsFile(t *testing.T) {
	d, api := startReach(t)
	api.answer("GET /files/1", 200, `{"id":1,"size":3}`)
	kit.Contains(t, d.plan(`await call("delete_file", {id: 1})`).Text, "1 cannot be undone")
	api.answer("GET /files/1", 200, `{"id":1,"size":3,"title":"a"}`)
	kit.Contains(t, d.plan(`await call("delete_file", {id: 1})`).Text, "cannot put back content")
}

func TestAPartOfAnObjectNamesTheSecretThatTheRestHolds(t *testing.T) {
	d, api := startReach(t)
	api.answer("GET /items/1", 200, `{"id":1,"project":{"retries":3,"password":"old oak 42"}}`)
	kit.Contains(t, d.plan(`await call("update_item", {id: 1, body: {project: {retries: 9}}})`).Text,
		"only a part of project", "the secret in project.password")
}

func TestAnEditOfJSONAPIIsShownAsItsServerTakesIt(t *testing.T) {
	d, api := startReach(t)
	const record = `{"data":{"type":"items","id":"1","attributes":{"status":"open","title":"a"},
		"relationships":{"project":{"data":{"id":"2"},"meta":{"n":1}}}}}`
	api.answer("GET /items/1", 200, record)
	api.answer("PATCH /items/1", 200, strings.NewReplacer("open", "shut", `"2"`, `"3"`).Replace(record))
	planned := d.plan(`await call("update_item", {id: 1, body: {data: {type: "items", id: 1,
		attributes: {status: "shut"}, relationships: {project: {data: {id: 3}}}}}})`)
	kit.Contains(t, planned.Text, `(a): attributes.status: "open" → "shut", relationships.project.data.id: "2" → 3`)
	kit.Lacks(t, planned.Text+d.OK("apply_plan", named(t, planned)).Text, "only a part", "stored", `"1" → 1`)
}

func TestAnEditOfABareListIsABatch(t *testing.T) {
	d, api := startReach(t)
	api.answer("GET /items", 200, `[`+openItem+`]`)
	kit.Contains(t, d.plan(`await call("update_items", {body: {status: "z"}})`).Text, "may change many records")
}
