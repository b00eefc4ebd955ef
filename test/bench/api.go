//go:build bench

package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
)

// api answers every request with one reply, at first a list of issues, and plays SSM.
type api struct {
	url   string
	reply atomic.Pointer[reply]
}

type reply struct {
	mediaType string
	body      []byte
}

func startAPI() *api {
	a := &api{}
	a.setItems(30)
	a.url = httptest.NewServer(a).URL
	return a
}

const issue = `{"id":%d,"url":"https://api.example.com/repos/octo/hello/issues/%[1]d","state":"open","locked":false,` +
	`"title":"Something is wrong",` +
	`"user":{"login":"octo","id":7,"avatar_url":"https://example.com/u/7?v=4","type":"User"},` +
	`"labels":[{"id":1,"name":"bug","color":"f29513"}],"assignee":null,"created_at":"2026-01-02T03:04:05Z","body":%q}`

func issues(n int) *reply {
	items := make([]string, n)
	for i := range items {
		items[i] = fmt.Sprintf(issue, i, strings.Repeat("It fails when the list is long.\n", 11))
	}
	return jsonReply("[" + strings.Join(items, ",") + "]")
}

// unlikeIssues leaves redaction no long text that it has already found harmless.
func unlikeIssues(n int) *reply {
	items := make([]string, n)
	for i := range items {
		body := strings.Repeat(fmt.Sprintf("It fails when list %02d is long.\n", i), 11)
		unlike := strings.NewReplacer("wrong", fmt.Sprint("wrong ", i), "u/7", fmt.Sprint("u/", i),
			":05Z", fmt.Sprintf(":%02dZ", i))
		items[i] = unlike.Replace(fmt.Sprintf(issue, i, body))
	}
	return jsonReply("[" + strings.Join(items, ",") + "]")
}

func jsonReply(body string) *reply { return &reply{"application/json", []byte(body)} }

func (a *api) setItems(n int) { a.reply.Store(issues(n)) }

func (a *api) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("X-Amz-Target") == "" {
		reply := a.reply.Load()
		w.Header().Set("Content-Type", reply.mediaType)
		w.Header().Set("Content-Length", strconv.Itoa(len(reply.body)))
		_, _ = w.Write(reply.body)
		return
	}
	var asked struct{ Names []string }
	check(json.NewDecoder(r.Body).Decode(&asked))
	var parameters []string
	for _, name := range asked.Names {
		parameters = append(parameters, fmt.Sprintf(`{"Name":%q,"Value":%q}`, name, key))
	}
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"Parameters":[%s]}`, strings.Join(parameters, ","))
}
