//go:build live && unix

package live

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"specgate/internal/core/plan"
	"specgate/test/kit"
)

var planning = kit.Env{"WHITELIST": "*", "SCRIPTS": "write"}

func (a *assistant) planned(tool string, args arguments) kit.Result {
	a.t.Helper()
	res := a.callTool(tool, args)
	if res.IsError || len(res.Text) > plan.MaxSummary {
		a.t.Fatalf("%s: %s", tool, res.Text)
	}
	a.t.Log(res.Text)
	return res
}

func (a *assistant) plan(code string) kit.Result {
	a.t.Helper()
	return a.planned("plan_changes", arguments{"code": code})
}

func planOf(t *testing.T, res kit.Result) arguments {
	t.Helper()
	return arguments{"plan": decode[plan.Counts](t, res.Data()).Plan}
}

// apply fails the test unless every write is made.
func (a *assistant) apply(planned kit.Result) kit.Result {
	a.t.Helper()
	for {
		res := a.planned("apply_plan", planOf(a.t, planned))
		if counts := decode[plan.Counts](a.t, res.Data()); counts.Left == 0 {
			kit.Equal(a.t, counts.Done, counts.Writes)
			return res
		}
	}
}

func (a *assistant) undo(planned kit.Result) {
	a.t.Helper()
	a.apply(a.planned("undo_plan", planOf(a.t, planned)))
}

func (g *gitea) testPlan(t *testing.T) {
	const repo = "/api/v1/repos/" + owner + "/planned"
	direct := &server{url: g.url, authorization: "token " + g.settings["API_KEY"]}
	direct.post(t, "/api/v1/user/repos", `{"name":"planned"}`)
	bug := decode[record](t, direct.post(t, repo+"/labels", `{"name":"bug","color":"#ff0000"}`))
	stale := decode[record](t, direct.post(t, repo+"/labels", `{"name":"stale","color":"#999999"}`))
	old := decode[record](t, direct.post(t, repo+"/milestones", `{"title":"Old"}`))
	for n := range 50 {
		direct.post(t, repo+"/issues", fmt.Sprintf(`{"title":"Issue %d","labels":[%s],"milestone":%d}`, n, bug, old.ID*(n%2)))
	}
	type named struct{ Name, Title string }
	state := func() string {
		issues := decode[[]struct {
			Title, State string
			Labels       []named
			Milestone    named
		}](t, direct.get(t, repo+"/issues?state=all&limit=50"))
		return fmt.Sprint(issues, decode[[]named](t, direct.get(t, repo+"/milestones?state=all")))
	}
	atStart, a := state(), g.overStdio(t, planning)
	planned := a.plan(`const at = {owner: "` + owner + `", repo: "planned"}
		const milestone = await call("issue_create_milestone", {...at, title: "Cleanup"})
		for (const {number: index} of await all("issue_list_issues", at)) {
			await call("issue_replace_labels", {...at, index, labels: [` + stale.String() + `]})
			await call("issue_edit_issue", {...at, index, state: "closed", milestone: milestone.id})
		}`)
	kit.Contains(t, planned.Text, "101 writes")
	kit.Equal(t, state(), atStart)
	a.apply(planned)
	kit.Equal(t, strings.Count(state(), "closed [{stale }] { Cleanup}"), 50)
	a.undo(planned)
	kit.Equal(t, state(), atStart)
}

func (c cluster) testPlan(t *testing.T) {
	const password = "Zq7vL2xT9mWc4RbN"
	c.addNamespace(t, "planned")
	for n := range 10 {
		env := `"env": [{"name": "DB_PASSWORD", "value": "` + password + `"}]`
		c.post(t, deploymentsPath("planned"), manifest(fmt.Sprint("app-", n), "shop:1", env))
	}
	state := func() string {
		var specs []string
		for _, d := range decode[struct {
			Items []struct{ Spec json.RawMessage }
		}](t, c.get(t, deploymentsPath("planned"))).Items {
			specs = append(specs, string(d.Spec))
		}
		return strings.Join(specs, "\n")
	}
	atStart, a := state(), c.overStdio(t, planning)
	for name, write := range map[string]string{
		"whole": `d.spec.template.spec.containers[0].image = "shop:2"; await call("` + replaceDeployment + `", {...at, ...d})`,
		"merged": `await call("` + patchDeployment + `",
			{...at, body: {spec: {template: {spec: {containers: [{name: "app", image: "shop:2"}]}}}}})`,
		"patched": `await call("` + patchDeployment + `",
			{...at, body: [{op: "replace", path: "/spec/template/spec/containers/0/image", value: "shop:2"}]})`,
	} {
		// A whole record carries its version, so a change between specgate's read and its write would be refused.
		stop := c.control(t, "planned", name != "whole")
		planned := a.plan(`for (const {metadata: {name}} of await all("list_apps_v1_namespaced_deployment", {namespace: "planned"})) {
			const at = {namespace: "planned", name}, d = await call("` + readDeployment + `", at); ` + write + `}`)
		kit.Contains(t, planned.Text, `10 × `, `spec.template.spec.containers.0.image: "shop:1" → "shop:2"`)
		kit.Lacks(t, planned.Text, password, "ndo")
		c.reportStatus(t, "planned")
		a.apply(planned)
		kit.Equal(t, state(), strings.ReplaceAll(atStart, "shop:1", "shop:2"))
		c.reportStatus(t, "planned")
		a.undo(planned)
		stop()
		kit.Equal(t, state(), atStart)
	}
}

