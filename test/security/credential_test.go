package security

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"specgate/internal/gateway"
	"specgate/test/kit"
)

const clientSecret = "client-secret-51c0e7aa"

// tokens issues granted-token-1, granted-token-2 and so on.
func tokens(seconds int) http.HandlerFunc {
	var issued atomic.Int64
	return func(w http.ResponseWriter, r *http.Request) {
		kit.JSON(fmt.Sprintf(`{"access_token":"granted-token-%d","token_type":"bearer","expires_in":%d}`, issued.Add(1), seconds))(w, r)
	}
}

func withOAuth(tokenURL string) kit.Env {
	return kit.Env{"API_KEY": "", "TOKEN_URL": tokenURL, "CLIENT_ID": "gate", "CLIENT_SECRET": clientSecret, "SCOPES": "read, write"}
}

func TestOneTokenServesManyCalls(t *testing.T) {
	t.Parallel()
	issue := tokens(3600)
	endpoint := listen(t, only("Authorization", basic("gate:"+clientSecret), func(w http.ResponseWriter, r *http.Request) {
		kit.Equal(t, r.FormValue("grant_type")+", "+r.FormValue("scope"), "client_credentials, read write")
		time.Sleep(50 * time.Millisecond) // so that calls pile up
		issue(w, r)
	}))
	var valid atomic.Value
	s := kit.Start(t, kit.Setup{Spec: things, Env: withOAuth(endpoint.URL), API: func(w http.ResponseWriter, r *http.Request) {
		only("Authorization", valid.Load().(string), echo)(w, r)
	}})
	for round := int64(1); round <= 2; round++ { // the second begins with a revoked token
		valid.Store(fmt.Sprint("Bearer granted-token-", round))
		together(30, func(int) {
			answer := post(t.Context(), s.Client, kit.CallMessage("create", `{"name":"a"}`))
			kit.Contains(t, answer, "removed")
			kit.Lacks(t, answer, "granted-token", `"isError":true`)
		})
		kit.Equal(t, endpoint.requests.Load(), round)
	}
}

func TestARefusedTokenIsReplacedOnce(t *testing.T) {
	t.Parallel()
	for want, endpoint := range map[int]http.HandlerFunc{2: tokens(3600), 1: kit.JSON(`{"access_token":"the-same-token"}`)} {
		s := kit.Start(t, kit.Setup{Spec: things, Env: withOAuth(listen(t, endpoint).URL), API: status(http.StatusUnauthorized)})
		s.Refused("list", "", "unauthorized")
		kit.Equal(t, len(s.Requests()), want)
	}
}

func TestAThrottledRenewalIsReported(t *testing.T) {
	t.Parallel()
	endpoint := listen(t, inTurn(tokens(3600), status(http.StatusTooManyRequests, "Retry-After", "7")))
	kit.Start(t, kit.Setup{Spec: things, Env: withOAuth(endpoint.URL), API: status(http.StatusUnauthorized)}).
		Refused("list", "", "401 Unauthorized", "token endpoint", "Retry after 7 s")
}

func TestAProtectedSpecLoadsOnceItsKeyIsPutRight(t *testing.T) {
	t.Parallel()
	s, ssm := startWithParameter(t, "API_KEY", "wrong", kit.Env{"SPEC": "$API/spec"}, only("Authorization", "Bearer right", kit.JSON(things)))
	kit.Equal(t, s.Names(), "")
	ssm.set("right")
	kit.Eventually(t, "the tools", func() bool { return s.Names() != "" })
}

func TestAnExpiredTokenIsNotSent(t *testing.T) {
	t.Parallel()
	s := kit.Start(t, kit.Setup{Spec: things, Env: withOAuth(listen(t, tokens(1)).URL)})
	s.OK("list", "")
	time.Sleep(time.Second)
	s.OK("list", "")
	kit.Equal(t, s.Last().Header.Get("Authorization"), "Bearer granted-token-2")
}

