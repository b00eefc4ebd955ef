package plans

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"specgate/test/kit"
)

func TestAWriteThatTimedOutMayStillBeMade(t *testing.T) {
	api := withTickets(1)
	d := startBehind(t, api, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			api.ServeHTTP(w, r)
			return
		}
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}, kit.Env{"TIMEOUT": "2s"})
	applied := d.Call("apply_plan", named(t, d.plan(closeAll)))
	kit.Equal(t, tally(t, applied), "0 0 1 0")
	kit.Lacks(t, applied.Text, "was not made")
}

func TestAServersFaultDoesNotShowThatAWriteFailed(t *testing.T) {
	d, api := startOdd(t)
	for status, want := range map[int]string{500: "0 0 1 0", 524: "0 0 1 0", 501: "0 1 0 0", 503: "0 0 1 0"} {
		api.answer("POST /boxes/x/cards", status, `{"message":"no mail was sent"}`)
		kit.Equal(t, tally(t, d.Call("apply_plan", named(t, d.plan(createCard)))), want)
	}
	api.answer("POST /boxes/x/cards", 500, "")
	ran := d.Call("run_write_script", `{"code":`+kit.Quote(createCard)+`,"writes":{"create_card":1}}`)
	kit.Contains(t, ran.Text, "Writes of unknown outcome")

	api.answer("GET /boxes/x/cards/7", 200, `{"id":7}`)
	api.answer("DELETE /boxes/x/cards/7", 500, `{"message":"the disk is full"}`)
	applied := d.Call("apply_plan", named(t, d.plan(`await call("delete_card", {box: "x", id: 7})`)))
	kit.Equal(t, tally(t, applied), "0 1 0 0")
	kit.Contains(t, applied.Text, "the disk is full. A read shows that it was not made.")
}

func TestADeletionThatOnlyMarksItsRecordIsNotCalledUnmade(t *testing.T) {
	api := withTickets(1)
	d := startBehind(t, api, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodDelete {
			api.Change(r.URL.Path, `{"deleted":true}`)
			panic(http.ErrAbortHandler)
		}
		api.ServeHTTP(w, r)
	}, nil)
	kit.Equal(t, tally(t, d.Call("apply_plan", named(t, d.plan(`await call("delete_ticket", {id: 1})`)))), "0 0 1 0")
}

func TestAPutDoesNotCreateOverWhatMayBeThere(t *testing.T) {
	for _, now := range []cannedAnswer{{200, "another's text"}, {204, ""}, {403, "no"}} {
		d, api := startOdd(t)
		api.answer("PUT /notes/a", 200, "")
		planned := d.plan(`await call("put_note", {name: "a", body: "mine"})`)
		api.answer("GET /notes/a", now.status, now.body)
		kit.Equal(t, tally(t, d.Call("apply_plan", named(t, planned))), "0 1 0 0")
		kit.Equal(t, api.sent(), "")
	}
}

func TestAListIsNotPutOverANewerOne(t *testing.T) {
	for _, tags := range [][2]string{{`["a"]`, `["a","theirs"]`}, {`{"tags":["a"]}`, `{"tags":["a","theirs"]}`}} {
		d, api := startOdd(t)
		api.answer("GET /boxes/x/tags", 200, tags[0])
		api.answer("PUT /boxes/x/tags", 204, "")
		const code = `await call("set_tags", {box: "x", body: ["b"]})`
		first, second := d.plan(code), d.plan(code)
		kit.Contains(t, first.Text, tags[0]+` → ["b"]`, "1 cannot be undone")
		kit.Equal(t, tally(t, d.OK("apply_plan", named(t, first))), "1 0 0 0")
		api.answer("GET /boxes/x/tags", 200, tags[1])
		kit.Contains(t, d.Call("apply_plan", named(t, second)).Text, "conflict", "theirs")
		kit.Equal(t, api.sent(), `PUT /boxes/x/tags ["b"]`)
	}
}

func TestATextIsNotPutOverOrDeletedOnceItHasChanged(t *testing.T) {
	d, api := startOdd(t)
	api.answer("GET /notes/a", 200, "first")
	api.answer("PUT /notes/a", 204, "")
	const put = `await call("put_note", {name: "a", body: "mine"})`
	inTime, late := d.plan(put), []kit.Result{d.plan(put), d.plan(`await call("delete_note", {name: "a"})`)}
	kit.Equal(t, tally(t, d.OK("apply_plan", named(t, inTime))), "1 0 0 0")
	api.answer("GET /notes/a", 200, "theirs")
	for _, planned := range late {
		kit.Contains(t, d.Call("apply_plan", named(t, planned)).Text, "conflict")
	}
	kit.Equal(t, api.sent(), "PUT /notes/a mine")
}

func TestAnyReplyLeavesAPlanWithTrueCounts(t *testing.T) {
	const code = `await call("create_card", {box: "x"}); await call("update_card", {box: "x", id: 1})
		await call("update_card", {box: "x", id: 1, event: null}); await call("delete_card", {box: "x", id: 1})
		await call("set_tags", {box: "x", body: []}); await call("update_pod", {name: "p", containers: []})
		await call("patch_app", {name: "a", body: [{op: "remove", path: ""}, {op: "move", path: "/0/-"}, {}]})`
	d, api := startOdd(t)
	for reply := range strings.SplitSeq(`|words|null|7|"a"|[]|[null]|[{}]|{}|{"data":{}}|{"":null}`, "|") {
		for _, path := range strings.Fields("/boxes/x/cards /boxes/x/cards/1 /boxes/x/tags /pods/p /apps/a") {
			for _, method := range strings.Fields("GET POST PUT PATCH DELETE") {
				api.answer(method+" "+path, 200, reply)
			}
		}
		planned := d.plan(code)
		kit.Equal(t, reply+" "+tally(t, d.Call("apply_plan", named(t, planned))), reply+" 7 0 0 0")
		kit.Contains(t, d.Visit(d.URL+"/page/plans/"+countsOf(t, planned).Plan).Text, "delete_card")
		if undo := d.Call("undo_plan", named(t, planned)); undo.IsError {
			kit.Contains(t, undo.Text, "nothing to take back")
		}
	}
	kit.Lacks(t, d.Log.String(), "panic")
}
