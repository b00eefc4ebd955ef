package page

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"specgate/test/kit"
)

// cookiesOf returns the header that a browser sends to the page.
func cookiesOf(s kit.Screen) string {
	var pairs []string
	for _, cookie := range s.Browser.HTTP.Jar.Cookies(&url.URL{Scheme: "http", Host: s.URL.Host, Path: "/page"}) {
		pairs = append(pairs, cookie.String())
	}
	return strings.Join(pairs, "; ")
}

func TestSigningOutEndsEveryCopyOfTheCookieAndNoOtherSignIn(t *testing.T) {
	t.Parallel()
	setup := kit.Setup{
		Spec: strings.Replace(notes, `"/mail"`, `"/me":{"get":{"operationId":"me"}},"/mail"`, 1),
		Env: kit.Env{
			"STORE": t.TempDir(), "IDENTITY": "client:X-Token", "CALLERS": `[{"name":"anyone","header":"X-Token"}]`,
		},
	}
	s, other := kit.Start(t, setup), kit.Start(t, setup)
	long := strings.Repeat("t", 9000)
	for _, person := range []kit.Client{
		s.Client, s.With("X-Token", long), s.As("").With("X-Token", "mine"), s.As("").With("X-Token", long),
	} {
		home, elsewhere := person.Visit(s.URL+"/page"), person.Visit(s.URL+"/page")
		copied := cookiesOf(home)
		kit.Equal(t, len(copied) < 1000, true)
		status := func() int {
			return unfollowing(t).Send(http.MethodGet, other.URL+"/page", nil, "Cookie", copied).Status
		}
		kit.Equal(t, status(), http.StatusOK)
		kit.Lacks(t, home.Press("Sign out").Text, "this browser only")
		kit.Equal(t, status(), http.StatusSeeOther)
		kit.Contains(t, elsewhere.Reload().Text, signedIn)
	}
}

func TestATokenThatTheAPIRefusesHasOnlyItsCookie(t *testing.T) {
	t.Parallel()
	s := kit.Start(t, kit.Setup{
		Spec: notes, API: kit.Answer(http.StatusUnauthorized, "application/json", "{}"),
		Env: kit.Env{"IDENTITY": "client:X-Token", "CALLERS": `[{"name":"anyone","header":"X-Token"}]`},
	})
	visit := func(length int) kit.Screen {
		return s.As("").With("X-Token", strings.Repeat("t", length)).Visit(s.URL + "/page")
	}
	size := len(cookiesOf(visit(5000)))
	kit.Equal(t, 5000 < size && size < 8000, true)
	kit.Contains(t, visit(6000).Text, "too long")
}