// control changes each Deployment's status again and again, if it is to, until stop is called.
func (c cluster) control(t *testing.T, namespace string, isOn bool) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var controller sync.WaitGroup
	controller.Go(func() {
		for isOn && ctx.Err() == nil {
			c.reportStatus(t, namespace)
			time.Sleep(50 * time.Millisecond)
		}
	})
	stop = func() {
		cancel()
		controller.Wait()
	}
	t.Cleanup(stop)
	return stop
}

// reportStatus does what the controller of Deployments would.
func (c cluster) reportStatus(t *testing.T, namespace string) {
	for _, d := range c.deployments(t, namespace) {
		body := fmt.Sprintf(`{"metadata":{"name":%q},"status":{"replicas":%d}}`, d.Metadata.Name, time.Now().UnixMicro()%1e6)
		if _, err := c.succeed(http.MethodPut, deploymentsPath(namespace)+"/"+d.Metadata.Name+"/status", body); err != nil {
			t.Error(err)
		}
	}
}

func (h helpdesk) testPlan(t *testing.T) {
	for n := range 12 {
		h.post(t, "/api/tickets/", fmt.Sprintf(
			`{"title":"Planned %02d","queue":"planned","assignee":%d,"due":"2030-01-02","meta":{"n":"%[1]d"}}`, n, n+1))
	}
	state := func() string {
		tickets := rows[ticket](t, h, "/api/tickets/?queue=planned")
		slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.Meta["n"], b.Meta["n"]) })
		var lines []string
		for _, each := range tickets {
			lines = append(lines, fmt.Sprintln(each.Title+"|", each.Status, each.Due, each.Assignee, each.Meta))
		}
		return strings.Join(lines, "")
	}
	atStart, a := state(), h.overHTTP(t, planning)
	planned := a.plan(`for (const t of await all("tickets_list", {queue: "planned"}))
		if (t.meta.n % 2) await call("tickets_destroy", {id: t.id})
		else await call("tickets_partial_update", {id: t.id, title: "  Renamed  ", due: null})`)
	kit.Contains(t, planned.Text, "6 updates, 6 deletes", "its id may differ")
	kit.Contains(t, a.apply(planned).Text, `The API stored title as "Renamed"`)
	kit.Equal(t, fmt.Sprint(strings.Count(state(), "Renamed|"), strings.Count(state(), "\n")), "6 6")
	a.undo(planned)
	kit.Equal(t, state(), atStart)
}

func (p prefect) testPlan(t *testing.T) {
	const password = "Zq7vL2xT9mWc4RbN"
	created := decode[flow](t, p.post(t, "/api/flows/", `{"name":"planned"}`))
	id := decode[flow](t, p.post(t, "/api/deployments/", fmt.Sprintf(`{"name":"nightly","flow_id":%q,
		"parameters":{"batch":100,"region":"eu","db_password":%q}}`, created.ID, password))).ID
	state := func() string {
		return string(must(json.Marshal(decode[struct{ Parameters map[string]json.RawMessage }](t, p.get(t, "/api/deployments/"+id)))))
	}
	atStart, a := state(), p.overStdio(t, planning)
	read := `const id = "` + id + `", {parameters} = await call("read_deployment", {id}); `
	kit.Contains(t, a.plan(read+`await call("update_deployment", {id, parameters: {batch: 500}})`).Text, "may erase the rest")
	planned := a.plan(read + `await call("update_deployment", {id, parameters: {...parameters, batch: 500}})`)
	kit.Contains(t, planned.Text, "parameters.batch: 100 → 500")
	kit.Lacks(t, planned.Text, password, "ndo")
	a.apply(planned)
	kit.Equal(t, state(), strings.Replace(atStart, "100", "500", 1))
	a.undo(planned)
	kit.Equal(t, state(), atStart)

	// Prefect answers the creation of a flow that it has with that flow.
	planned = a.plan(`for (const name of ["planned", "planned anew"]) await call("create_flow", {name})`)
	a.apply(planned)
	undo := a.planned("undo_plan", planOf(t, planned))
	kit.Contains(t, undo.Text, "1 write: 1 delete", "(planned anew)", "was there before")
	a.apply(undo)
	kit.Equal(t, decode[flow](t, p.get(t, "/api/flows/name/planned")).ID, created.ID)
}
