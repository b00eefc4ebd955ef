package security

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"specgate/internal/trust/upstream"
	"specgate/test/kit"
)

func truncate(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Length", "100")
	kit.JSON(`{"password":"half`)(w, r)
}

func begin(then http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		kit.JSON(`{"password":"half`)(w, r)
		_ = http.NewResponseController(w).Flush()
		then(w, r)
	}
}

func endless(w http.ResponseWriter, _ *http.Request) {
	chunk := bytes.Repeat([]byte("a"), 1<<20)
	for {
		if _, err := w.Write(chunk); err != nil {
			return
		}
	}
}

func bomb(w http.ResponseWriter, _ *http.Request) {
	var member bytes.Buffer
	zipper := gzip.NewWriter(&member)
	_, _ = zipper.Write(make([]byte, 1<<20))
	_ = zipper.Close()
	w.Header().Set("Content-Encoding", "gzip")
	_, _ = w.Write(bytes.Repeat(member.Bytes(), 1000))
}

// startFaulty returns a gateway, with idle connections to an API that shows the fault until healed.
// The key goes in the query, where an error would quote it.
func startFaulty(t *testing.T, fault http.HandlerFunc, env kit.Env) (s *kit.Server, attempts *atomic.Int64, heal func()) {
	t.Helper()
	const idle = 5
	var faulty atomic.Bool
	var arrived atomic.Int64
	attempts, warm := &atomic.Int64{}, make(chan struct{})
	env["AUTH_SCHEME"], env["LOG_LEVEL"] = "query:k", "debug"
	s = kit.Start(t, kit.Setup{Spec: things, Env: env, API: func(w http.ResponseWriter, r *http.Request) {
		if faulty.Load() {
			attempts.Add(1)
			fault(w, r)
			return
		}
		if arrived.Add(1) == idle {
			close(warm)
		}
		select {
		case <-warm:
		case <-r.Context().Done():
		}
		fine(w, r)
	}})
	together(idle, func(int) { post(t.Context(), s.Client, kit.CallMessage("list", "")) })
	faulty.Store(true)
	return s, attempts, func() { faulty.Store(false) }
}

func TestFaults(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		fault   http.HandlerFunc
		timeout string
		want    string
		reads   int64
		unknown bool
	}{
		"reset":              {fault: reset, want: "connection to the API failed", reads: 3, unknown: true},
		"reset in the body":  {fault: begin(reset), want: "onnection", reads: 3, unknown: true},
		"truncated":          {fault: truncate, want: "cut short", reads: 3, unknown: true},
		"stalled headers":    {fault: stall, timeout: "1s", want: "timed out after 1s", reads: 1, unknown: true},
		"stalled body":       {fault: begin(stall), timeout: "1s", want: "timed out after 1s", reads: 1, unknown: true},
		"endless":            {fault: endless, want: "32 MiB", reads: 1, unknown: true},
		"gzip bomb":          {fault: bomb, want: "32 MiB", reads: 1, unknown: true},
		"declared too large": {fault: status(http.StatusOK, "Content-Length", strconv.Itoa(upstream.MaxReply+1)), want: "32 MiB", reads: 1, unknown: true},
		"redirect to itself": {fault: status(http.StatusTemporaryRedirect, "Location", "/things"), want: "loop", reads: 1, unknown: true},
		"429":                {fault: status(http.StatusTooManyRequests), want: "429", reads: 3},
		"502":                {fault: status(http.StatusBadGateway), want: "502", reads: 3, unknown: true},
		"503":                {fault: status(http.StatusServiceUnavailable), want: "503", reads: 3, unknown: true},
		"504":                {fault: status(http.StatusGatewayTimeout), want: "504", reads: 3, unknown: true},
		"500":                {fault: status(http.StatusInternalServerError), want: "500", reads: 1, unknown: true},
		"401":                {fault: status(http.StatusUnauthorized), want: "unauthorized", reads: 1},
		"a long Retry-After": {fault: status(http.StatusTooManyRequests, "Retry-After", "11"), want: "Retry after 11 s", reads: 1},
		"a late Retry-After": {fault: status(http.StatusServiceUnavailable, "Retry-After", time.Now().Add(time.Hour).UTC().Format(http.TimeFormat)), want: "Retry after", reads: 1},
		"no time to wait":    {fault: status(http.StatusTooManyRequests, "Retry-After", "9"), timeout: "5s", want: "Retry after 9 s", reads: 1},
	}
	overlap(t, cases, func(t *testing.T, name string) {
		c := cases[name]
		s, attempts, heal := startFaulty(t, c.fault, kit.Env{"TIMEOUT": c.timeout})
		write := s.Refused("create", `{"name":"a","Idempotency-Key":"1"}`, c.want).Text
		kit.Equal(t, attempts.Swap(0), 1)
		if c.unknown != strings.Contains(write, "outcome is unknown") {
			t.Errorf("want an unknown outcome to be %t, in: %s", c.unknown, write)
		}
		read := s.Refused("list", "", c.want).Text
		kit.Equal(t, attempts.Load(), c.reads)
		kit.Lacks(t, read, "unknown")
		heal()
		s.OK("list", "")
		kit.Lacks(t, read+write+s.Log.String(), kit.APIKey, kit.AccessKey, "half")
	})
}

