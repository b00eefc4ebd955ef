package plans

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"specgate/internal/base/jsontree"
	"specgate/internal/config"
	"specgate/internal/core/call"
	"specgate/internal/core/plan"
	"specgate/internal/gateway"
	"specgate/test/kit"
)

// world is an API, and all that can go wrong on the way to it.
type world struct {
	*kit.Records
	mu     sync.Mutex
	random *rand.Rand
	// isTroubled turns the faults on, and refusesWrites only that one, for one write in three.
	isTroubled, refusesWrites bool
	// arrived and made count the requests of each write, by its number.
	arrived, made map[int]int
	// others are the titles that another writer has set, by path.
	others map[string]string
	// thaw wakes the appliers that were stopped dead.
	thaw chan struct{}
}

func (w *world) chance(oneIn int) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.isTroubled && w.random.IntN(oneIn) == 0
}

func (w *world) count(counts map[int]int, r *http.Request) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var n int
	if _, err := fmt.Sscan(r.URL.Query().Get("write"), &n); err == nil && r.Method != http.MethodGet {
		counts[n]++
	}
}

// RoundTrip stops an applier before or after any request. It goes on at the end, as a frozen function would.
func (w *world) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	// Without this, specgate knows that nothing left.
	httptrace.ContextClientTrace(r.Context()).GotConn(httptrace.GotConnInfo{})
	if w.chance(25) {
		<-w.thaw
		return nil, io.ErrUnexpectedEOF
	}
	w.count(w.arrived, r)
	if r.Method == http.MethodGet && w.chance(8) {
		w.interfere(r.URL.Path)
	}
	if w.chance(20) || w.refusesWrites && r.Method != http.MethodGet && w.random.IntN(3) == 0 {
		recorder.WriteHeader(http.StatusTooManyRequests)
		return recorder.Result(), nil
	}
	w.ServeHTTP(recorder, r)
	if recorder.Code < http.StatusBadRequest {
		w.count(w.made, r)
	}
	if w.chance(25) {
		<-w.thaw
	} else if w.chance(15) {
		return nil, io.ErrUnexpectedEOF
	}
	return recorder.Result(), nil
}

// interfere changes a ticket that was there from the start, just before it is read.
func (w *world) interfere(path string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if title, isOld := w.others[path]; isOld && title == "" && w.All()[path] != nil {
		w.others[path] = kit.Quote("Another's " + path)
		w.Change(path, `{"title":`+w.others[path]+`}`)
	}
}

// numberedSpec lets each write say which it is.
var numberedSpec = strings.NewReplacer(
	`"operationId":"create`, numbered+`"operationId":"create`,
	`"operationId":"update`, numbered+`"operationId":"update`,
	`"operationId":"replace`, numbered+`"operationId":"replace`,
	`"operationId":"delete`, numbered+`"operationId":"delete`,
).Replace(kit.RecordsSpec)

const numbered = `"parameters":[{"name":"write","in":"query","schema":{"type":"integer"}}],`

type instance struct {
	plans   *plan.Desk
	session *call.Session
}

