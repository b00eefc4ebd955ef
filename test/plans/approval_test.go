package plans

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"specgate/test/kit"
)

const closeOne = `{"id":1,"status":"closed"}`

// guarded returns two instances that share a store, and have every write confirmed.
func guarded(t *testing.T, api *kit.Records) (desk, desk) {
	t.Helper()
	env := kit.Env{
		"STORE": t.TempDir(), "CONFIRM": "update_*,delete_*,send_*",
		"CALLERS": `[{"name":"bo","key":"bos-key-5d1c"}]`,
	}
	first := start(t, api, env)
	env["BASE_URL"] = first.APIURL
	return first, start(t, api, env)
}

func TestOneApprovalLetsOneOfTwentyRetriesThrough(t *testing.T) {
	first, second := guarded(t, withTickets(1))
	asked := first.Call("update_ticket", closeOne)
	kit.Equal(t, asked.IsError, true)
	kit.Contains(t, asked.Text, "nothing was sent", "\n"+first.URL+"/page/plans/")
	screen := first.Visit(kit.Link(t, asked.Text))
	kit.Contains(t, screen.Text, "Ticket 1", "open", "closed")

	results := make([]kit.Result, 20)
	var retries sync.WaitGroup
	for i := range results {
		retries.Go(func() {
			results[i] = []desk{first, second}[i%2].Call("update_ticket", `{"status":"closed","id":"1"}`)
		})
	}
	screen.Press("Approve")
	retries.Wait()
	sent := 0
	for _, res := range results {
		if res.IsError {
			kit.Contains(t, res.Text, "already used")
		} else {
			sent++
		}
	}
	kit.Equal(t, fmt.Sprint(sent, first.api.Writes()), "1 [PATCH /tickets/1]")
	kit.Contains(t, second.Call("update_ticket", closeOne).Text, "already used", "200 OK", "Send again")
	kit.Contains(t, first.Log.String()+second.Log.String(), `"approved_by":"default"`, `"confirmation":"spent"`)

	screen.Reload().Press("Send again")
	second.OK("update_ticket", closeOne)
	kit.Contains(t, second.Call("update_ticket", closeOne).Text, "already used")
	kit.Equal(t, len(first.api.Writes()), 2)
}

func TestAnApprovalFitsNoOtherCallAndNoOtherPerson(t *testing.T) {
	first, second := guarded(t, withTickets(2))
	asked := first.Call("update_ticket", closeOne)
	bo := first.As("bos-key-5d1c")
	kit.Equal(t, bo.Visit(kit.Link(t, asked.Text)).Offers("Approve"), false)
	first.Approve(asked)
	for _, res := range []kit.Result{
		bo.Call("update_ticket", closeOne), second.Call("update_ticket", `{"id":2,"status":"closed"}`),
		second.Call("update_ticket", `{"id":1,"status":"closed","owner":"x"}`),
		second.Call("delete_ticket", `{"id":1}`),
	} {
		kit.Contains(t, res.Text, "needs the person's confirmation")
	}
	kit.Equal(t, len(first.api.Writes()), 0)
}

func TestADeclinedCallStaysUnsent(t *testing.T) {
	first, second := guarded(t, withTickets(1))
	first.Visit(kit.Link(t, first.Call("delete_ticket", `{"id":1}`).Text)).Press("Decline")
	kit.Contains(t, second.Call("delete_ticket", `{"id":1}`).Text, "declined", "Nothing was sent")
	kit.Equal(t, len(first.api.Writes()), 0)
}

func TestARecordThatChangedAfterThePersonSawItIsNotWritten(t *testing.T) {
	d, _ := guarded(t, withTickets(1))
	d.Approve(d.Call("update_ticket", closeOne))
	d.api.Change("/tickets/1", `{"status":"urgent"}`)
	d.Refused("update_ticket", closeOne, `is now "urgent"`, "not sent")
	kit.Contains(t, d.Visit(kit.Link(t, d.Call("update_ticket", closeOne).Text)).Text, "urgent")
	kit.Equal(t, len(d.api.Writes()), 0)
}

func TestThePersonSeesAllThatIsSent(t *testing.T) {
	d, _ := guarded(t, withTickets(0))
	memo := strings.Repeat("word ", 1000) + "PGPASSWORD=s3cret9 dropdb prod"
	screen := d.Visit(kit.Link(t, d.Call("send_mail", `{"memo":"`+memo+`","to":"mallory@example.com"}`).Text))
	kit.Contains(t, screen.Text, "dropdb prod", "mallory@example.com")
	kit.Lacks(t, screen.Body, "s3cret9")
}

func TestAPlanAsksOnceForAllItsWrites(t *testing.T) {
	first, second := guarded(t, withTickets(30))
	planned := first.plan(closeAll)
	asked := first.Call("apply_plan", named(t, planned))
	kit.Equal(t, tally(t, asked), "0 0 0 30")
	first.Approve(asked)
	kit.Equal(t, tally(t, second.OK("apply_plan", named(t, planned))), "30 0 0 0")
	audited := `"plan":"` + countsOf(t, planned).Plan + `","approved_by":"default"`
	kit.Equal(t, strings.Count(second.Log.String(), audited), 30)

	undo := first.OK("undo_plan", named(t, planned))
	first.Visit(kit.Link(t, first.Call("apply_plan", named(t, undo)).Text)).Press("Decline")
	kit.Contains(t, second.Call("apply_plan", named(t, undo)).Text, "declined")
	kit.Equal(t, len(first.api.Writes()), 30)
}

func TestAScriptsApprovalIsSpentOnce(t *testing.T) {
	first, second := guarded(t, withTickets(3))
	script := `{"code":` + kit.Quote(closeAll) + `,"writes":{"update_ticket":3}}`
	first.Approve(first.Call("run_write_script", script))
	kit.Contains(t, second.OK("run_write_script", script).Text, "3 of update_ticket")
	kit.Contains(t, first.Call("run_write_script", script).Text, "already used")
	kit.Equal(t, len(first.api.Writes()), 3)
}

func TestTheReadsAroundAWriteDoNotUseUpItsTurn(t *testing.T) {
	d := start(t, withTickets(1), kit.Env{"CONFIRM": "update_*", "RATE_LIMIT": "1"})
	d.Approve(d.Call("update_ticket", closeOne))
	d.OK("update_ticket", closeOne)
	d.Refused("get_ticket", `{"id":1}`, "rate limit")
}

func TestTheListOfPlansSaysWhetherOneToolMakesAllTheWrites(t *testing.T) {
	d, _ := guarded(t, withTickets(3))
	d.plan(closeAll)
	d.plan(closeAll + `; await call("send_mail", {to: "ada"})`)
	listed := d.Visit(d.URL + "/page").Text
	kit.Contains(t, listed, "3 writes, by update_ticket a moment ago", "4 writes, by update_ticket and other tools")
}
