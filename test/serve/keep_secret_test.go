package serve

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"specgate/internal/core/api"
	"specgate/internal/reply/redact"
	"specgate/test/kit"
)

const (
	relayFields = `{"requestBody":{"content":{"application/json":{"schema":{"type":"object","properties":{
		"name":{"type":"string"},"host":{"type":"string"},"pin":{"type":"integer"},"proxy":{"type":"object"},
		"password":{"type":"string","maxLength":10}}}}}},`
	storedRelay = `{"name":"mail","host":"a.test","pin":4821,"password":"s3cret9"}`
)

// startRelays serves one record, and answers a write with its body in a message.
func startRelays(t *testing.T, stored string, env kit.Env, patch string) (s *kit.Server) {
	s = kit.Start(t, kit.Setup{
		Spec: kit.Spec(`{"/relays/1":{"get":{"operationId":"read"},"put":` + relayFields + `"operationId":"replace"}` +
			patch + `}}`),
		Env: env,
		API: func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet {
				kit.JSON(stored)(w, r)
				return
			}
			words := strings.NewReplacer(`"`, " ", ":", " ").Replace(string(s.Last().Body))
			kit.JSON(`{"message":`+kit.Quote(words)+`}`)(w, r)
		},
	})
	return s
}

// editRelay reads the record, and returns it with one change.
func editRelay(s *kit.Server, from, to string) string {
	return strings.Replace(s.OK("read", "").Data(), from, to, 1)
}

func bodiesSent(s *kit.Server) (bodies string) {
	for _, request := range s.Requests() {
		bodies += string(request.Body)
	}
	return bodies
}

func TestAnEditKeepsTheSecretsBesideItAndShowsNone(t *testing.T) {
	s := startRelays(t, storedRelay, kit.Env{"AUDIT": "all", "SCRIPTS": "write"}, "")
	shown := s.OK("replace", editRelay(s, "mail", "post")).Text
	kit.Equal(t, string(s.Last().Body), strings.Replace(storedRelay, "mail", "post", 1))

	code := `const r = await call("read"); r.name = "bulk"; return await call("replace", r)`
	shown += s.OK("run_write_script", `{"writes":{"replace":1},"code":`+kit.Quote(code)+`}`).Text
	kit.Equal(t, string(s.Last().Body), strings.Replace(storedRelay, "mail", "bulk", 1))
	kit.Lacks(t, shown+s.Log.String(), "s3cret9", " 4821", ":4821")
}

func TestAHashIsNotSentAsThePasswordThatItStandsFor(t *testing.T) {
	for _, hash := range []string{"$2b$10$" + strings.Repeat("aB3", 17), "pbkdf2_sha256$600000$salt$" + strings.Repeat("aB3", 9)} {
		s := startRelays(t, `{"name":"mail","password":"`+hash+`"}`, nil, "")
		s.Refused("replace", editRelay(s, "mail", "post"), "only a hash")
		kit.Equal(t, bodiesSent(s), "")

		stored := `{"name":"mail","proxy":{"password":"` + hash + `"}}`
		s = startRelays(t, stored, nil, "")
		s.OK("replace", editRelay(s, "mail", "post"))
		kit.Contains(t, bodiesSent(s), hash)
	}
}

func TestADryRunShowsTheMarker(t *testing.T) {
	s := startRelays(t, storedRelay, nil, "")
	operator, err := s.Gateway.Operator(t.Context())
	kit.Equal(t, err, nil)
	replace := slices.IndexFunc(operator.Operations, func(op *api.Operation) bool { return op.Name == "replace" })
	edited := editRelay(s, "mail", "post")
	request, err := operator.DryRun(t.Context(), operator.Operations[replace], parse(t, edited), "KEY")
	kit.Equal(t, err, nil)
	body, _ := io.ReadAll(request.Body)
	kit.Equal(t, string(body), edited)
}

func TestASecretGoesToANewHostOnlyIfThePersonAgrees(t *testing.T) {
	s := startRelays(t, storedRelay, kit.Env{"SCRIPTS": "write"}, "")
	moved := editRelay(s, "a.test", "b.test")
	kit.Contains(t, s.Call("replace", moved).Text, "confirmation", "It changes host")
	script := s.Call("run_write_script",
		`{"writes":{"replace":1},"code":`+kit.Quote(`await call("replace", `+moved+`)`)+`}`)
	kit.Contains(t, script.Text, "approval", "It changes host")
	p := meet(t, overHTTP(s.Client), "2026-07-28", false)
	p.action = "decline"
	p.call("replace", strings.Replace(moved, "b.test", "c.test", 1))
	kit.Equal(t, bodiesSent(s), "")

	p.action = "accept"
	p.call("replace", strings.Replace(moved, "b.test", "d.test", 1))
	question, _ := p.question.Load().(string)
	kit.Contains(t, question, "d.test", "new address")
	kit.Lacks(t, question, "s3cret9")
	kit.Equal(t, bodiesSent(s), strings.Replace(storedRelay, "a.test", "d.test", 1))
}