func TestNoKindOfWriteIsRepeated(t *testing.T) {
	t.Parallel()
	whitelist := kit.WriteFile(t, "whitelist.yaml", `["*", {method: GET, path: /things, annotations: {readOnlyHint: false}}]`)
	for _, tool := range []string{"replace", "remove", "list"} {
		s, attempts, _ := startFaulty(t, reset, kit.Env{"WHITELIST": "", "WHITELIST_FILE": whitelist})
		s.Refused(tool, "", "outcome is unknown")
		kit.Equal(t, attempts.Load(), 1)
	}
}

func TestAWriteThatNeverLeftSaysSo(t *testing.T) {
	t.Parallel()
	s := kit.Start(t, kit.Setup{Spec: things, Env: kit.Env{"BASE_URL": closedURL(t), "AUTH_SCHEME": "query:k"}})
	kit.Lacks(t, s.Refused("create", "", "Nothing was sent").Text+s.Log.String(), kit.APIKey, "unknown")
}

func TestARetryHealsARead(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"list", "probe"} {
		s := kit.Start(t, kit.Setup{Spec: things, API: inTurn(reset, status(http.StatusBadGateway), fine)})
		s.OK(tool, "")
		kit.Equal(t, len(s.Requests()), 3)
	}
}

func TestAShortRetryAfterIsWaitedFor(t *testing.T) {
	t.Parallel()
	s := kit.Start(t, kit.Setup{Spec: things, API: inTurn(status(http.StatusTooManyRequests, "Retry-After", "1"), fine)})
	began := time.Now()
	s.OK("list", "")
	if waited := time.Since(began); waited < time.Second {
		t.Errorf("the retry came after %s", waited)
	}
}

func TestRedirectsWithinTheOrigin(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		status     int
		tool, want string
	}{
		{301, "list", "GET "}, {302, "list", "GET "}, {303, "probe", "HEAD "}, {307, "list", "GET "}, {308, "list", "GET "},
		{302, "create", "GET "}, {303, "create", "GET "}, {307, "create", `POST {"name":"a"}`}, {308, "create", `POST {"name":"a"}`},
	} {
		s := kit.Start(t, kit.Setup{Spec: things, Env: kit.Env{"AUTH_SCHEME": "query:k"}, API: inTurn(status(c.status, "Location", "moved?k=old&page=2"), fine)})
		s.OK(c.tool, map[string]string{"create": `{"name":"a"}`}[c.tool])
		last := s.Last()
		kit.Equal(t, last.Method+" "+string(last.Body), c.want)
		kit.Equal(t, last.RequestURI+last.Referer(), "/moved?page=2&k="+kit.APIKey)
	}
}

