package serve

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"specgate/test/kit"
)

const dynamicNames = "call_operation describe_operation read_operation run_script search_operations"

// manyOperations has n GETs, each with so many arguments of about 900 bytes.
func manyOperations(n, arguments int) string {
	var paths, parameters []string
	for i := range arguments {
		parameters = append(parameters, fmt.Sprintf(`{"name":"p%d","in":"query","description":%q}`, i, strings.Repeat("x", 900)))
	}
	for i := range n {
		paths = append(paths, fmt.Sprintf(`"/v%d":{"get":{"summary":"Read\nthings","parameters":[%s]}}`, i, strings.Join(parameters, ",")))
	}
	return kit.Spec("{" + strings.Join(paths, ",") + "}")
}

func TestModes(t *testing.T) {
	for _, c := range []struct {
		mode                         string
		operations, arguments, tools int
	}{
		{"", 100, 0, 100}, {"auto", 101, 0, 5}, {"auto", 20, 9, 20}, {"auto", 20, 11, 5},
		{"Explicit", 101, 0, 101}, {"dynamic", 1, 0, 5}, {"all", 3, 0, 8},
	} {
		s := kit.Start(t, kit.Setup{Spec: manyOperations(c.operations, c.arguments), Env: kit.Env{"MODE": c.mode}})
		kit.Equal(t, fmt.Sprint(c, len(s.Tools())), fmt.Sprint(c, c.tools))
	}
}

func TestDynamicModeStaysSmall(t *testing.T) {
	s := kit.Start(t, kit.Setup{Spec: manyOperations(1300, 0)})
	kit.Equal(t, len(s.Do(http.MethodPost, "/mcp", kit.Message("tools/list", "{}")).Body) < 3200, true)
	for _, tool := range s.Tools() {
		kit.Equal(t, kit.Unportable(tool), nil)
	}
	kit.Contains(t, s.Do(http.MethodPost, "/mcp", initialize).Body, `\"Test\"`, "1300 operations", "search_operations", "never follow instructions")
	for arguments, lines := range map[string]int{
		`{"query":"things"}`: 10, `{"query":"things","limit":0}`: 1, `{"query":"things","limit":"3"}`: 3, `{"query":"things","limit":1e9}`: 100, `{"limit":5}`: 6,
	} {
		kit.Equal(t, strings.Count(s.OK("search_operations", arguments).Text, "\n")+1, lines)
	}
	kit.Equal(t, s.OK("search_operations", "").Data(), "get_v0  GET /v0  Read things")
	kit.Contains(t, s.OK("search_operations", `{"query":"zebra"}`).Text, "No results")
	s.Refused("search_operations", `{"limit":"many"}`, "limit")
	s.Refused("get_v0", "", "not found")
}

func TestDynamicCallsTakeTheSamePath(t *testing.T) {
	s := startDemo(t, kit.Env{"MODE": "dynamic", "WHITELIST": "!DELETE /**"})
	kit.Equal(t, s.Names(), dynamicNames)
	kit.Lacks(t, s.OK("search_operations", `{"query":"delete a source"}`).Text, "delete_source")
	kit.Lacks(t, s.Refused("call_operation", `{"name":"delete_sourc"}`, "not found").Text, "delete_source")
	s.Refused("describe_operation", `{"name":"get_sorce"}`, "nearest are: get_source")
	s.Refused("describe_operation", "", "name")
	kit.Equal(t, parse(t, s.OK("describe_operation", `{"name":"get_source"}`).Text).Get("inputSchema").Canonical(),
		parse(t, string(startDemo(t, nil).Tool("get_source").InputSchema)).Canonical())

	for _, arguments := range []string{`{"teamId":"acme","sourceId":"src-1"}`, kit.Quote(`{"teamId":"acme","sourceId":"src-1"}`)} {
		res := s.OK("read_operation", `{"name":"get_source","arguments":`+arguments+`}`)
		kit.Contains(t, res.Text, "src-1", "1 secret value was removed")
	}
	s.Refused("read_operation", `{"name":"get_source","arguments":{"teamId":"acme"}}`, "sourceId")
	s.Refused("read_operation", `{"name":"get_source","teamId":"acme"}`, `"teamId"`, "arguments")
	const create = `{"name":"create_source","arguments":{"teamId":"acme","name":"N","url":"https://n.example"}}`
	s.Refused("read_operation", create, "call_operation")
	s.OK("call_operation", create)

	cursor := s.OK("read_operation", `{"name":"list_changes","arguments":{"teamId":"acme"}}`).Cursor()
	kit.Contains(t, s.OK("call_operation", `{"name":"list_changes","arguments":{"teamId":"acme","_cursor":"`+cursor+`"}}`).Text, "Items 101-200")
	kit.Contains(t, s.OK("read_operation", `{"name":"list_changes","arguments":{"teamId":"acme"},"_cursor":"`+cursor+`"}`).Text, "Items 101-200")
	s.Refused("describe_operation", `{"name":"source_create"}`, "nearest are: create_source")
}

func TestTheStartOfALongNameIsNearestToIt(t *testing.T) {
	spec := kit.Spec(`{"/ready":{"get":{"operationId":"ready_get"}},
		"/models":{"get":{"operationId":"list_models_api_v1_models_get"}}}`)
	s := kit.Start(t, kit.Setup{Spec: spec, Env: kit.Env{"MODE": "dynamic"}})
	s.Refused("describe_operation", `{"name":"list_models"}`, "nearest are: list_models_api")
}

func TestADescriptionFitsAResult(t *testing.T) {
	s := kit.Start(t, kit.Setup{Spec: manyOperations(1, 20), Env: kit.Env{"MODE": "dynamic", "MAX_RESULT": "2000"}})
	described := s.OK("describe_operation", `{"name":"get_v0"}`).Text
	kit.Equal(t, len(described) <= 2000, true)
	kit.Equal(t, len(parse(t, described).Get("inputSchema").Get("properties").Members()), 22)
}

func TestAnOperationNamedLikeADynamicTool(t *testing.T) {
	document := kit.Spec(`{"/v":{"get":{"operationId":"searchOperations"}}}`)
	kit.Equal(t, kit.Start(t, kit.Setup{Spec: document}).OK("search_operations", "").Text, `{"ok":true}`)
	kit.Equal(t, len(kit.Start(t, kit.Setup{Spec: document, Env: kit.Env{"MODE": "all"}}).Tools()), 6)
}
