package gateway

import (
	"bytes"
	"net/http"
	"strings"
	"testing"
)

// A reply of 30 items and 20 kB takes about 220 allocations.
const allocationBudget = 400

func TestACallStaysWithinItsAllocationBudget(t *testing.T) {
	if allocations := testing.AllocsPerRun(50, caller(t, 30)); allocations > allocationBudget {
		t.Errorf("a call makes %.0f allocations, and the budget is %d", allocations, allocationBudget)
	}
}

type panickingAPI struct{}

func (panickingAPI) RoundTrip(*http.Request) (*http.Response, error) {
	panic("password=zz-hunter2\nand more")
}

func TestAPanicIsAnErrorOfOneLine(t *testing.T) {
	var log bytes.Buffer
	g := loggingGateway(t, syntheticSpec(1), panickingAPI{}, &log)
	log.Reset()
	view, err := g.Operator(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	res := view.Run(t.Context(), "list0", []byte(`{"owner":"o"}`))
	if !res.IsError || strings.Contains(res.Text, "\n") || strings.Contains(res.Text+log.String(), "hunter2") {
		t.Errorf("the result is %q, and the log %s", res.Text, &log)
	}
	if strings.Count(log.String(), "\n") != 1 || !strings.Contains(log.String(), `"panic"`) {
		t.Errorf("the log is %s", &log)
	}
}
