package plans

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"specgate/test/kit"
)

// canned is an API whose answers a test sets as it goes. Each is a status and a body, by a method and a path.
// The answer to a PATCH or a PUT is also that to the next read.
type canned struct {
	mu      sync.Mutex
	answers map[string]cannedAnswer
	writes  []string
}

type cannedAnswer struct {
	status int
	body   string
}

func (api *canned) answer(request string, status int, body string) {
	api.mu.Lock()
	defer api.mu.Unlock()
	api.answers[request] = cannedAnswer{status, body}
}

// sent returns each write that arrived, with its body, on a line of its own.
func (api *canned) sent() string {
	api.mu.Lock()
	defer api.mu.Unlock()
	return strings.Join(api.writes, "\n")
}

func (api *canned) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	api.mu.Lock()
	defer api.mu.Unlock()
	request := r.Method + " " + r.URL.Path
	if r.Method != http.MethodGet {
		api.writes = append(api.writes, strings.TrimSpace(request+" "+string(body)))
	}
	found, isSet := api.answers[request]
	if isSet && (r.Method == http.MethodPatch || r.Method == http.MethodPut) {
		api.answers["GET "+r.URL.Path] = found
	}
	switch {
	case !isSet:
		w.WriteHeader(http.StatusNotFound)
	case json.Valid([]byte(found.body)):
		kit.Answer(found.status, "application/json", found.body)(w, r)
	default:
		kit.Answer(found.status, "text/plain", found.body)(w, r)
	}
}

// oddSpec has what kit.RecordsSpec lacks: names as keys, records below others, and bodies that are lists or text.
var oddSpec = kit.Spec(strings.NewReplacer(
	"BOX", `{"name":"box","in":"path","required":true,"schema":{"type":"string"}}`,
	"NAME", `{"name":"name","in":"path","required":true,"schema":{"type":"string"}}`,
	"ID", `{"name":"id","in":"path","required":true,"schema":{"type":"integer"}}`,
	"FIELDS", `"requestBody":{"content":{"application/json":{"schema":{"type":"object","properties":{
		"title":{"type":"string"},"new_name":{"type":"string","nullable":true},"slug":{"type":"string"},
		"event":{"type":"string","nullable":true}}}}}}`,
).Replace(`{
	"/boxes/{box}":{"parameters":[BOX],"get":{"operationId":"get_box"},"patch":{"operationId":"update_box",FIELDS}},
	"/boxes/{box}/cards":{"parameters":[BOX],"post":{"operationId":"create_card",FIELDS}},
	"/boxes/{box}/cards/{id}":{"parameters":[BOX,ID],"delete":{"operationId":"delete_card"},
		"patch":{"operationId":"update_card",FIELDS},
		"get":{"operationId":"get_card","responses":{"200":{"description":"","content":{"application/json":{"schema":{
			"type":"object","properties":{"id":{"type":"integer"},"title":{"type":"string"}}}}}}}}},
	"/boxes/{box}/guests":{"parameters":[BOX],"post":{"operationId":"add_guest",FIELDS}},
	"/boxes/{box}/guests/{id}":{"parameters":[BOX,ID],"delete":{"operationId":"remove_guest"}},
	"/labels":{"post":{"operationId":"add_label",FIELDS,
		"responses":{"200":{"description":""},"201":{"description":""}}}},
	"/labels/{id}":{"parameters":[ID],"delete":{"operationId":"delete_label"}},
	"/boxes/{box}/tags":{"parameters":[BOX],"get":{"operationId":"get_tags"},"put":{"operationId":"set_tags",
		"requestBody":{"content":{"application/json":{"schema":{"type":"array","items":{"type":"string"}}}}}}},
	"/notes/{name}":{"parameters":[NAME],"get":{"operationId":"get_note"},"delete":{"operationId":"delete_note"},
		"put":{"operationId":"put_note","requestBody":{"content":{"text/plain":{"schema":{"type":"string"}}}}}},
	"/apps/{name}":{"parameters":[NAME],"get":{"operationId":"get_app"},"patch":{"operationId":"patch_app",
		"requestBody":{"content":{"application/json-patch+json":{
			"schema":{"type":"array","items":{"type":"object"}}}}}}},
	"/pods/{name}":{"parameters":[NAME],"get":{"operationId":"get_pod"},"patch":{"operationId":"update_pod",
		"requestBody":{"content":{"application/strategic-merge-patch+json":{"schema":{"type":"object",
			"properties":{"containers":{"type":"array","items":{"type":"object"}}}}}}}}}}`))

func startOdd(t *testing.T) (desk, *canned) {
	t.Helper()
	api := &canned{answers: map[string]cannedAnswer{}}
	server := kit.Start(t, kit.Setup{Spec: oddSpec, API: api.ServeHTTP, Env: kit.Env{"SCRIPTS": "write"}})
	return desk{Server: server}, api
}
