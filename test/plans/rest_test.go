package plans

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"specgate/internal/core/plan"
	"specgate/test/kit"
)

// failing answers the requests that begin with a text, while there is one, with a status.
func failing(t *testing.T, api *kit.Records, status int) (d desk, fail func(request string)) {
	t.Helper()
	var failed atomic.Value
	failed.Store("")
	return startBehind(t, api, func(w http.ResponseWriter, r *http.Request) {
		if request, _ := failed.Load().(string); request != "" && strings.HasPrefix(r.Method+" "+r.URL.Path, request) {
			w.WriteHeader(status)
			return
		}
		api.ServeHTTP(w, r)
	}, nil), func(request string) { failed.Store(request) }
}

// applyAll goes on past each failure, and returns the last result.
func (d desk) applyAll(planned kit.Result) kit.Result {
	d.T.Helper()
	for {
		if res := d.Call("apply_plan", named(d.T, planned)); countsOf(d.T, res).Left == 0 {
			return res
		}
	}
}

const dropProject = `await call("update_ticket", {id: 2, project_id: null}); await call("delete_ticket", {id: 3})
	await call("delete_project", {id: 1}); await call("update_ticket", {id: 4, title: "New"})`

func withProject() *kit.Records {
	api := &kit.Records{}
	api.Add("/projects", `{"name":"Old"}`)
	api.Add("/tickets", `{"title":"Moved","project_id":1}`)
	api.Add("/tickets", `{"title":"Dropped","project_id":1}`)
	api.Add("/tickets", `{"title":"Renamed"}`)
	return api
}

func TestAnUndoThatPartlyFailedIsTriedAgainForWhatIsLeft(t *testing.T) {
	for request, want := range map[string][2]string{
		"POST /projects":   {"1 3 0 0", "3 0 0 0"},
		"POST /tickets":    {"3 1 0 0", "1 0 0 0"},
		"PATCH /tickets/2": {"3 1 0 0", "1 0 0 0"},
	} {
		api := withProject()
		d, fail := failing(t, api, http.StatusForbidden)
		atStart, planned := contents(api), d.plan(dropProject)
		undo := func() kit.Result { return d.applyAll(d.OK("undo_plan", named(t, planned))) }
		d.applyAll(planned)
		fail(request)
		first := undo()
		kit.Equal(t, tally(t, first), want[0])
		kit.Contains(t, first.Text, "undo_plan with plan "+kit.Quote(countsOf(t, planned).Plan))
		kit.Equal(t, countsOf(t, undo()).Done, 0)
		fail("")
		last := undo()
		kit.Equal(t, tally(t, last), want[1])
		kit.Equal(t, named(t, undo()), named(t, last))
		kit.Equal(t, contents(api), atStart)
	}
}

func TestWhatAnUndoMayHaveDoneIsNotTriedAgain(t *testing.T) {
	d, fail := failing(t, withProject(), http.StatusInternalServerError)
	planned := d.plan(dropProject)
	d.applyAll(planned)
	fail("POST /projects")
	kit.Equal(t, tally(t, d.applyAll(d.OK("undo_plan", named(t, planned)))), "1 2 1 0")
	d.Refused("undo_plan", named(t, planned), "create_project: Whether it was made is not known")
}

func TestAnUndoThatWasStoppedHalfwayCanBeMadeAnew(t *testing.T) {
	api := withProject()
	d, fail := failing(t, api, http.StatusForbidden)
	atStart, planned := contents(api), d.plan(dropProject)
	d.applyAll(planned)
	fail("POST /tickets")
	first := d.OK("undo_plan", named(t, planned))
	kit.Equal(t, tally(t, d.Call("apply_plan", named(t, first))), "2 1 0 1")
	d.Visit(d.URL + "/page/plans/" + countsOf(t, first).Plan).Press("Stop it")
	fail("")
	kit.Equal(t, tally(t, d.applyAll(d.OK("undo_plan", named(t, planned)))), "2 0 0 0")
	kit.Equal(t, contents(api), atStart)
}

func TestUndoingAgainAndAgainRestoresEveryField(t *testing.T) {
	forSeeds(t, 60, func(t *testing.T, w *world, _ string) {
		in, atStart := w.instance(t, "memory"), contents(w.Records)
		made := w.randomPlan(t, in)
		_, _ = in.plans.Apply(t.Context(), in.session, made.ID, plan.Asker{})
		w.refusesWrites = true
		for range 200 {
			undo, err := in.plans.Undo(t.Context(), in.session, made.ID)
			if err != nil || undo.Status() == plan.Finished {
				break
			}
			_, _ = in.plans.Apply(t.Context(), in.session, undo.ID, plan.Asker{})
		}
		if got := contents(w.Records); got != atStart {
			t.Errorf("got\n%s\nwant\n%s\nafter undoing %s", got, atStart, made.Diff())
		}
	})
}
