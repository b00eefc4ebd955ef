package kit

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// RecordsSpec describes Records: projects and tickets with every kind of write, and mail that cannot be taken back.
var RecordsSpec = Spec(`{` +
	collection("project", `"name":{"type":"string"},"note":{"type":"string","nullable":true}`) + `,` +
	collection("ticket", `"title":{"type":"string"},"status":{"type":"string"},"owner":{"type":"string","nullable":true},
		"project_id":{"type":"integer","nullable":true},"labels":{"type":"array","items":{"type":"string"}},
		"settings":{"type":"object"}`) + `,
	"/mail":{"post":{"operationId":"send_mail","requestBody":{"content":{"application/json":{"schema":{"type":"object",
		"properties":{"to":{"type":"string"},"memo":{"type":"string"}}}}}}}}}`)

func collection(noun, fields string) string {
	return strings.NewReplacer("NOUN", noun, "BODY", `"requestBody":{"content":{"application/json":{"schema":
		{"type":"object","properties":{`+fields+`}}}}}`).Replace(`
	"/NOUNs":{"get":{"operationId":"list_NOUNs"},"post":{"operationId":"create_NOUN",BODY}},
	"/NOUNs/{id}":{"parameters":[{"name":"id","in":"path","required":true,"schema":{"type":"integer"}}],
		"get":{"operationId":"get_NOUN"},"delete":{"operationId":"delete_NOUN"},
		"patch":{"operationId":"update_NOUN",BODY},"put":{"operationId":"replace_NOUN",BODY}}`)
}

// Record is one of Records, as JSON values by field.
type Record map[string]json.RawMessage

// Records is an API that keeps what it is sent. It adds an id and a version, and refuses them in a write.
type Records struct {
	// Envelope, if set, is the field that holds each reply's record.
	Envelope string
	// ETags has it give one with each record, and honour If-Match.
	ETags bool

	mu     sync.Mutex
	byPath map[string]Record
	lastID int
	writes []string
}

// Add stores a record in a collection such as "/tickets", and returns its path.
func (api *Records) Add(collection, fields string) string {
	api.mu.Lock()
	defer api.mu.Unlock()
	return api.add(collection, parseRecord(fields))
}

func parseRecord(fields string) (record Record) {
	if err := json.Unmarshal([]byte(fields), &record); err != nil {
		panic(err)
	}
	return record
}

func (api *Records) add(collection string, fields Record) string {
	if api.byPath == nil {
		api.byPath = map[string]Record{}
	}
	api.lastID++
	path := fmt.Sprint(collection, "/", api.lastID)
	api.byPath[path] = Record{"id": json.RawMessage(strconv.Itoa(api.lastID)), "lock_version": json.RawMessage("0")}
	api.change(path, fields)
	return path
}

// Change sets fields of a record, if it exists, as another writer would.
func (api *Records) Change(path, fields string) {
	api.mu.Lock()
	defer api.mu.Unlock()
	if api.byPath[path] != nil {
		api.change(path, parseRecord(fields))
	}
}

func (api *Records) change(path string, fields Record) {
	record := maps.Clone(api.byPath[path])
	version, _ := strconv.Atoi(string(record["lock_version"]))
	record["lock_version"] = json.RawMessage(strconv.Itoa(version + 1))
	maps.Copy(record, fields)
	maps.DeleteFunc(record, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	api.byPath[path] = record
}

// Field returns a record's field as JSON, or "".
func (api *Records) Field(path, name string) string { return string(api.All()[path][name]) }

// All returns the records by their paths. They must not be changed.
func (api *Records) All() map[string]Record {
	api.mu.Lock()
	defer api.mu.Unlock()
	return maps.Clone(api.byPath)
}

// Writes returns each write that arrived, as its method and path.
func (api *Records) Writes() []string {
	api.mu.Lock()
	defer api.mu.Unlock()
	return slices.Clone(api.writes)
}

func (api *Records) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var sent Record
	if r.Body != nil {
		_ = json.NewDecoder(r.Body).Decode(&sent) // a read has no body
	}
	api.mu.Lock()
	defer api.mu.Unlock()
	if r.Method != http.MethodGet {
		api.writes = append(api.writes, r.Method+" "+r.URL.Path)
	}
	w.Header().Set("Content-Type", "application/json")
	status, path := api.act(r, sent)
	if strings.Count(path, "/") == 1 && r.Method == http.MethodGet {
		_ = json.NewEncoder(w).Encode(api.list(path))
		return
	}
	record := api.byPath[path]
	if api.ETags && record != nil {
		w.Header().Set("ETag", strconv.Quote(string(record["lock_version"])))
	}
	w.WriteHeader(status)
	switch {
	case record == nil || status >= http.StatusBadRequest:
	case api.Envelope != "":
		_ = json.NewEncoder(w).Encode(map[string]Record{api.Envelope: record})
	default:
		_ = json.NewEncoder(w).Encode(record)
	}
}

func (api *Records) act(r *http.Request, sent Record) (status int, path string) {
	path = r.URL.Path
	record, condition := api.byPath[path], r.Header.Get("If-Match")
	switch {
	case sent["id"] != nil || sent["lock_version"] != nil:
		return http.StatusBadRequest, path
	case path == "/mail":
		return http.StatusNoContent, path
	case r.Method == http.MethodPost:
		return http.StatusCreated, api.add(path, sent)
	case record == nil:
		return http.StatusNotFound, path
	case condition != "" && condition != strconv.Quote(string(record["lock_version"])):
		return http.StatusPreconditionFailed, path
	case r.Method == http.MethodDelete:
		delete(api.byPath, path)
		return http.StatusNoContent, path
	case r.Method == http.MethodPut:
		api.byPath[path] = Record{"id": record["id"], "lock_version": record["lock_version"]}
	}
	if r.Method != http.MethodGet {
		api.change(path, sent)
	}
	return http.StatusOK, path
}

func (api *Records) list(collection string) []Record {
	found := []Record{}
	for id := 1; id <= api.lastID; id++ {
		if record := api.byPath[fmt.Sprint(collection, "/", id)]; record != nil {
			found = append(found, record)
		}
	}
	return found
}
