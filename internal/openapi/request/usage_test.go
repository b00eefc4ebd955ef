package request_test

import (
	"fmt"
	"io"
	"net/url"
	"testing"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/request"
	"specgate/internal/openapi/spec"
	"specgate/test/kit"
	"specgate/test/spectest"
)

const tickets = `
openapi: 3.0.3
paths:
  /tickets/{id}:
    put:
      parameters:
        - {name: id, in: path, required: true}
        - {name: tags, in: query, explode: false, schema: {type: array}}
        - {name: filter, in: query, style: deepObject, explode: true, schema: {type: object}}
        - {name: X-Team, in: header}
      requestBody: {content: {application/json: {}}}
  /tickets/all:
    put: {}`

var base = &url.URL{Scheme: "https", Host: "desk.example", Path: "/v1"}

// callWith returns a call of the first operation. It gives each argument the place that the spec names, as tool does.
func callWith(t *testing.T, arguments string) (*request.Call, *spec.Document) {
	t.Helper()
	doc, err := spectest.Parse([]byte(tickets))
	if err != nil {
		t.Fatal(err)
	}
	detail, err := doc.Operations[0].Load()
	if err != nil {
		t.Fatal(err)
	}
	given, err := jsontree.Parse([]byte(arguments))
	if err != nil {
		t.Fatal(err)
	}
	call := &request.Call{Method: doc.Operations[0].Method, Detail: detail}
	for _, parameter := range detail.Parameters {
		if value := given.Get(parameter.Name); value != nil {
			call.Values = append(call.Values, request.Value{Parameter: parameter, Value: value})
		}
	}
	if value := given.Get("body"); value != nil {
		call.Body = &request.Body{Body: detail.Body, Value: value}
	}
	return call, doc
}

func TestBuildWritesEachValueInItsPlaceAndStyle(t *testing.T) {
	call, _ := callWith(t, `{"id":"a b","tags":["x","y"],"filter":{"state":"open"},"X-Team":"ops","body":{"cost":1.50}}`)
	req, err := call.Build(t.Context(), base)
	if err != nil {
		t.Fatal(err)
	}
	body, _ := io.ReadAll(req.Body)
	kit.Equal(t, req.URL.String(), "https://desk.example/v1/tickets/a%20b?tags=x,y&filter%5Bstate%5D=open")
	kit.Equal(t, req.Header.Get("X-Team"), "ops")
	kit.Equal(t, req.Header.Get("Content-Type")+" "+string(body), `application/json {"cost":1.50}`)
}

func TestBuildRefusesAValueThatWouldChangeWhatIsAsked(t *testing.T) {
	for arguments, culprit := range map[string]string{
		`{"id":".."}`:                        "id",
		`{"id":"7","X-Team":"a\r\nHost: b"}`: "X-Team",
	} {
		call, _ := callWith(t, arguments)
		_, err := call.Build(t.Context(), base)
		kit.Contains(t, fmt.Sprint(err), culprit)
	}
}

func TestTheRouterTellsWhereAPathWouldLead(t *testing.T) {
	for id, want := range map[string]string{"7": "[]", "ALL": "[PUT /tickets/all]"} {
		call, doc := callWith(t, `{"id":"`+id+`"}`)
		path, err := call.Path()
		if err != nil {
			t.Fatal(err)
		}
		kit.Equal(t, fmt.Sprint(request.NewRouter(doc).Rivals(doc.Operations[0], path)), want)
	}
}
