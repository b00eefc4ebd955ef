package cores

import (
	"net/http"
	"net/http/httptest"
	"runtime"
	"testing"
)

func TestOneCoreServesOnlyWhileRequestsComeAlone(t *testing.T) {
	t.Setenv("GOMAXPROCS", "")
	runtime.SetDefaultGOMAXPROCS()
	all := runtime.GOMAXPROCS(0)
	// A number that neither change would leave, so that the test also holds on a machine of one core.
	runtime.GOMAXPROCS(all + 1)
	t.Cleanup(runtime.SetDefaultGOMAXPROCS)

	var watched http.Handler
	request := func(path string) {
		watched.ServeHTTP(nil, httptest.NewRequestWithContext(t.Context(), "GET", path, nil))
	}
	watched = NewGovernor().Watch(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/overlapped" {
			request("/")
		}
	}))
	for _, step := range []struct {
		path        string
		times, want int
	}{
		{"/", enoughAlone - 2, all + 1}, {"/overlapped", 1, all + 1}, {"/", enoughAlone - 1, all + 1},
		{"/", 1, 1}, {"/", enoughAlone, 1},
		{"/overlapped", 1, all}, {"/", enoughAlone - 1, all}, {"/", 1, 1},
	} {
		for range step.times {
			request(step.path)
		}
		if got := runtime.GOMAXPROCS(0); got != step.want {
			t.Fatalf("after %+v there are %d cores", step, got)
		}
	}
}

func TestTheOperatorsNumberOfCoresStands(t *testing.T) {
	t.Setenv("GOMAXPROCS", "3")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(3))
	watched := NewGovernor().Watch(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	for range enoughAlone {
		watched.ServeHTTP(nil, nil)
	}
	if got := runtime.GOMAXPROCS(0); got != 3 {
		t.Errorf("there are %d cores", got)
	}
}
