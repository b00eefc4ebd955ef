package plans

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"specgate/test/kit"
)

const closeAll = `for (const t of await all("list_tickets")) await call("update_ticket", {id: t.id, status: "closed"})`

func TestAPlanIsSeenFirstMadeOnceAndTakenBack(t *testing.T) {
	d := start(t, withTickets(200), nil)
	atStart := contents(d.api)
	planned := d.plan(`for (const t of await all("list_tickets"))
		await call("update_ticket", {id: t.id, status: t.id % 66 ? "closed" : "held " + t.id})`)
	kit.Equal(t, tally(t, planned), "0 0 0 200")
	kit.Contains(t, planned.Text, "200 writes: 200 updates.",
		`197 × update_ticket /tickets/1 (Ticket 1) and 196 more: status: "open" → "closed"`,
		`1 × update_ticket /tickets/132 (Ticket 132): status: "open" → "held 132"`)
	kit.Equal(t, len(d.api.Writes()), 0)

	for range 2 {
		kit.Equal(t, tally(t, d.OK("apply_plan", named(t, planned))), "200 0 0 0")
		kit.Equal(t, len(d.api.Writes()), 200)
	}
	kit.Equal(t, d.api.Field("/tickets/66", "status"), `"held 66"`)
	kit.Equal(t, strings.Count(d.Log.String(), `"plan":"`+countsOf(t, planned).Plan+`"`), 1+200+2)

	undo := d.OK("undo_plan", named(t, planned))
	kit.Equal(t, named(t, d.OK("undo_plan", named(t, planned))), named(t, undo))
	kit.Equal(t, len(d.api.Writes()), 200)
	kit.Equal(t, tally(t, d.OK("apply_plan", named(t, undo))), "200 0 0 0")
	kit.Equal(t, contents(d.api), atStart)
}

func TestASummaryIsShortForAnyPlan(t *testing.T) {
	d := start(t, withTickets(600), nil)
	planned := d.plan(`for (const t of await all("list_tickets")) {
		await call("update_ticket", {id: t.id, title: "é".repeat(t.id), settings: {["key" + t.id]: 1}})
		await call("send_mail", {to: "p" + t.id}); console.log("x".repeat(t.id)) }`)
	kit.Equal(t, countsOf(t, planned).Writes, 1200)
	kit.Contains(t, planned.Text, "600 cannot be undone", "No undo for 600 × send_mail")
	if len(planned.Text) > 1500 {
		t.Errorf("the summary has %d bytes", len(planned.Text))
	}
	tooMany := d.Call("plan_changes", `{"code":"for (let i = 0; i <= 2000; i++) await call('send_mail', {})"}`)
	kit.Contains(t, tooMany.Text, "at most 2000 writes", "No plan was made")
	tooMany = d.Call("plan_changes", `{"code":"for (let i = 0; i <= 500; i++) await call('get_ticket', {id: 1})"}`)
	kit.Contains(t, tooMany.Text, "500", "No plan was made")
}

func TestThePlanToolsAreOnlyForWriters(t *testing.T) {
	plain := start(t, withTickets(0), kit.Env{"SCRIPTS": "read"})
	undoing := start(t, withTickets(0), kit.Env{"SCRIPTS": "read", "UNDO": "on"})
	writing := start(t, withTickets(0), nil)
	kit.Lacks(t, plain.Names(), "plan")
	kit.Contains(t, undoing.Names(), "apply_plan", "undo_plan")
	kit.Lacks(t, undoing.Names(), "plan_changes")
	kit.Contains(t, writing.Names(), "apply_plan", "plan_changes", "undo_plan")
}

func TestALaterWriteUsesWhatAnEarlierOneCreates(t *testing.T) {
	for _, envelope := range []string{"", "data"} {
		api := withTickets(2)
		api.Envelope = envelope
		d := start(t, api, nil)
		atStart, id := contents(api), strings.TrimPrefix(envelope+".id", ".")
		planned := d.plan(`const p = await call("create_project", {name: "Q3"})
			await call("update_project", {id: p.` + id + `, note: "new"})
			await call("update_ticket", {id: 1, project_id: p.` + id + `})
			await call("replace_ticket", {id: 2, title: "Other"})`)
		kit.Contains(t, planned.Text, "of write 1)", `status: "open" → (none)`)
		kit.Lacks(t, planned.Text, "undo")
		kit.Equal(t, tally(t, d.OK("apply_plan", named(t, planned))), "4 0 0 0")
		kit.Equal(t, api.Field("/tickets/1", "project_id")+api.Field("/projects/3", "note"), `3"new"`)
		kit.Equal(t, tally(t, d.OK("apply_plan", named(t, d.OK("undo_plan", named(t, planned))))), "3 0 0 0")
		kit.Equal(t, contents(api), atStart)
	}
	d := start(t, withTickets(1), nil)
	misused := d.Call("plan_changes",
		`{"code":"const p = await call('create_project', {}); await call('send_mail', {to: 'p' + p.id})"}`)
	kit.Equal(t, misused.IsError, true)
}

