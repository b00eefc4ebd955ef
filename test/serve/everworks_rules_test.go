package serve

import (
	"strings"
	"testing"

	"specgate/internal/config"
	"specgate/test/kit"
)

// everWorksWith serves the preset over a spec, with further variables of the server that it replaces.
func everWorksWith(t *testing.T, document string, variables ...string) (*kit.Server, error) {
	return kit.TryStart(t, kit.Setup{
		Spec: document, Variables: variables, Env: kit.Env{"PRESET": "ever-works", "WHITELIST": "", "MODE": "explicit"},
		API: kit.JSON(`{"scope":"north-office"}`),
	})
}

func TestEverWorksAsksBeforeARepositoryIsDeleted(t *testing.T) {
	s, err := everWorksWith(t, smallWorksSpec)
	kit.Equal(t, err, nil)
	kit.Contains(t, s.Tool("delete_work").Description, "delete_data_repository must be false", "confirmation")
	for _, flag := range []string{"force_delete", "delete_data_repository", "delete_markdown_repository", "delete_website_repository"} {
		// The ids differ, since the repeat of a call waits for its person.
		for id, yes := range map[string]string{"w1": `true`, "w2": `"true"`} {
			kit.Equal(t, s.Call("delete_work", `{"id":"`+id+`","`+flag+`":`+yes+`}`).IsError, true)
		}
	}
	kit.Equal(t, len(s.Requests()), 0)
	s.OK("delete_work", `{"id":"w1","force_delete":false}`)
}

func TestEverWorksHoldsBackItsPrivilegedTools(t *testing.T) {
	small, err := everWorksWith(t, smallWorksSpec, "MCP_PRIVILEGED_TOOLS=False")
	kit.Equal(t, err, nil)
	kit.Equal(t, small.Names(), "get_work list_plugins update_work")
	_, err = everWorksWith(t, smallWorksSpec, "MCP_PRIVILEGED_TOOLS=flase")
	kit.Equal(t, config.IsError(err), true)

	s, err := everWorksWith(t, kit.Shared(t, "ever-works/openapi-august.json"), "MCP_PRIVILEGED_TOOLS=false")
	kit.Equal(t, err, nil)
	kit.Equal(t, len(s.Tools()), 55)
	for _, tool := range []string{"create_mission", "update_mission"} {
		kit.Lacks(t, string(s.Tool(tool).InputSchema), `"schedule"`, `"autoBuildWorks"`, `"guardrailsOverride"`)
	}
	s.Refused("update_mission", `{"id":"7d0c1f6e-3b1a-4c52-9d4e-2f6a8b9c0d1e","autoBuildWorks":true}`, "autoBuildWorks may not be given")
}

func TestEverWorksSendsItsScope(t *testing.T) {
	const header = `"/api/works/{id}":{"get":{"parameters":[{"name":"X-Scope-Slug","in":"header","schema":{"type":"string"}}]}`
	document := strings.Replace(smallWorksSpec, `"/api/works/{id}":{"get":{}`, header, 1)
	s, err := everWorksWith(t, document, "EVER_WORKS_SCOPE_SLUG=north-office")
	kit.Equal(t, err, nil)
	kit.Contains(t, s.OK("get_work", `{"id":"w1"}`).Text, "north-office")
	kit.Equal(t, strings.Join(s.Last().Header.Values("x-scope-slug"), ","), "north-office")
	kit.Lacks(t, string(s.Tool("get_work").InputSchema), "Scope")
	s.Refused("get_work", `{"id":"w1","X-Scope-Slug":"south"}`, "unknown argument")
}
