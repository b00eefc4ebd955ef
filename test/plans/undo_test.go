package plans

import (
	"fmt"
	"net/http"
	"testing"

	"specgate/test/kit"
)

func TestUndoGivesANewIDOnlyWhereItMeansTheSameRecord(t *testing.T) {
	d, api := startOdd(t)
	api.answer("GET /boxes/x/cards/3", 200, `{"id":3,"title":"X"}`)
	api.answer("GET /boxes/y/cards/3", 200, `{"id":3,"title":"Y"}`)
	api.answer("PATCH /boxes/y/cards/3", 200, `{"id":3,"title":"New"}`)
	api.answer("DELETE /boxes/x/cards/3", 204, "")
	planned := d.plan(`await call("update_card", {box: "y", id: 3, title: "New"})
		await call("delete_card", {box: "x", id: 3})`)
	d.OK("apply_plan", named(t, planned))
	kit.Contains(t, d.OK("undo_plan", named(t, planned)).Text, `update_card /boxes/y/cards/3 (New): title: "New" → "Y"`)
}

func TestUndoFollowsARecordToItsNewName(t *testing.T) {
	d, api := startOdd(t)
	api.answer("GET /boxes/old", 200, `{"id":1,"slug":"old"}`)
	api.answer("PATCH /boxes/old", 200, `{"id":1,"slug":"new"}`)
	planned := d.plan(`await call("update_box", {box: "old", slug: "New"})`)
	d.OK("apply_plan", named(t, planned))
	api.answer("GET /boxes/old", 404, "")
	api.answer("GET /boxes/new", 200, `{"id":1,"slug":"new"}`)
	api.answer("PATCH /boxes/new", 200, `{"id":1,"slug":"old"}`)
	kit.Equal(t, tally(t, d.Call("apply_plan", named(t, d.OK("undo_plan", named(t, planned))))), "1 0 0 0")
	kit.Contains(t, api.sent(), `PATCH /boxes/new {"slug":"old"}`)
}

func TestUndoNamesAFieldThatNoReadShows(t *testing.T) {
	d, api := startOdd(t)
	api.answer("GET /boxes/x/cards/3", 200, `{"id":3,"title":"open"}`)
	api.answer("PATCH /boxes/x/cards/3", 200, `{"id":3,"title":"closed"}`)
	planned := d.plan(`await call("update_card", {box: "x", id: 3, event: "close"})`)
	kit.Contains(t, planned.Text, "1 cannot be undone", "cannot put back event")
	d.OK("apply_plan", named(t, planned))
	d.Refused("undo_plan", named(t, planned), "cannot put back event")

	api.answer("GET /boxes/x", 200, `{"id":1,"title":"A"}`)
	api.answer("PATCH /boxes/x", 200, `{"id":1,"title":"B"}`)
	planned = d.plan(`await call("update_box", {box: "x", title: "B", event: "close"})`)
	d.OK("apply_plan", named(t, planned))
	kit.Contains(t, d.OK("undo_plan", named(t, planned)).Text, `"B" → "A"`, "cannot put back event")
}

func TestUndoDoesNotPromiseToTakeAnItemOutOfAMergedList(t *testing.T) {
	d, api := startOdd(t)
	api.answer("GET /pods/p", 200, `{"containers":[{"name":"app"}]}`)
	planned := d.plan(`await call("update_pod", {name: "p", containers: [{name: "sidecar"}]})`)
	kit.Contains(t, planned.Text, "Undo may leave containers as it is")
}

func TestUndoDoesNotTakeAnothersIDForTheNewRecords(t *testing.T) {
	for name, c := range map[string]struct {
		tool, path string
		reply      cannedAnswer
	}{
		"a job's id":   {"create_card", "cards", cannedAnswer{202, `{"id":7,"state":"queued"}`}},
		"the box's id": {"add_guest", "guests", cannedAnswer{200, `{"id":7,"guests":2}`}},
	} {
		t.Run(name, func(t *testing.T) {
			d, api := startOdd(t)
			api.answer("GET /boxes/7/cards/7", 200, `{"id":7,"title":"Theirs"}`)
			api.answer("POST /boxes/7/"+c.path, c.reply.status, c.reply.body)
			planned := d.plan(fmt.Sprintf(`await call(%q, {box: "7", title: "Mine"})`, c.tool))
			d.OK("apply_plan", named(t, planned))
			d.Refused("undo_plan", named(t, planned), "which record is the new one")
		})
	}
}

func TestAnotherRecordNamedInAReplyIsNotTakenForTheNewOne(t *testing.T) {
	api := withTickets(1)
	d := start(t, api, nil)
	atStart := contents(api)
	planned := d.plan(`const t = await call("create_ticket", {title: "Part", status: "open", settings: {parent: 1}})
		await call("update_ticket", {id: t.settings.parent, status: "split"})`)
	kit.Equal(t, tally(t, d.OK("apply_plan", named(t, planned))), "2 0 0 0")
	kit.Equal(t, tally(t, d.Call("apply_plan", named(t, d.OK("undo_plan", named(t, planned))))), "2 0 0 0")
	kit.Equal(t, contents(api), atStart)
}

func TestAnUndoOfWhichNothingWasMadeCanBeTriedAnew(t *testing.T) {
	api := withTickets(1)
	d := startBehind(t, api, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPatch && len(api.Writes()) > 0 {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		api.ServeHTTP(w, r)
	}, nil)
	planned := d.plan(closeAll)
	d.OK("apply_plan", named(t, planned))
	first := d.OK("undo_plan", named(t, planned))
	kit.Equal(t, tally(t, d.Call("apply_plan", named(t, first))), "0 1 0 0")
	kit.Equal(t, tally(t, d.OK("undo_plan", named(t, planned))), "0 0 0 1")
}

func TestUndoDeletesANewRecordThatHasTheIDOfTheOneAbove(t *testing.T) {
	d, api := startOdd(t)
	api.answer("POST /boxes/7/cards", 201, `{"id":7}`)
	api.answer("GET /boxes/7/cards/7", 200, `{"id":7,"title":"Mine"}`)
	planned := d.plan(`await call("create_card", {box: "7", title: "Mine"})`)
	d.OK("apply_plan", named(t, planned))
	kit.Contains(t, d.OK("undo_plan", named(t, planned)).Text, "delete_card /boxes/7/cards/7 (Mine)")
}

func TestUndoMendsAReferenceToARecordThatWasDeletedFirst(t *testing.T) {
	api := &kit.Records{}
	api.Add("/projects", `{"name":"Old"}`)
	api.Add("/tickets", `{"title":"Moved","project_id":1}`)
	api.Add("/tickets", `{"title":"Dropped","project_id":1}`)
	d := start(t, api, nil)
	atStart := contents(api)
	planned := d.plan(`await call("delete_project", {id: 1})
		await call("update_ticket", {id: 2, project_id: null}); await call("delete_ticket", {id: 3})`)
	d.OK("apply_plan", named(t, planned))
	kit.Equal(t, tally(t, d.OK("apply_plan", named(t, d.OK("undo_plan", named(t, planned))))), "3 0 0 0")
	kit.Equal(t, contents(api), atStart)
}