func TestTokenEndpointFaults(t *testing.T) {
	t.Parallel()
	elsewhere := listen(t, tokens(60))
	for name, c := range map[string]struct {
		fault http.HandlerFunc
		want  string
	}{
		"throttles": {status(http.StatusTooManyRequests, "Retry-After", "1"), "429 Too Many Requests. Retry after 1 s"},
		"is down":   {status(http.StatusServiceUnavailable), "503"},
		"refuses":   {kit.Answer(http.StatusUnauthorized, "application/json", `{"error":"invalid_client","error_description":"`+clientSecret+`"}`), "invalid_client"},
		"resets":    {reset, "no token"},
		"is a page": {kit.Answer(http.StatusOK, "text/html", "<p>"+clientSecret), "no token"},
		"redirects": {status(http.StatusTemporaryRedirect, "Location", elsewhere.URL), "307"},
	} {
		t.Run(name, func(t *testing.T) {
			var healed atomic.Bool
			endpoint := listen(t, func(w http.ResponseWriter, r *http.Request) {
				map[bool]http.HandlerFunc{false: c.fault, true: tokens(60)}[healed.Load()](w, r)
			})
			s := kit.Start(t, kit.Setup{Spec: things, Env: withOAuth(endpoint.URL)})
			res := s.Refused("create", "", "token endpoint", c.want)
			kit.Lacks(t, res.Text+s.Log.String(), clientSecret, "unknown")
			kit.Equal(t, len(s.Requests())+int(elsewhere.requests.Load()), 0)
			healed.Store(true)
			kit.Eventually(t, "a token was granted", func() bool { return !s.Call("create", "").IsError })
		})
	}
	t.Run("stalls", func(t *testing.T) {
		release := make(chan struct{})
		defer close(release)
		env := withOAuth(listen(t, func(http.ResponseWriter, *http.Request) { <-release }).URL)
		env["TIMEOUT"] = "100ms"
		kit.Start(t, kit.Setup{Spec: things, Env: env}).Refused("list", "", "token endpoint", "timed out")
	})
}

func TestACallersOwnKeyComesBeforeTheToken(t *testing.T) {
	t.Parallel()
	endpoint := listen(t, tokens(60))
	env := withOAuth(endpoint.URL)
	env["CALLERS"] = `[{"name":"acme","key":"acme-key","apiKey":"acme-upstream"}]`
	s := kit.Start(t, kit.Setup{Spec: things, Env: env, API: status(http.StatusUnauthorized)})
	s.As("acme-key").Refused("list", "", "unauthorized")
	kit.Equal(t, s.Last().Header.Get("Authorization"), "Bearer acme-upstream")
	kit.Equal(t, endpoint.requests.Load(), 0)
}

func startWithParameter(t *testing.T, setting, value string, env kit.Env, api http.HandlerFunc) (*kit.Server, *parameters) {
	t.Helper()
	ssm := &parameters{value: value}
	env[setting], env[setting+"_PARAMETER"] = "", "/p"
	return kit.Start(t, kit.Setup{Spec: things, Env: env, API: api, Options: gateway.Options{ReadParameters: ssm.read}}), ssm
}

