package rules

import (
	"strings"
	"testing"

	"specgate/test/kit"
)

// batches has edits of a whole list, which set a team and may choose by one.
var batches = kit.Spec(strings.NewReplacer(
	"ROWS", `"responses":{"200":{"content":{"application/json":{"schema":{"type":"array","items":{"type":"object",
		"properties":{"team":{"type":"string"}}}}}}}}`,
	"BODY", `"requestBody":{"content":{"application/json":{"schema":{"type":"object","properties":{
		"team":{"type":"string"},"where":{}}}}}}`,
).Replace(`{
	"/tickets":{"get":{"operationId":"list_tickets","parameters":[` + inQuery("fields", `{"type":"string"}`) + `],ROWS},
		"patch":{"operationId":"edit_tickets",BODY},"put":{"operationId":"put_tickets",BODY},
		"post":{"operationId":"post_tickets",BODY}},
	"/profile":{"patch":{"operationId":"edit_profile",BODY},"get":{"operationId":"get_profile",
		"parameters":[` + inQuery("fields", `{"type":"string"}`) + `],"responses":{"200":{
		"content":{"application/json":{"schema":{"type":"object","properties":{"team":{"type":"string"}}}}}}}}},
	"/notes":{"parameters":[` + inQuery("team", `{"type":"string"}`) + `,` + inQuery("logical_operator", `{}`) + `,` +
	inQuery("filter", `{"type":"object"}`) + `],
		"patch":{"operationId":"edit_notes",BODY},"get":{"operationId":"list_notes"}}}`))

func startBatches(t *testing.T) *kit.Server {
	return kit.Start(t, kit.Setup{Spec: batches, API: kit.JSON(`{}`), Env: kit.Env{"RULES": `[{fence: {team: [ops]}}]`}})
}

func TestABatchMustChooseByTheFenceAndNotOnlySetIt(t *testing.T) {
	s := startBatches(t)
	kit.Equal(t, s.Names(), "edit_notes edit_profile get_profile list_notes list_tickets post_tickets")
	s.Refused("edit_notes", `{"body":{"team":"ops"}}`, "team")
	s.Refused("edit_notes", `{"team":"ops","body":{"team":"web"}}`, "team")
	s.Refused("post_tickets", `{"team":"ops","where":{"id":13}}`, "where names records")
	kit.Equal(t, len(s.Requests()), 0)
	s.OK("edit_notes", `{"team":"ops","body":{"team":"ops"}}`)
	s.OK("post_tickets", `{"team":"ops","where":"Room 4"}`)
}

func TestACallThatChoosesFieldsIsToldThatTheFenceNeedsItsOwn(t *testing.T) {
	s := startBatches(t)
	kit.Contains(t, s.OK("list_tickets", `{"fields":"id"}`).Text, "choose it too")
	kit.Lacks(t, s.OK("list_tickets", `{"_fields":["id"]}`).Text, "choose it too")
	s.Refused("get_profile", `{"fields":"id"}`, "404", "choose it too")
}

func TestNoOrWidensAFenceThatRestsOnItsArgument(t *testing.T) {
	s := startBatches(t)
	for _, tool := range []string{"list_notes", "edit_notes"} {
		s.Refused(tool, `{"team":"ops","logical_operator":"OR"}`, "logical_operator would let in")
		s.Refused(tool, `{"team":"ops","filter":{"_or":[{"a":1}]}}`, "would let in")
	}
	kit.Equal(t, len(s.Requests()), 0)
	s.OK("list_notes", `{"team":"ops","logical_operator":"and"}`)
}

func TestANewRecordNamedAsAnIDIsNotInside(t *testing.T) {
	spec := strings.ReplaceAll(batches, `"team":{"type":"string"},"where"`, `"team":{},"where"`)
	s := kit.Start(t, kit.Setup{Spec: spec, Env: kit.Env{"RULES": `[{fence: {team: [1]}}]`}})
	s.Refused("post_tickets", `{"team":{"name":"1"}}`, "team must be")
	s.OK("post_tickets", `{"team":{"id":1}}`)
}
