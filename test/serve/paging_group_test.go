package serve

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"specgate/test/kit"
)

// groupedSpec has a list whose paging is in one parameter of JSON, and a batch edit that takes the same.
var groupedSpec = kit.Spec(strings.ReplaceAll(`{"/rows":{"get":{"operationId":"list",QUERY},
	"patch":{"operationId":"edit",QUERY}}}`, "QUERY", `"parameters":[{"name":"q","in":"query","content":{
		"application/json":{"schema":{"type":"object","properties":{"page":{"type":"integer"},
			"page_size":{"type":"integer"},"leaf":{"type":"integer"}}}}}}]`))

// inTens serves 23 rows, and counts pages from 0.
func inTens(counts string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var q struct{ Page, Leaf int }
		_ = json.Unmarshal([]byte(r.URL.Query().Get("q")), &q)
		from := min(10*(q.Page+q.Leaf), 23)
		kit.JSON(fmt.Sprintf(`{%s,"result":%s}`, counts, items(from, min(from+10, 23))))(w, r)
	}
}

func withPaging(t *testing.T, stated string) kit.Env {
	entry := kit.WriteFile(t, "w.yaml", `- {method: GET, path: /rows, paging: `+stated+`}`)
	return kit.Env{"SCRIPTS": "read", "WHITELIST": "", "WHITELIST_FILE": entry}
}

func countingAll(arguments string) string {
	return `{"code":` + kit.Quote(`return (await all("list", `+arguments+`)).length`) + `}`
}

func TestPagingIsFoundInAGroupOfAnyName(t *testing.T) {
	for _, stated := range []string{"true", "{parameter: q.page}"} {
		for _, counts := range []string{`"count":23`, `"total_count":99,"filter_count":23`} {
			s := kit.Start(t, kit.Setup{Spec: groupedSpec, API: inTens(counts), Env: withPaging(t, stated)})
			kit.Equal(t, s.OK("run_script", countingAll(`{}`)).Data(), "23")
			kit.Equal(t, s.OK("run_script", countingAll(`{q: {page: 0}}`)).Data(), "23")
		}
	}
}

func TestAStatedParameterOfNoKnownKindEndsNoList(t *testing.T) {
	s := kit.Start(t, kit.Setup{Spec: groupedSpec, API: inTens(`"ok":true`), Env: withPaging(t, "{parameter: q.leaf}")})
	s.Refused("run_script", countingAll(`{q: {leaf: 0}}`), "which q.leaf comes next")
}

func TestAnEditIsNotToldToGoOnToAnotherPage(t *testing.T) {
	s := kit.Start(t, kit.Setup{Spec: groupedSpec, API: inTens(`"ok":true`)})
	kit.Contains(t, s.OK("list", "").Text, "another page")
	kit.Lacks(t, s.OK("edit", `{"q":{"page_size":10}}`).Text, "another page")
}

func TestTheOffsetThatACallGivesIsTheOneThatMoves(t *testing.T) {
	spec := kit.Spec(`{"/rows":{"get":{"operationId":"list","parameters":[
		{"name":"offset","in":"query","schema":{"type":"integer"}},{"name":"skip","in":"query","schema":{"type":"integer"}}]}}}`)
	s := kit.Start(t, kit.Setup{Spec: spec, Env: kit.Env{"SCRIPTS": "read"}, API: func(w http.ResponseWriter, r *http.Request) {
		from, _ := strconv.Atoi(r.URL.Query().Get("skip"))
		kit.JSON(items(min(from, 23), min(from+10, 23)))(w, r)
	}})
	kit.Equal(t, s.OK("run_script", countingAll(`{skip: 2}`)).Data(), "21")
}

func TestACountByItselfIsNoList(t *testing.T) {
	spec := kit.Spec(`{"/rows/count":{"get":{"operationId":"count"}}}`)
	for _, reply := range []string{`{"count":76}`, `{"total":76}`} {
		kit.Equal(t, kit.Start(t, kit.Setup{Spec: spec, API: kit.JSON(reply)}).OK("count", "").Text, reply)
	}
}

func TestAFilterThatLooksLikePagingDoesNotMove(t *testing.T) {
	spec := kit.Spec(`{"/rows":{"get":{"operationId":"list","parameters":[
		{"name":"page","in":"query","schema":{"type":"integer","default":1}},
		{"name":"page_number","in":"query","schema":{"type":"integer"}},
		{"name":"comments","in":"query","style":"deepObject","schema":{"type":"object","properties":{
			"offset":{"type":"integer"},"limit":{"type":"integer"}}}}]}}}`)
	s := kit.Start(t, kit.Setup{Spec: spec, Env: kit.Env{"SCRIPTS": "read"}, API: func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.URL.Query().Get("page"))
		from := min(10*max(page-1, 0), 23)
		kit.JSON(`{"total":23,"filter_count":1,"data":`+items(from, min(from+10, 23))+`}`)(w, r)
	}})
	for _, filter := range []string{`{page_number: 3}`, `{comments: {offset: 0, limit: 50}}`} {
		kit.Equal(t, s.OK("run_script", countingAll(filter)).Data(), "23")
	}
}
