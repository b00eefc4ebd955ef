package security

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"specgate/test/kit"
)

func TestASpecBehindALoginPageIsFetchedAgainWithTheKey(t *testing.T) {
	t.Parallel()
	api := func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/login":
			kit.Answer(http.StatusOK, "text/html", "<form>")(w, r)
		case r.Header.Get("Authorization") != "Bearer "+kit.APIKey:
			http.Redirect(w, r, "/login?next=session-secret", http.StatusFound)
		default:
			kit.JSON(things)(w, r)
		}
	}
	for _, base := range []string{"$API", ""} {
		kit.Start(t, kit.Setup{Spec: "$API/spec", Env: kit.Env{"BASE_URL": base}, API: api}).OK("list", "")
	}

	refused := kit.Start(t, kit.Setup{Spec: "$API/spec", Env: kit.Env{"API_KEY": "wrong"}, API: api})
	kit.Equal(t, refused.Names(), "")
	kit.Contains(t, refused.Log.String(), "redirects to a login page", "SPECGATE_API_KEY")
	kit.Lacks(t, refused.Log.String(), "session-secret")

	elsewhere := listen(t, func(w http.ResponseWriter, r *http.Request) {
		kit.Lacks(t, carried(r), kit.APIKey)
		api(w, r)
	})
	kit.Equal(t, kit.Start(t, kit.Setup{Spec: elsewhere.URL + "/spec"}).Names(), "")
}

func TestAnEmptyServerIsTheRoot(t *testing.T) {
	t.Parallel()
	const byVariable = `{"url":"{base}","variables":{"base":{"default":""}}}`
	for _, server := range []string{`{"url":""}`, `{"url":" "}`, `{}`, byVariable} {
		for _, base := range []string{"$API", ""} {
			document := kit.Spec(`{"/things":{"get":{"operationId":"list"}}}`, `"servers":[`+server+`]`)
			s := kit.Start(t, kit.Setup{Spec: "$API/docs/schema/", Env: kit.Env{"BASE_URL": base}, API: kit.JSON(document)})
			s.OK("list", "")
			kit.Equal(t, s.Last().URL.Path, "/things")
		}
	}
}

func TestAPasswordLogin(t *testing.T) {
	t.Parallel()
	const password = "p&ss \"word\"+1"
	for form, read := range map[string]func(*http.Request) (user, password string){
		"a form": func(r *http.Request) (string, string) { return r.FormValue("username"), r.FormValue("password") },
		"JSON": func(r *http.Request) (string, string) {
			var login struct{ Username, Password, Realm string }
			decoder := json.NewDecoder(r.Body)
			decoder.DisallowUnknownFields()
			if err := decoder.Decode(&login); err != nil || login.Realm != "staff" {
				return "", ""
			}
			return login.Username, login.Password
		},
	} {
		login := listen(t, func(w http.ResponseWriter, r *http.Request) {
			if user, given := read(r); user != "ada" || given != password {
				w.WriteHeader(http.StatusUnprocessableEntity)
				return
			}
			kit.Answer(http.StatusCreated, "application/json", `{"access_token":"granted"}`)(w, r)
		})
		s := kit.Start(t, kit.Setup{Spec: things, Env: kit.Env{
			"API_KEY": "", "TOKEN_URL": login.URL, "TOKEN_PARAMS": "grant_type=password\nrealm=staff",
			"CLIENT_ID": "ada", "CLIENT_SECRET": password,
		}})
		s.OK("list", "")
		kit.Equal(t, form+": "+s.Last().Header.Get("Authorization"), form+": Bearer granted")
	}
}

func TestAStreamThatOnlyTheSpecDeclaresGivesItsLinesSoFar(t *testing.T) {
	t.Parallel()
	document := kit.Spec(`{"/wait":{"get":{"operationId":"wait",
		"responses":{"200":{"content":{"application/json":{},"application/x-ndjson":{}}}}}}}`)
	for _, stated := range [][]string{nil, {"application/octet-stream"}} {
		env := kit.Env{"TIMEOUT": "1s"}
		s := kit.Start(t, kit.Setup{Spec: document, Env: env, API: func(w http.ResponseWriter, r *http.Request) {
			w.Header()["Content-Type"] = stated
			fmt.Fprint(w, `{"state":"queued","password":"hunter2-hunter2"}`+"\n"+`{"state":"runn`)
			_ = http.NewResponseController(w).Flush()
			<-r.Context().Done()
		}})
		got := s.OK("wait", "").Text
		kit.Contains(t, got, `"state":"queued"`, "stream")
		kit.Lacks(t, got, "hunter2", `"runn`)
	}
}

func TestAWindowsPathThatJSONMangledIsNamed(t *testing.T) {
	t.Parallel()
	for _, env := range []kit.Env{
		{"SPEC": "c:\temp\\a.json"}, {"SPEC": "C:\new\\a.json"}, {"SPEC": things, "WHITELIST_FILE": "lists\backup.yaml"},
		{"APIS": "d:\files.yaml"},
	} {
		_, err := kit.TryStart(t, kit.Setup{Env: env})
		kit.Contains(t, fmt.Sprint(err), "Windows path", `\\`)
	}
}