func TestA401FindsARotatedSecret(t *testing.T) {
	t.Parallel()
	const before, after = "secret-before-rotation", "secret-after-rotation"
	endpoint := listen(t, only("Authorization", basic("gate:"+after), kit.JSON(`{"access_token":"granted-token"}`)))
	for setting, c := range map[string]struct {
		format, header, value string
		env                   kit.Env
		requests              int
	}{
		"API_KEY":       {"%s", "Authorization", "Bearer " + after, kit.Env{}, 3},
		"HEADERS":       {"X-Api-Key: %s", "X-Api-Key", after, kit.Env{"API_KEY": ""}, 3},
		"CALLERS":       {`[{"name":"a","key":"` + kit.AccessKey + `","apiKey":"%s"}]`, "Authorization", "Bearer " + after, kit.Env{"ACCESS_KEY": ""}, 3},
		"CLIENT_SECRET": {"%s", "Authorization", "Bearer granted-token", withOAuth(endpoint.URL), 1},
	} {
		t.Run(setting, func(t *testing.T) {
			s, ssm := startWithParameter(t, setting, fmt.Sprintf(c.format, before), c.env, only(c.header, c.value, echo))
			s.Refused("create", `{"name":"a"}`, "401")
			ssm.set(fmt.Sprintf(c.format, after))
			kit.Lacks(t, s.OK("create", `{"name":"a"}`).Text+s.Log.String(), before, after)
			kit.Equal(t, string(s.Last().Body), `{"name":"a"}`)
			kit.Equal(t, len(s.Requests()), c.requests)
		})
	}
}

func TestARefusedCallerNeverFallsBackToTheSharedKey(t *testing.T) {
	t.Parallel()
	for _, rotated := range []string{`[{"name":"acme","key":"acme-key"}]`, `[{"name":"other","key":"other-key"}]`} {
		s, ssm := startWithParameter(t, "CALLERS", `[{"name":"acme","key":"acme-key","apiKey":"own"}]`, kit.Env{}, only("Authorization", "Bearer "+kit.APIKey, fine))
		ssm.set(rotated)
		s.As("acme-key").Refused("list", "", "unauthorized")
		kit.Equal(t, len(s.Requests()), 1)
	}
}

func TestAFloodOf401sCausesFewReads(t *testing.T) {
	t.Parallel()
	s, ssm := startWithParameter(t, "API_KEY", "wrong", kit.Env{}, status(http.StatusUnauthorized))
	for range 30 {
		s.Refused("list", "", "unauthorized")
	}
	kit.Equal(t, len(s.Requests()), 30)
	kit.Equal(t, ssm.reads, 3)
}

func TestFaultySecrets(t *testing.T) {
	t.Parallel()
	const good = `[{"name":"acme","key":"acme-key"}]`
	t.Run("later, the last good ones serve", func(t *testing.T) {
		s, ssm := startWithParameter(t, "CALLERS", good, kit.Env{}, inTurn(status(http.StatusUnauthorized), fine))
		ssm.set(strings.TrimSuffix(good, "]"))
		s.As("acme-key").Refused("list", "", "unauthorized")
		s.As("acme-key").OK("list", "")
		kit.Contains(t, s.Log.String(), "the secrets are faulty")
		kit.Lacks(t, s.Log.String(), "acme-key")
	})
	t.Run("a caller that a faulty list leaves out is revoked", func(t *testing.T) {
		const others = `{"name":"gone","key":"gone-key"},{"name":"rekeyed","key":"old-key"}`
		s, ssm := startWithParameter(t, "CALLERS", `[`+others+`,`+good[1:], kit.Env{}, inTurn(status(http.StatusUnauthorized), fine))
		ssm.set(`[{"name":"acme","key":"acme-key"},{"name":"rekeyed","key":"old-key-2"},]`)
		s.As("acme-key").Refused("list", "", "unauthorized")
		s.As("acme-key").OK("list", "")
		s.OK("list", "")
		for _, key := range []string{"gone-key", "old-key", "old-key-2"} {
			kit.Equal(t, statusOf(s.As(key)), http.StatusUnauthorized)
		}
	})
	t.Run("in the environment, they stop the start unquoted", func(t *testing.T) {
		for name, value := range map[string]string{"HEADERS": "no-colon-s3cret", "API_KEY": "s3cret\nmore", "CA_CERT": "s3cret", "CALLERS": `[{"key":"s3cret"`} {
			_, err := kit.TryStart(t, kit.Setup{Spec: things, Env: kit.Env{name: value}})
			kit.Contains(t, fmt.Sprint(err), "SPECGATE_"+name)
			kit.Lacks(t, fmt.Sprint(err), "s3cret")
		}
	})
}
