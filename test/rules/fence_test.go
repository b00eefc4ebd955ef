package rules

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"specgate/test/kit"
)

func TestAFenceHidesWhatItCannotHold(t *testing.T) {
	s := newDesk().open(t, kit.Env{"SCRIPTS": "off"})
	kit.Equal(t, s.Names(), "create_refund create_ticket delete_ticket get_ticket list_agents list_refunds list_tickets "+
		"replace_ticket update_ticket")
	kit.Contains(t, s.As(financeKey).Names(), "get_statistics")
	s.Refused("get_statistics", "", "not found")
	kit.Contains(t, s.Log.String(), `"rule":"rule 1 (line 2)"`)
	kit.Equal(t, s.OK("list_agents", "").Data(), `["Ada"]`)

	create := s.Tool("create_ticket")
	kit.Contains(t, create.Description, `Only where project is one of "ops", "web".`)
	kit.Contains(t, string(create.InputSchema), `"enum":["ops","web"]`, `"required":["project"]`)
}

func TestRowsOutsideAreLeftOutWithTheirCounts(t *testing.T) {
	d := newDesk()
	s := d.open(t, nil)
	page := s.OK("list_tickets", `{"per_page":3,"_fields":["id"]}`)
	kit.Contains(t, page.Data(), `"tickets":[{"id":1},{"id":2}]`)
	kit.Contains(t, page.Text, `Only rows where project is one of "ops", "web" are shown`)
	kit.Lacks(t, page.Data(), "total", "facets")
	kit.Lacks(t, page.Text, "X-Total-Count")

	kit.Equal(t, s.OK("list_tickets", `{"q":"`+classified+`","per_page":100}`).Text,
		s.OK("list_tickets", `{"q":"no such words","per_page":100}`).Text)
	s.Refused("list_tickets", `{"project":"hr"}`, `project must be one of "ops", "web"`)

	walked := s.OK("run_script", script(`return {n: (await all("list_tickets", {per_page: 10, _fields: ["id"]})).length}`))
	kit.Equal(t, walked.Data(), fmt.Sprintf(`{"n":%d}`, len(d.where(true))))
	seen := 0
	for cursor := ""; ; {
		page := s.OK("list_tickets", `{"per_page":10,"_cursor":"`+cursor+`"}`)
		seen += strings.Count(page.Text, `"title"`)
		if cursor = page.Cursor(); cursor == "" {
			break
		}
	}
	kit.Equal(t, seen, len(d.where(true)))
}

func TestARecordOutsideIsNotFound(t *testing.T) {
	s := newDesk().open(t, nil)
	inside := s.OK("get_ticket", `{"id":2}`)
	kit.Contains(t, inside.Text, `"related":[{"id":1,`, "others are left out")
	kit.Lacks(t, inside.Text, classified)
	for _, tool := range []string{"get_ticket", "list_refunds", "delete_ticket", "update_ticket"} {
		missing := s.Refused(tool, `{"id":999}`, "404", "not found").Text
		for _, id := range []string{"3", "22", "23", "24"} { // another project; none; another letter case; forbidden
			kit.Equal(t, s.Refused(tool, `{"id":`+id+`,"_fields":["title"]}`).Text, missing)
		}
		kit.Lacks(t, s.Refused(tool, `{"id":27}`, "409").Text, classified)
	}
	kit.Equal(t, len(writes(s)), 0)
}

func TestNoWriteLeavesTheFence(t *testing.T) {
	s := newDesk().open(t, nil)
	for _, call := range [][2]string{
		{"create_ticket", `{"title":"x"}`},
		{"create_ticket", `{"project":"hr"}`},
		{"create_ticket", `{"PROJECT":"ops"}`},
		{"create_ticket", `{"project":"ops","Project":"hr"}`},
		{"create_ticket", `{"project":"ops","ticket_id":3}`},
		{"replace_ticket", `{"id":1,"title":"x"}`},
		{"update_ticket", `{"id":1,"project":null}`},
		{"update_ticket", `{"id":1,"project_id":7}`},
		{"update_ticket", `{"id":1,"newProject":"hr"}`},
		{"update_ticket", `{"id":1,"ticket":{"project":"hr"}}`},
		{"update_ticket", `{"id":1,"ticket[project]":"hr"}`},
		{"update_ticket", `{"id":1,"body":[{"op":"replace","path":"/project","value":"hr"}]}`},
		{"update_ticket", `{"id":1,"body":[{"op":"remove","path":"/project"}]}`},
		{"update_ticket", `{"id":1,"body":[{"op":"copy","from":"/title","path":"/project"}]}`},
		{"update_ticket", `{"id":1,"body":[{"op":"move","from":"/project","path":"/title"}]}`},
		{"update_ticket", `{"id":1,"body":[{"op":"replace","path":"","value":{"title":"x"}}]}`},
		{"update_ticket", `{"id":1,"body":[{"op":"copy","From":"/title","path":"/project"}]}`},
		{"update_ticket", `{"id":1,"body":[{"op":"move","From":"/project","path":"/title"}]}`},
	} {
		s.Refused(call[0], call[1], "refused by a rule")
	}
	s.Refused("update_ticket", `{"id":1,"body":[{"op":"test","Op":"replace","path":"/project","value":"hr"}]}`, "twice")
	kit.Equal(t, len(writes(s)), 0)
	s.OK("create_ticket", `{"project":"web"}`)
	s.OK("update_ticket", `{"id":1,"title":"x"}`)
	s.OK("update_ticket", `{"id":1,"project":"web"}`)
	s.OK("update_ticket", `{"id":1,"body":[{"op":"replace","path":"/project","value":"ops"}]}`)
	s.OK("replace_ticket", `{"id":1,"project":"ops"}`)
}

