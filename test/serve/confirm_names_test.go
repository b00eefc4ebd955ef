package serve

import (
	"fmt"
	"testing"

	"specgate/internal/config"
	"specgate/test/kit"
)

// numbered has an operation whose id says nothing, and which is listed as delete_orders.
var numbered = kit.Spec(`{"/orders":{"get":{"operationId":"listOrders"},"delete":{"operationId":"remove_1"}},
	"/users":{"delete":{"operationId":"deleteUsers"}}}`)

func TestANameInConfirmThatNoOperationHasStopsTheStart(t *testing.T) {
	renamed := kit.WriteFile(t, "whitelist.yaml", "- {operationId: deleteUsers, toolName: purge}")
	for nearest, env := range map[string]kit.Env{
		"delete_orders": {"CONFIRM": "remove_1"},
		"delete_users":  {"CONFIRM": "list_orders, delte_users"},
		"list_orders":   {"CONFIRM": "delete_*, lst_*"},
		"purge":         {"CONFIRM": "delete_users", "WHITELIST": "", "WHITELIST_FILE": renamed},
	} {
		_, err := kit.TryStart(t, kit.Setup{Spec: numbered, Env: env})
		kit.Equal(t, config.IsError(err), true)
		kit.Contains(t, fmt.Sprint(err), "SPECGATE_CONFIRM matches no operation", `the nearest is "`+nearest+`"`)
	}
}

func TestANameInConfirmThatALateSpecLacksLeavesNoTools(t *testing.T) {
	env := kit.Env{"CONFIRM": "remove_1"}
	s, err := kit.TryStart(t, kit.Setup{Spec: "$API/openapi.json", Env: env, API: kit.JSON(numbered)})
	if err == nil {
		kit.Equal(t, s.Names(), "")
		kit.Contains(t, s.Log.String(), "matches no operation")
	} else {
		kit.Contains(t, err.Error(), "matches no operation")
	}
}

func TestANameInConfirmMayBeIdleOrAnotherAPIs(t *testing.T) {
	idle := kit.Start(t, kit.Setup{Spec: numbered, Env: kit.Env{"CONFIRM": "delete_orders", "WHITELIST": "GET /**"}})
	kit.Equal(t, idle.Names(), "list_orders")

	other := kit.Spec(`{"/pods":{"get":{"operationId":"listPods"}}}`)
	apis := fmt.Sprintf(`[{name: shop, spec: %s, baseURL: $API, whitelist: "*"}, {name: k, spec: %s, baseURL: $API}]`,
		kit.Quote(numbered), kit.Quote(other))
	shared := kit.Start(t, kit.Setup{Env: kit.Env{"APIS": apis, "CONFIRM": "shop_delete_users"}})
	shared.OK("k_list_pods", "")
	kit.Equal(t, shared.Call("shop_delete_users", "").IsError, true)
}

func TestAPatternInConfirmStillGuardsAToolWithABetterName(t *testing.T) {
	s := kit.Start(t, kit.Setup{Spec: numbered, Env: kit.Env{"CONFIRM": "remove_*"}})
	kit.Equal(t, s.Call("delete_orders", "").IsError, true)
	kit.Equal(t, deletions(s), 0)
}

func TestAnAPIsOwnFieldsArgumentIsRenamedOnAWriteToo(t *testing.T) {
	s := kit.Start(t, kit.Setup{
		Spec: kit.Spec(`{"/posts":{"post":{"operationId":"addPost","parameters":[{"name":"_fields","in":"query"}]}}}`),
		API:  kit.JSON(`{"id":1,"title":"a"}`),
	})
	kit.Equal(t, s.OK("add_post", `{"_fields_query":"id,title","_fields":["id"]}`).Text, `{"id":1}`)
	kit.Equal(t, s.Last().URL.Query().Get("_fields"), "id,title")
}

func TestATypoInConfirmIsJudgedWithoutWaitingForAnotherAPI(t *testing.T) {
	start := func(own, shared string) (*kit.Server, error) {
		apis := fmt.Sprintf(`[{name: shop, spec: %s, baseURL: $API, whitelist: "*"%s}, {name: k, spec: $API/none}]`,
			kit.Quote(numbered), own)
		return kit.TryStart(t, kit.Setup{Env: kit.Env{"APIS": apis, "CONFIRM": shared}})
	}
	_, err := start(`, confirm: "delte_*"`, "")
	kit.Contains(t, fmt.Sprint(err), `"delte_*" in SPECGATE_CONFIRM matches no operation`)
	_, err = start("", "shop_delte_*")
	kit.Contains(t, fmt.Sprint(err), `the nearest is "shop_delete_orders"`)
	_, err = start("", "k_delete_*, drain_*")
	kit.Equal(t, err, nil)
}

func TestATypoInConfirmForALateSpecCostsOnlyItsAPI(t *testing.T) {
	apis := fmt.Sprintf(`[{name: shop, spec: %s, baseURL: $API}, {name: k, spec: $API/spec, baseURL: $API, whitelist: "*"}]`,
		kit.Quote(numbered))
	s := kit.Start(t, kit.Setup{Env: kit.Env{"APIS": apis, "CONFIRM": "k_delte_*"}, API: kit.JSON(numbered)})
	kit.Equal(t, s.Names(), "shop_list_orders")
	kit.Contains(t, s.Log.String(), "matches no operation", "k_delete_orders")
}