func TestNoMarkerOrMaskReachesTheAPI(t *testing.T) {
	for stored, reason := range map[string]string{
		`{"name":"mail","password":"****1234"}`: "only a mask", `{"name":"mail","password":"********"}`: "holds a mask",
	} {
		s := startRelays(t, stored, nil, "")
		s.Refused("replace", editRelay(s, "mail", "post"), "password", reason)
		kit.Equal(t, bodiesSent(s), "")
	}
	s := startRelays(t, storedRelay, nil, "")
	s.Refused("replace", `{"name":"`+redact.Marker+`"}`, "name holds", "no secret in that place")
	kit.Equal(t, bodiesSent(s), "")

	unread := startRelays(t, storedRelay, kit.Env{"WHITELIST": "replace"}, "")
	unread.Refused("replace", `{"password":"`+redact.Marker+`"}`, "no tool reads this record")
	kit.Equal(t, len(unread.Requests()), 0)
}

func TestOnlyAPatchThatTakesTheChangeIsRecommended(t *testing.T) {
	const renames = `{"requestBody":{"content":{"application/json":{"schema":{"properties":{"path":{"type":"string"}}}}}},`
	for fields, isRecommended := range map[string]bool{relayFields: true, renames: false} {
		s := startRelays(t, `{"name":"mail","password":"****1234"}`, nil, `,"patch":`+fields+`"operationId":"amend"}`)
		refusal := s.Refused("replace", editRelay(s, "mail", "post"), redact.Marker)
		kit.Equal(t, strings.Contains(refusal.Text, "amend"), isRecommended)
	}
}

func TestADroppedSecretIsNotErasedByWritingBack(t *testing.T) {
	const stored = `{"name":"mail","proxy":{"user":"ada","password":"s3cret9"}}`
	s := startRelays(t, stored, kit.Env{"REMOVED": "drop"}, "")
	edited := editRelay(s, "ada", "bo")
	kit.Equal(t, edited, `{"name":"mail","proxy":{"user":"bo"}}`)
	s.Refused("replace", edited, "proxy.password", redact.Marker)
	kit.Equal(t, bodiesSent(s), "")
	s.OK("replace", strings.Replace(edited, `"bo"`, `"bo","password":"`+redact.Marker+`"`, 1))
	kit.Equal(t, bodiesSent(s), strings.Replace(stored, "ada", "bo", 1))

	// Where the write's record cannot be read, the marker is all that stops it.
	listed := kit.Start(t, kit.Setup{
		Spec: kit.Spec(`{"/relays":{"get":{"operationId":"list"}},"/relays/1":{"put":` + relayFields +
			`"operationId":"replace"}}}`),
		Env: kit.Env{"REMOVED": "drop"}, API: kit.JSON("[" + stored + "]"),
	})
	kit.Contains(t, listed.OK("list", "").Data(), redact.Marker)
}

func TestAnEverWorksPluginKeepsItsPassword(t *testing.T) {
	const metadata = `"metadata":{"proxy":{"host":"a.test","user":"ada","password":"Heron-55"}}`
	s := startEverWorks(t, kit.Spec(`{"/api/plugins/{pluginId}":{"get":{}},"/api/plugins/{pluginId}/settings":{"patch":
		{"requestBody":{"content":{"application/json":{"schema":{"properties":{"metadata":{"type":"object"}}}}}}}}}`),
		kit.JSON(`{"id":"p",`+metadata+`}`), nil)
	seen := `{"pluginId":"p","metadata":` + parse(t, s.OK("get_plugin",
		`{"pluginId":"p"}`).Data()).Get("metadata").String() + `}`
	kit.Contains(t, s.Call("update_plugin_settings", strings.Replace(seen, "a.test", "b.test", 1)).Text, "new address")
	s.OK("update_plugin_settings", strings.Replace(seen, `"ada"`, `"bo"`, 1))
	kit.Equal(t, bodiesSent(s), "{"+strings.Replace(metadata, `"ada"`, `"bo"`, 1)+"}")
}
