// Package demo is a sample API that needs no network or account: a service
// that watches other APIs' changelogs for two teams. All of its data is invented.
package demo

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"unicode/utf8"

	"specgate/internal/base/text"
)

// Spec is the API's OpenAPI document.
//
//go:embed openapi.json
var Spec []byte

// Key is the bearer key that the API demands. It protects nothing.
const Key = "demo-key-not-a-secret"

// These keep writes from growing the process without bound.
const (
	maxSources   = 100
	maxName      = 100
	maxURL       = 500
	maxBodyBytes = 16 << 10
)

// Handler returns the API with fresh data, the same on every call.
func Handler() http.Handler {
	a := &api{teams: sampleTeams()}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(Spec)
	})
	mux.Handle("GET /teams", a.serve(a.listTeams))
	mux.Handle("GET /teams/{teamId}/sources", a.serve(a.inTeam(listSources)))
	mux.Handle("POST /teams/{teamId}/sources", a.serve(a.inTeam(createSource)))
	mux.Handle("GET /teams/{teamId}/sources/{sourceId}", a.serve(a.inTeam(getSource)))
	mux.Handle("DELETE /teams/{teamId}/sources/{sourceId}", a.serve(a.inTeam(deleteSource)))
	mux.Handle("GET /changes", a.serve(a.inTeam(listChanges)))
	mux.Handle("GET /changes/{changeId}", a.serve(a.inTeam(getChange)))
	return http.MaxBytesHandler(mux, maxBodyBytes)
}

type api struct {
	mu    sync.Mutex
	teams []*team
}

type reply struct {
	status int
	body   any
}

type operation func(*http.Request) reply

func failure(status int, format string, args ...any) reply {
	return reply{status, map[string]string{"message": fmt.Sprintf(format, args...)}}
}

// serve checks the key, then runs one operation at a time.
func (a *api) serve(op operation) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+Key {
			w.Header().Set("WWW-Authenticate", "Bearer")
			failure(http.StatusUnauthorized, "the bearer key is missing or wrong").write(w)
			return
		}
		a.mu.Lock()
		defer a.mu.Unlock()
		op(r).write(w)
	}
}

func (r reply) write(w http.ResponseWriter) {
	if r.body == nil {
		w.WriteHeader(r.status)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.status)
	_ = json.NewEncoder(w).Encode(r.body)
}

// inTeam gives op the data of the team named in the path or the query, and no other's.
func (a *api) inTeam(op func(*team, *http.Request) reply) operation {
	return func(r *http.Request) reply {
		id := r.PathValue("teamId")
		if id == "" {
			id = r.URL.Query().Get("teamId")
		}
		if id == "" {
			return failure(http.StatusBadRequest, "teamId is required")
		}
		for _, t := range a.teams {
			if t.ID == id {
				return op(t, r)
			}
		}
		return failure(http.StatusNotFound, "no team has the id %q", id)
	}
}

func (a *api) listTeams(*http.Request) reply {
	return reply{http.StatusOK, a.teams}
}

func listSources(t *team, _ *http.Request) reply {
	sources := []source{}
	for _, s := range t.sources {
		s.WebhookSecret = ""
		sources = append(sources, s)
	}
	return reply{http.StatusOK, sources}
}

func getSource(t *team, r *http.Request) reply {
	id := r.PathValue("sourceId")
	for _, s := range t.sources {
		if s.ID == id {
			return reply{http.StatusOK, s}
		}
	}
	return failure(http.StatusNotFound, "this team has no source %q", id)
}

func createSource(t *team, r *http.Request) reply {
	var in struct{ Name, URL string }
	if err := json.NewDecoder(r.Body).Decode(&in); err != nil {
		return failure(http.StatusBadRequest, "the body must be a JSON object with name and url, of at most %d bytes",
			maxBodyBytes)
	}
	if in.Name == "" || utf8.RuneCountInString(in.Name) > maxName {
		return failure(http.StatusBadRequest, "name must have 1 to %d characters", maxName)
	}
	if text.WebURL(in.URL) == nil || utf8.RuneCountInString(in.URL) > maxURL {
		return failure(http.StatusBadRequest, "url must be an http or https address of at most %d characters", maxURL)
	}
	if len(t.sources) >= maxSources {
		return failure(http.StatusConflict, "a team may have %d sources: delete one first", maxSources)
	}
	return reply{http.StatusCreated, t.addSource(in.Name, in.URL)}
}

func deleteSource(t *team, r *http.Request) reply {
	if found := getSource(t, r); found.status != http.StatusOK {
		return found
	}
	id := r.PathValue("sourceId")
	t.sources = slices.DeleteFunc(t.sources, func(s source) bool { return s.ID == id })
	t.changes = slices.DeleteFunc(t.changes, func(c change) bool { return c.SourceID == id })
	return reply{status: http.StatusNoContent}
}

func listChanges(t *team, r *http.Request) reply {
	severity, sourceID := r.URL.Query().Get("severity"), r.URL.Query().Get("sourceId")
	if !slices.Contains([]string{"", "BREAKING", "HIGH", "MEDIUM", "LOW"}, severity) {
		return failure(http.StatusBadRequest, "severity must be BREAKING, HIGH, MEDIUM or LOW")
	}
	changes := []change{}
	for _, c := range t.changes {
		if (severity == "" || c.Severity == severity) && (sourceID == "" || c.SourceID == sourceID) {
			c.Advice = ""
			changes = append(changes, c)
		}
	}
	return reply{http.StatusOK, changeList{changes, len(changes)}}
}

func getChange(t *team, r *http.Request) reply {
	id := r.PathValue("changeId")
	for _, c := range t.changes {
		if c.ID == id {
			return reply{http.StatusOK, c}
		}
	}
	return failure(http.StatusNotFound, "this team has no change %q", id)
}