func TestUndoCreatesAgainWhatWasDeletedAndMendsReferences(t *testing.T) {
	api := &kit.Records{}
	api.Add("/projects", `{"name":"Old"}`)
	api.Add("/tickets", `{"title":"T","project_id":1,"settings":{"host":"db","password":"zz-hunter2"}}`)
	d := start(t, api, nil)
	planned := d.plan(`await call("update_ticket", {id: 2, title: "U"}); await call("delete_ticket", {id: 2})
		await call("delete_project", {id: 1})`)
	kit.Contains(t, planned.Text, "its id may differ", "cannot bring back the secret in settings.password")
	d.OK("apply_plan", named(t, planned))
	undo := d.OK("undo_plan", named(t, planned))
	kit.Contains(t, undo.Text, "its id may differ", "settings.password")
	kit.Equal(t, tally(t, d.OK("apply_plan", named(t, undo))), "2 0 0 0")
	kit.Equal(t, contents(api), `{"name":"Old"}`+"\n"+`{"project_id":"Old","settings":{"host":"db"},"title":"T"}`)
	kit.Lacks(t, planned.Text+undo.Text+d.Log.String(), "hunter2")
}

func TestAnotherWritersChangeIsNeverOverwritten(t *testing.T) {
	d := start(t, withTickets(4), nil)
	planned := d.plan(closeAll + `; await call("update_ticket", {id: 2, owner: "ada"})`)
	d.api.Change("/tickets/2", `{"status":"urgent"}`)
	d.api.Change("/tickets/3", `{"title":"Renamed"}`)
	stopped := d.Call("apply_plan", named(t, planned))
	kit.Equal(t, fmt.Sprint(stopped.IsError, " ", tally(t, stopped)), "true 1 1 0 3")
	kit.Contains(t, stopped.Text, "/tickets/2: conflict", `status was "open" and is now "urgent"`)
	finished := d.OK("apply_plan", named(t, planned))
	kit.Equal(t, tally(t, finished), "3 2 0 0")
	kit.Contains(t, finished.Text, "1 conflict, 1 skipped")

	undo := d.OK("undo_plan", named(t, planned))
	d.api.Change("/tickets/4", `{"status":"reopened"}`)
	kit.Equal(t, tally(t, d.Call("apply_plan", named(t, undo))), "0 1 0 2")
	kit.Equal(t, tally(t, d.OK("apply_plan", named(t, undo))), "2 1 0 0")
	for path, want := range map[string]string{"1": "open", "2": "urgent", "3": "open", "4": "reopened"} {
		kit.Equal(t, d.api.Field("/tickets/"+path, "status"), kit.Quote(want))
	}
	kit.Equal(t, d.api.Field("/tickets/3", "title"), `"Renamed"`)
}

func TestAWholeRecordIsNotPutOverANewerOne(t *testing.T) {
	d := start(t, withTickets(2), nil)
	planned := d.plan(`for (const {id, lock_version, ...t} of await all("list_tickets"))
		await call("replace_ticket", {...t, id, status: "closed"})`)
	d.api.Change("/tickets/2", `{"owner":"bo"}`)
	kit.Equal(t, tally(t, d.Call("apply_plan", named(t, planned))), "1 1 0 0")
	d.api.Change("/tickets/1", `{"title":"Renamed","owner":"cy"}`)
	d.OK("apply_plan", named(t, d.OK("undo_plan", named(t, planned))))
	kit.Equal(t, contents(d.api), `{"labels":["a"],"owner":"bo","status":"open","title":"Ticket 2"}`+"\n"+
		`{"labels":["a"],"owner":"cy","status":"open","title":"Renamed"}`)
}

func TestAnETagClosesTheGapAfterTheRead(t *testing.T) {
	api := withTickets(1)
	api.ETags = true
	d := startBehind(t, api, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPatch {
			api.Change("/tickets/1", `{"status":"urgent"}`)
		}
		api.ServeHTTP(w, r)
	}, nil)
	kit.Contains(t, d.Call("apply_plan", named(t, d.plan(closeAll))).Text, `"failed":1`, "conflict")
	kit.Equal(t, api.Field("/tickets/1", "status"), `"urgent"`)
}