// returning returns an operation whose reply has this schema.
func returning(id, schema, more string) string {
	return `{"operationId":"` + id + `",` + more + `"responses":{"200":{"description":"","content":{"application/json":{"schema":` +
		schema + `}}}}}`
}

func TestAFenceFindsItsFieldInManyShapes(t *testing.T) {
	const (
		row   = `{"type":"object","properties":{"id":{},"teamId":{},"owner":{"properties":{"id":{},"login":{}}}}}`
		rows  = `{"type":"array","items":` + row + `}`
		query = `"parameters":[{"name":"team-id","in":"query","schema":{"type":"string"}}],`
	)
	for name, c := range map[string]struct{ fence, schema, parameters, arguments, reply, want string }{
		"another spelling": {`{team_id: [7]}`, rows, "", "", `[{"teamId":7},{"teamId":"7"},{"teamId":8},{"teamId":null},{}]`,
			`[{"teamId":7},{"teamId":"7"}]`},
		"two spellings":    {`{team_id: a}`, rows, "", "", `[{"teamId":"a","team_id":"b"}]`, `[]`},
		"a list of them":   {`{team_id: [a, b]}`, rows, "", "", `[{"teamId":["a","b"]},{"teamId":["a","c"]},{"teamId":[]}]`, `[{"teamId":["a","b"]}]`},
		"a dotted path":    {`{owner.login: [a]}`, rows, "", "", `[{"owner":{"login":"a"}},{"owner":{"login":"b"}},{"login":"a"}]`, `[{"owner":{"login":"a"}}]`},
		"an object":        {`{owner: [a]}`, rows, "", "", `[{"owner":{"login":"a"}},{"owner":{"login":"b","name":"a"}}]`, `[{"owner":{"login":"a"}}]`},
		"two fields":       {`{owner: [a], teamId: [1]}`, rows, "", "", `[{"owner":"a","teamId":1},{"owner":"a","teamId":2},{"owner":"b","teamId":1}]`, `[{"owner":"a","teamId":1}]`},
		"a claim":          {`{team_id: "team-{sub}"}`, rows, "", "", `[{"teamId":"team-default"},{"teamId":"team-b"}]`, `[{"teamId":"team-default"}]`},
		"a bare claim":     {`{team_id: {sub}}`, rows, "", "", `[{"teamId":"default"},{"teamId":"b"}]`, `[{"teamId":"default"}]`},
		"a wrapped record": {`{team_id: [a]}`, `{"properties":{"data":` + row + `}}`, "", "", `{"data":{"teamId":"a"}}`, `{"data":{"teamId":"a"}}`},
		"a deep envelope": {`{team_id: [a]}`, `{"properties":{"data":{"properties":{"items":` + rows + `}}}}`, "", "",
			`{"data":{"count":2,"items":[{"teamId":"b"},{"teamId":"a"}]},"users":[{"name":"b"}],"first":{"teamId":"b"},"ok":true}`,
			`{"data":{"items":[{"teamId":"a"}]},"ok":true}`},
		"an envelope that echoes it": {`{team_id: [a]}`, `{"properties":{"teamId":{},"items":` + rows + `}}`, "", "",
			`{"teamId":"a","total":2,"items":[{"id":1},{"teamId":"a"}]}`, `{"items":[{"teamId":"a"}]}`},
		"no schema":             {`{team_id: [a]}`, `{}`, query, "", `[{"teamId":"a"},{"teamId":"b"},{}]`, `[{"teamId":"a"}]`},
		"a filter that is idle": {`{team_id: [a]}`, `{}`, query, `{"team-id":"a"}`, `[{"teamId":"a"},{"teamId":"b"},{}]`, `[{"teamId":"a"}]`},
		"only the argument":     {`{team_id: [a]}`, `{"properties":{"n":{}}}`, query, `{"team-id":"a"}`, `{"n":3}`, `{"n":3}`},
		"no argument":           {`{team_id: [a]}`, `{"properties":{"n":{}}}`, query, "", `{"n":3}`, `team_id must be "a", and is missing`},
		"a missing claim":       {`{team_id: "{groups}"}`, rows, "", "", `[]`, "your identity has no groups"},
		"no JSON":               {`{team_id: [a]}`, rows, "", "", "teamId\nb", "its reply is withheld"},
	} {
		t.Run(name, func(t *testing.T) {
			api := kit.JSON(c.reply)
			if name == "no JSON" {
				api = kit.Answer(http.StatusOK, "text/csv", c.reply)
			}
			s := kit.Start(t, kit.Setup{
				Spec: kit.Spec(`{"/things":{"get":` + returning("read", c.schema, c.parameters) + `}}`),
				Env:  kit.Env{"RULES": "- fence: " + c.fence}, API: api,
			})
			if res := s.Call("read", c.arguments); strings.ContainsAny(c.want[:1], "[{") {
				kit.Equal(t, res.Data(), c.want)
			} else {
				kit.Contains(t, res.Text, c.want)
			}
		})
	}
}

