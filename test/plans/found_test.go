package plans

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"specgate/test/kit"
)

const createCard = `await call("create_card", {box: "x", title: "Mine"})`

func cardOf(created string) string { return `{"id":7,"title":"Mine","created":` + created + `}` }

func ago(d time.Duration) string { return kit.Quote(time.Now().Add(-d).Format(time.RFC3339Nano)) }

func agoInNoZone(d time.Duration) string {
	return kit.Quote(time.Now().UTC().Add(-d).Format("2006-01-02T15:04:05.000000"))
}

// afterCreating applies a creation whose answer is a 200 with this card, and names its plan.
func afterCreating(t *testing.T, card string) (desk, *canned, string) {
	t.Helper()
	d, api := startOdd(t)
	api.answer("POST /boxes/x/cards", 200, card)
	api.answer("GET /boxes/x/cards/7", 200, card)
	api.answer("DELETE /boxes/x/cards/7", 204, "")
	planned := named(t, d.plan(createCard))
	d.OK("apply_plan", planned)
	return d, api, planned
}

func TestUndoDeletesNoRecordThatWasThereBefore(t *testing.T) {
	lately := time.Now().Add(-time.Minute)
	for _, created := range []string{
		ago(20 * time.Minute), ago(time.Minute), fmt.Sprint(lately.Unix()), fmt.Sprint(lately.UnixMilli()),
		agoInNoZone(48 * time.Hour), `null,"body":{"created":` + ago(time.Hour) + `}`,
	} {
		d, _, planned := afterCreating(t, cardOf(created))
		d.Refused("undo_plan", planned, "was there before")
	}
}

func TestOnlyAPersonDeletesARecordThatMayHaveBeenThereBefore(t *testing.T) {
	for _, created := range []string{ago(time.Millisecond), ago(-time.Hour)} {
		d, api, planned := afterCreating(t, cardOf(created))
		undo := d.OK("undo_plan", planned)
		kit.Contains(t, undo.Text, "did not say that this record was new", "asks for approval")
		page := d.Visit(kit.Link(t, d.Call("apply_plan", named(t, undo)).Text))
		kit.Contains(t, page.Text, "did not say that this record was new")
		kit.Lacks(t, api.sent(), "DELETE")
		page.Press("Approve")
		kit.Equal(t, tally(t, d.OK("apply_plan", named(t, undo))), "1 0 0 0")
	}
}

func TestWithNoCreationTimeTheSpecsWordCounts(t *testing.T) {
	const id = `"operationId":"create_card"`
	for said, isAsked := range map[string]bool{
		`"summary":"Create a card"`: false, `"summary":"Create or fetch a card"`: true,
		`"description":"One that exists is returned."`: true,
	} {
		api := &canned{answers: map[string]cannedAnswer{"DELETE /boxes/x/cards/7": {204, ""}}}
		api.answer("POST /boxes/x/cards", 200, cardOf("null"))
		api.answer("GET /boxes/x/cards/7", 200, cardOf("null"))
		spec := strings.Replace(oddSpec, id, id+","+said, 1)
		d := desk{Server: kit.Start(t, kit.Setup{Spec: spec, API: api.ServeHTTP, Env: kit.Env{"SCRIPTS": "write"}})}
		planned := named(t, d.plan(createCard))
		d.OK("apply_plan", planned)
		undo := d.OK("undo_plan", planned)
		kit.Contains(t, undo.Text, "did not say that this record was new")
		d.Call("apply_plan", named(t, undo))
		kit.Equal(t, strings.Contains(api.sent(), "DELETE"), !isAsked)
	}
}

func TestACreationTimeWithinTheRequestShowsARecordToBeNew(t *testing.T) {
	for _, now := range []func() string{
		func() string { return ago(0) }, func() string { return fmt.Sprint(time.Now().Unix()) },
		func() string { return agoInNoZone(0) },
	} {
		api := &canned{answers: map[string]cannedAnswer{"DELETE /boxes/x/cards/7": {204, ""}}}
		stamping := func(w http.ResponseWriter, r *http.Request) {
			if card := cardOf(now()); r.Method == http.MethodPost {
				api.answer("POST /boxes/x/cards", 200, card)
				api.answer("GET /boxes/x/cards/7", 200, card)
			}
			api.ServeHTTP(w, r)
		}
		d := desk{Server: kit.Start(t, kit.Setup{Spec: oddSpec, API: stamping, Env: kit.Env{"SCRIPTS": "write"}})}
		planned := named(t, d.plan(createCard))
		d.OK("apply_plan", planned)
		undo := d.OK("undo_plan", planned)
		kit.Lacks(t, undo.Text, "did not say")
		kit.Equal(t, tally(t, d.OK("apply_plan", named(t, undo))), "1 0 0 0")
	}
}

func TestAnotherRecordsCreationTimeDoesNotCount(t *testing.T) {
	d, _, planned := afterCreating(t, cardOf(`null,"profile":{"id":9,"created":`+ago(time.Hour)+`}`))
	kit.Contains(t, d.OK("undo_plan", planned).Text, "delete_card")
}

func TestACreationTimeThatAZoneCouldExplainProvesNothing(t *testing.T) {
	d, _, planned := afterCreating(t, cardOf(agoInNoZone(3*time.Hour)))
	kit.Contains(t, d.OK("undo_plan", planned).Text, "did not say that this record was new")
}

func TestAPrunedSpecStillTellsAFoundRecordFromANewOne(t *testing.T) {
	api := &canned{answers: map[string]cannedAnswer{"POST /labels": {200, `{"id":7}`}}}
	setup := kit.Setup{Spec: oddSpec, API: api.ServeHTTP, Env: kit.Env{"SCRIPTS": "write", "BASE_URL": "$API"}}
	setup.Spec = kit.Pruned(t, setup)
	d := desk{Server: kit.Start(t, setup)}
	planned := named(t, d.plan(`await call("add_label", {title: "bug"})`))
	d.OK("apply_plan", planned)
	d.Refused("undo_plan", planned, "was there before")
}

func TestA200IsNoCreationWhereTheAPIHasA201ForThat(t *testing.T) {
	d, api := startOdd(t)
	api.answer("POST /labels", 200, `{"id":7}`)
	planned := named(t, d.plan(`await call("add_label", {title: "bug"})`))
	d.OK("apply_plan", planned)
	d.Refused("undo_plan", planned, "was there before")

	api.answer("POST /boxes/x/guests", 200, `{"id":1}`)
	api.answer("POST /boxes/y/guests", 201, `{"id":2}`)
	planned = named(t, d.plan(`for (const box of "xy") await call("add_guest", {box, title: "Ada"})`))
	d.OK("apply_plan", planned)
	undo := d.OK("undo_plan", planned)
	kit.Equal(t, tally(t, undo), "0 0 0 1")
	kit.Contains(t, undo.Text, "remove_guest /boxes/y/guests/2", "was there before")
}

func TestARecordThatWasFoundAndThenDeletedIsCreatedAgain(t *testing.T) {
	d, api, _ := afterCreating(t, cardOf(ago(time.Hour)))
	planned := named(t, d.plan(`const {id} = `+createCard+`; await call("delete_card", {box: "x", id})`))
	d.OK("apply_plan", planned)
	kit.Contains(t, api.sent(), "DELETE")
	kit.Contains(t, d.OK("undo_plan", planned).Text, "create_card /boxes/x/cards (Mine)")
}