func (w *world) instance(t *testing.T, folder string, more ...kit.Env) instance {
	env := kit.Env{"SPEC": numberedSpec, "BASE_URL": "http://127.0.0.1:9", "WHITELIST": "*", "STORE": folder}
	settings, err := config.Load(kit.Environ(append(more, env)...), nil)
	if err != nil {
		t.Fatal(err)
	}
	settings.APIs[0].InProcess = w
	g, err := gateway.New(t.Context(), settings, gateway.Options{Subcommand: true})
	if err != nil {
		t.Fatal(err)
	}
	operator, err := g.Operator(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	session := operator.Session(operator.Request("", nil))
	session.Link = func(path string) (string, error) { return path, nil }
	return instance{g.Plans, session}
}

// randomPlan creates, changes and deletes tickets and projects, old and new.
func (w *world) randomPlan(t *testing.T, in instance) *plan.Detail {
	builder, n := in.plans.Build(in.session), 0
	hold := func(tool, format string, args ...any) string {
		n++
		arguments, _ := jsontree.Parse(fmt.Appendf(nil, `{"write":%d,%s}`, n, fmt.Sprintf(format, args...)))
		if _, err := builder.Hold(t.Context(), in.session.Grant.Lookup(tool), arguments); err != nil {
			t.Fatal(err)
		}
		return fmt.Sprintf(`{"$standIn":%d,"path":["id"]}`, n)
	}
	tickets, projects := []string{"2", "3", "4", "5"}, []string{"1"}
	for range 4 + w.random.IntN(10) {
		at, project := w.random.IntN(len(tickets)), projects[w.random.IntN(len(projects))]
		switch choice := w.random.IntN(7); {
		case choice == 0:
			projects = append(projects, hold("create_project", `"name":"P%d"`, n))
		case choice == 1:
			tickets = append(tickets, hold("create_ticket", `"title":"T%d","project_id":%s`, n, project))
		case choice == 2 && len(tickets) > 1:
			hold("delete_ticket", `"id":%s`, tickets[at])
			tickets = slices.Delete(tickets, at, at+1)
		case choice == 3:
			hold("replace_ticket", `"id":%s,"title":"R%d","labels":["r"]`, tickets[at], n)
		case choice == 4:
			hold("update_ticket", `"id":%s,"project_id":%s,"owner":"o%d"`, tickets[at], project, n)
		default:
			hold("update_ticket", `"id":%s,"title":"U%d"`, tickets[at], n)
		}
	}
	made, err := builder.Finish(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func newWorld(seed uint64) *world {
	w := &world{
		Records: &kit.Records{}, random: rand.New(rand.NewPCG(seed, 1)), thaw: make(chan struct{}),
		arrived: map[int]int{}, made: map[int]int{}, others: map[string]string{},
	}
	w.Add("/projects", `{"name":"Old"}`)
	for i := range 4 {
		w.others[w.Add("/tickets", fmt.Sprintf(`{"title":"Old %d","status":"open","project_id":1}`, i))] = ""
	}
	return w
}

func forSeeds(t *testing.T, seeds uint64, test func(*testing.T, *world, string)) {
	for seed := range seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			folder := t.TempDir()
			synctest.Test(t, func(t *testing.T) { test(t, newWorld(seed), folder) })
		})
	}
}

func TestNoWriteIsSentTwiceAndTheCountsAreTrue(t *testing.T) {
	forSeeds(t, 40, func(t *testing.T, w *world, folder string) {
		instances := []instance{w.instance(t, folder), w.instance(t, folder)}
		made := w.randomPlan(t, instances[0])
		w.isTroubled = true
		var appliers sync.WaitGroup
		for round := 0; made.Status() != plan.Finished; round++ {
			if round == 100 {
				t.Fatalf("the plan never finished: %s", made.Counts())
			}
			for _, in := range instances {
				appliers.Go(func() { _, _ = in.plans.Apply(t.Context(), in.session, made.ID, plan.Asker{}) })
			}
			time.Sleep(31 * time.Second)
			made, _ = instances[0].plans.Open(t.Context(), instances[0].session.Principal, made.ID)
		}
		close(w.thaw)
		appliers.Wait()
		made, _ = instances[0].plans.Open(t.Context(), instances[0].session.Principal, made.ID)
		w.judge(t, made)
	})
}

func (w *world) judge(t *testing.T, made *plan.Detail) {
	for i, result := range made.Results {
		n, write := i+1, made.Writes[i]
		isTrue := map[plan.State]bool{
			plan.Done: w.made[n] == 1, plan.Failed: w.made[n] == 0, plan.Unknown: true,
			plan.Conflict: w.arrived[n] == 0, plan.Skipped: w.arrived[n] == 0,
		}[result.State]
		if w.arrived[n] > 1 || !isTrue {
			t.Errorf("write %d, %s %s, arrived %d times, was made %d times, and is told as %s: %s",
				n, write.Tool, write.Path, w.arrived[n], w.made[n], result.State, result.Why)
		}
	}
	for path, title := range w.others {
		if got := w.Field(path, "title"); title != "" && got != title {
			t.Errorf("another writer's title of %s became %q", path, got)
		}
	}
}

func TestUndoRestoresEveryFieldOfAnUndisturbedPlan(t *testing.T) {
	forSeeds(t, 60, func(t *testing.T, w *world, _ string) {
		in, atStart := w.instance(t, "memory"), contents(w.Records)
		apply := func(made *plan.Detail) {
			applied, err := in.plans.Apply(t.Context(), in.session, made.ID, plan.Asker{})
			if err != nil || applied.Counts().Done != made.Size {
				t.Fatalf("%s %s %v\n%s", applied.Counts(), applied.Stop, err, made.Diff())
			}
		}
		made := w.randomPlan(t, in)
		apply(made)
		if undo, err := in.plans.Undo(t.Context(), in.session, made.ID); err == nil {
			apply(undo)
		}
		if got := contents(w.Records); got != atStart {
			t.Errorf("got\n%s\nwant\n%s\nafter undoing %s", got, atStart, made.Diff())
		}
	})
}