func TestALostAnswerIsSettledByAReadAndNeverRepeated(t *testing.T) {
	api := withTickets(2)
	d := startBehind(t, api, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodGet:
			api.ServeHTTP(w, r)
			return
		case r.URL.Path != "/tickets/2":
			api.ServeHTTP(discarded{}, r)
		}
		panic(http.ErrAbortHandler)
	}, nil)
	planned := d.plan(closeAll + `; await call("create_project", {name: "P"})`)
	kit.Equal(t, tally(t, d.Call("apply_plan", named(t, planned))), "1 1 0 1")
	kit.Equal(t, tally(t, d.Call("apply_plan", named(t, planned))), "1 1 1 0")
	kit.Equal(t, tally(t, d.OK("apply_plan", named(t, planned))), "1 1 1 0")
	kit.Equal(t, fmt.Sprint(api.Writes()), "[PATCH /tickets/1 POST /projects]")
	kit.Contains(t, d.OK("undo_plan", named(t, planned)).Text, `"writes":1`, "Whether it was made is not known")
}

type discarded struct{}

func (discarded) Header() http.Header         { return http.Header{} }
func (discarded) Write(p []byte) (int, error) { return len(p), nil }
func (discarded) WriteHeader(int)             {}

func TestAPlanIsItsPersonsAndItsSites(t *testing.T) {
	env := kit.Env{"STORE": t.TempDir(), "CALLERS": `[{"name":"other","key":"others-key-5d1c"}]`}
	staging, production := start(t, withTickets(1), env), start(t, withTickets(1), env)
	id := named(t, staging.plan(closeAll))
	for _, tool := range []string{"apply_plan", "undo_plan"} {
		staging.As("others-key-5d1c").Refused(tool, id, "not found")
		production.Refused(tool, id, "another address")
		staging.Refused(tool, `{"plan":"../x"}`, "not found")
	}
	staging.Refused("undo_plan", id, "nothing to take back")
	kit.Equal(t, len(staging.api.Writes())+len(production.api.Writes()), 0)
}

func TestUndoOnKeepsEveryDirectWrite(t *testing.T) {
	d := start(t, withTickets(1), kit.Env{"SCRIPTS": "off", "UNDO": "on"})
	atStart := contents(d.api)
	kit.Lacks(t, d.OK("get_ticket", `{"id":1}`).Text, "plan")
	for _, c := range [][2]string{
		{"update_ticket", `{"id":1,"owner":"ada"}`}, {"create_ticket", `{"title":"New"}`},
		{"delete_ticket", `{"id":1}`},
	} {
		id := regexp.MustCompile(`plan: ("\w+")`).FindStringSubmatch(d.OK(c[0], c[1]).Text)[1]
		d.OK("apply_plan", named(t, d.OK("undo_plan", `{"plan":`+id+`}`)))
		kit.Equal(t, contents(d.api), atStart)
	}
}

func TestWithNoStoreOnlyWhatNeedsOneIsRefused(t *testing.T) {
	d := start(t, withTickets(1), kit.Env{"STORE": "none", "CONFIRM": "delete_*"})
	d.Refused("plan_changes", `{"code":"return 1"}`, "SPECGATE_STORE")
	d.Refused("delete_ticket", `{"id":1}`, "SPECGATE_STORE")
	d.OK("update_ticket", `{"id":1,"owner":"ada"}`)
	kit.Equal(t, len(d.api.Writes()), 1)
}

func TestARecordThatIsOnlyMarkedAsDeletedIsNotCreatedAgain(t *testing.T) {
	api := withTickets(1)
	d := startBehind(t, api, func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodDelete {
			api.ServeHTTP(w, r)
			return
		}
		api.Change(r.URL.Path, `{"status":"archived"}`)
		w.WriteHeader(http.StatusNoContent)
	}, nil)
	planned := d.plan(`await call("delete_ticket", {id: 1})`)
	kit.Equal(t, tally(t, d.OK("apply_plan", named(t, planned))), "1 0 0 0")
	undone := d.Call("apply_plan", named(t, d.OK("undo_plan", named(t, planned))))
	kit.Contains(t, undone.Text, `"failed":1`, "can still be read")
	kit.Equal(t, len(api.All()), 1)
}