func TestAnIDWithNoReadIsNotFencedByAnArgument(t *testing.T) {
	const body = `"requestBody":{"content":{"application/json":{"schema":{"properties":{"team":{},"id":{}}}}}},`
	const id = `"parameters":[{"name":"n","in":"path","schema":{"type":"string"}}],`
	s := kit.Start(t, kit.Setup{Env: kit.Env{"RULES": "- fence: {team: [a]}"}, Spec: kit.Spec(`{
		"/things":{"post":` + returning("create", `{}`, body) + `},
		"/things/{n}":{"patch":` + returning("update", `{}`, id+body) + `}}`)})
	kit.Equal(t, s.Names(), "create")
	s.Refused("create", `{"team":"a","id":7}`, "id names records")
}

func TestAFenceReadsByAnEntrysReader(t *testing.T) {
	const body = `"requestBody":{"content":{"application/json":{"schema":{"required":["id"],"properties":{"id":{}}}}}},`
	const id = `"parameters":[{"name":"id","in":"query","required":true,"schema":{"type":"string"}}],`
	s := kit.Start(t, kit.Setup{
		Spec: kit.Spec(`{"/info":{"get":` + returning("info", `{"properties":{"id":{},"team":{}}}`, id) + `},
			"/close":{"post":` + returning("close", `{}`, body) + `}}`),
		Env: kit.Env{
			"RULES": "- fence: {team: [a]}", "WHITELIST": "",
			"WHITELIST_FILE": kit.WriteFile(t, "list.yaml", "- info\n- {operationId: close, reads: info}"),
		},
		API: func(w http.ResponseWriter, r *http.Request) {
			reply(w, http.StatusOK, map[string]string{"team": r.URL.Query().Get("id")})
		},
	})
	s.Refused("close", `{"id":"b"}`, "not found")
	s.OK("close", `{"id":"a"}`)
	kit.Equal(t, strings.Join(writes(s), "|"), `POST /close {"id":"a"}`)
}

func TestACopyMustSayWhereItLands(t *testing.T) {
	const body = `"requestBody":{"content":{"application/json":{"schema":{"properties":{"team":{}}}}}},`
	const id = `"parameters":[{"name":"n","in":"path","schema":{"type":"string"}}],`
	s := kit.Start(t, kit.Setup{Env: kit.Env{"RULES": "- fence: {team: [a]}"}, API: kit.JSON(`{"team":"a"}`), Spec: kit.Spec(`{
		"/things/{n}":{"get":` + returning("read", `{"properties":{"team":{}}}`, id) + `},
		"/things/{n}/copy":{"post":` + returning("copy", `{}`, id+body) + `}}`)})
	s.Refused("copy", `{"n":"1"}`, "is missing")
	s.OK("copy", `{"n":"1","team":"a"}`)
}

func TestAReplyKeptAsAFileIsFencedToo(t *testing.T) {
	s := newDesk().open(t, kit.Env{"RULES": "- {fence: {project: [ops, web]}}\n- {tools: [list_tickets], arguments: [q]}"})
	var kept struct{ File string }
	_ = json.Unmarshal([]byte(s.OK("list_tickets", `{"_file":true}`).Data()), &kept)
	content := s.OK("run_script", script(`return {text: await read(`+kit.Quote(kept.File)+`)}`)).Text
	kit.Contains(t, content, "Ticket 2")
	kit.Lacks(t, content, classified, "total")
	s.Refused("get_ticket", `{"id":3,"_file":true}`, "not found")
}
