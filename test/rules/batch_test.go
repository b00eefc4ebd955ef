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
		"team":{"type":"string"},"where":{"type":"object"}}}}}}`,
).Replace(`{
	"/tickets":{"get":{"operationId":"list_tickets","parameters":[` + inQuery("fields", `{"type":"string"}`) + `],ROWS},
		"patch":{"operationId":"edit_tickets",BODY},"put":{"operationId":"put_tickets",BODY},
		"post":{"operationId":"post_tickets",BODY}},
	"/notes":{"patch":{"operationId":"edit_notes","parameters":[` + inQuery("team", `{"type":"string"}`) + `],BODY}}}`))

func startBatches(t *testing.T) *kit.Server {
	return kit.Start(t, kit.Setup{Spec: batches, API: kit.JSON(`[]`), Env: kit.Env{"RULES": `[{fence: {team: [ops]}}]`}})
}

func TestABatchMustChooseByTheFenceAndNotOnlySetIt(t *testing.T) {
	s := startBatches(t)
	kit.Equal(t, s.Names(), "edit_notes list_tickets post_tickets")
	s.Refused("edit_notes", `{"body":{"team":"ops"}}`, "team")
	s.Refused("edit_notes", `{"team":"ops","body":{"team":"web"}}`, "team")
	s.Refused("post_tickets", `{"team":"ops","where":{"id":13}}`, "where names records")
	kit.Equal(t, len(s.Requests()), 0)
	s.OK("edit_notes", `{"team":"ops","body":{"team":"ops"}}`)
	s.OK("post_tickets", `{"team":"ops"}`)
}

func TestACallThatChoosesFieldsIsToldThatTheFenceNeedsItsOwn(t *testing.T) {
	s := startBatches(t)
	kit.Contains(t, s.OK("list_tickets", `{"fields":"id"}`).Text, "choose it too")
	kit.Lacks(t, s.OK("list_tickets", `{"_fields":["id"]}`).Text, "choose it too")
}