func TestAMovedWriteIsNotTakenForDone(t *testing.T) {
	t.Parallel()
	s := kit.Start(t, kit.Setup{Spec: things, API: inTurn(status(http.StatusMovedPermanently, "Location", "/moved"), fine)})
	s.Refused("create", "", "301", "/moved")
	kit.Equal(t, len(s.Requests()), 1)
}

func TestAWriteIsNotRepeatedWhenItsOutcomeIsRefused(t *testing.T) {
	t.Parallel()
	s := kit.Start(t, kit.Setup{
		Spec: things, Env: withOAuth(listen(t, tokens(60)).URL),
		API: inTurn(status(http.StatusSeeOther, "Location", "/made"), status(http.StatusUnauthorized)),
	})
	s.Refused("create", "", "unauthorized")
	kit.Equal(t, len(s.Requests()), 2)
}

func TestAFailureAfterARedirectedWriteInvitesNoBlindRetry(t *testing.T) {
	t.Parallel()
	for _, location := range []string{"/made", listen(t, fine).URL} {
		s := kit.Start(t, kit.Setup{Spec: things, API: inTurn(status(http.StatusSeeOther, "Location", location), status(http.StatusServiceUnavailable))})
		s.Refused("create", "", "outcome is unknown")
	}
}

func TestRedirectsElsewhereAreReported(t *testing.T) {
	t.Parallel()
	elsewhere := listen(t, fine)
	for _, target := range []string{elsewhere.URL + "/file", "//" + elsewhere.Listener.Addr().String() + "/file"} {
		s := kit.Start(t, kit.Setup{Spec: things, API: status(http.StatusFound, "Location", target+"?k="+kit.APIKey)})
		kit.Lacks(t, s.Refused("list", "", "302", target).Text, kit.APIKey)
	}
	s := kit.Start(t, kit.Setup{Spec: things, API: func(w http.ResponseWriter, r *http.Request) {
		status(http.StatusFound, "Location", "https://"+r.Host)(w, r)
	}})
	s.Refused("list", "", "302", "https://")
	kit.Equal(t, elsewhere.requests.Load(), 0)
}

func TestEndlessRedirectsEnd(t *testing.T) {
	t.Parallel()
	var hops atomic.Int64
	s := kit.Start(t, kit.Setup{Spec: things, API: func(w http.ResponseWriter, r *http.Request) {
		status(http.StatusFound, "Location", fmt.Sprint("/", hops.Add(1)))(w, r)
	}})
	s.Refused("list", "", "more than 10")
	kit.Equal(t, hops.Load(), 11)
}

func TestAReplyAtTheLimitIsRead(t *testing.T) {
	t.Parallel()
	s := kit.Start(t, kit.Setup{Spec: things, API: func(w http.ResponseWriter, r *http.Request) {
		fine(w, r)
		_, _ = io.Copy(w, bytes.NewReader(bytes.Repeat([]byte(" "), upstream.MaxReply-len(`{"ok":true}`))))
	}})
	kit.Equal(t, s.OK("list", "").Text, `{"ok":true}`)
}

func TestAClientThatLeavesEndsItsCall(t *testing.T) {
	t.Parallel()
	ctx, leave := context.WithCancel(t.Context())
	s := kit.Start(t, kit.Setup{Spec: things, API: inTurn(func(w http.ResponseWriter, r *http.Request) {
		leave()
		stall(w, r)
	}, fine)})
	kit.Contains(t, post(ctx, s.Client, kit.CallMessage("list", "")), "canceled")
	awaitLog(t, s.Log, "the call was cancelled")
	kit.Equal(t, len(s.Requests()), 1)
	s.OK("list", "")
}
