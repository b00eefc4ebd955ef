package tool

import (
	"fmt"
	"strings"
	"testing"

	"specgate/internal/openapi/whitelist"
	"specgate/test/spectest"
)

// pickOfWords reads "METHOD /path|id|summary|description".
func pickOfWords(t *testing.T, words string) whitelist.Pick {
	t.Helper()
	parts := strings.Split(words+"|||", "|")
	method, path, _ := strings.Cut(parts[0], " ")
	const source = `{"openapi":"3.1.0","paths":{%q:{%q:{"operationId":%q,"summary":%q,"description":%q}}}}`
	doc, err := spectest.Parse(fmt.Appendf(nil, source, path, strings.ToLower(method), parts[1], parts[2], parts[3]))
	if err != nil {
		t.Fatal(err)
	}
	return whitelist.Pick{Operation: doc.Operations[0], Entry: &whitelist.Entry{}}
}

func TestOnlyWhatPlainlyAddsIsNotDestructive(t *testing.T) {
	for _, words := range []string{
		"POST /pets", "POST /pets|addPet", "POST /api/tickets/|tickets_create", "POST /jobs||Submit a job",
		"POST /v1/customers|PostCustomers||<p>Creates a new customer object.</p>",
		"POST /replicasets|createNamespacedReplicaSet||create a ReplicaSet", "GET /pets|deletePets",
	} {
		if IsDestructive(pickOfWords(t, words)) {
			t.Errorf("%s is destructive", words)
		}
	}
	for _, words := range []string{
		"PUT /pets/{id}|createPet", "PATCH /pets/{id}", "DELETE /pets", "POST /pets/{id}", "POST /search|search",
		"POST /flow_runs/bulk_delete", "POST /runs/{id}/terminate|terminate", "POST /works/{id}/remove-item",
		"POST /tickets/{id}/close/|tickets_close_create", "POST /tickets/{id}/escalate/|tickets_escalate_create",
		"POST /users||Creates or updates a user", "POST /files|createFile||It overwrites a file of that name.",
		"POST /pods/{name}/eviction|createPodEviction", "POST /settings", "POST /users|删除用户|删除用户",
		"POST /refunds|createRefund",
	} {
		if !IsDestructive(pickOfWords(t, words)) {
			t.Errorf("%s is not destructive", words)
		}
	}
}

func TestALookupIsKnownByItsWords(t *testing.T) {
	for words, want := range map[string]bool{
		"POST /search": true, "POST /flow_runs/filter|read_flow_runs|Read Flow Runs": true, "POST /x||List payments": true,
		"POST /#Action=DescribeInstances": true, "GET /search": false, "POST /notifications/read": false,
		"POST /oauth/token||Get a token": false, "POST /users||Find or create a user": false,
		"POST /graphql||Query the graph": false, "POST /filters": false, "POST /lists": false,
	} {
		if got := OnlyLooksUp(pickOfWords(t, words)); got != want {
			t.Errorf("%s gives %t", words, got)
		}
	}
}

func TestEveryHintIsSetAndAnEntryWins(t *testing.T) {
	pick := pickOfWords(t, "POST /search")
	hints := func() string {
		a := Annotate(pick)
		return fmt.Sprint(*a.ReadOnlyHint, *a.DestructiveHint, *a.IdempotentHint, *a.OpenWorldHint)
	}
	if got := hints(); got != "false true false true" {
		t.Errorf("got %s", got)
	}
	pick.Entry.Annotations = whitelist.Annotations{ReadOnly: new(true), OpenWorld: new(false)}
	if got := hints(); got != "true false true false" {
		t.Errorf("with the entry's, got %s", got)
	}
}

func TestACutNameStandsWholeBeforeItsDescription(t *testing.T) {
	pick := pickOfWords(t, "GET /pets||List the pets")
	pick.Name, pick.WholeName = "list_pets_1a2b3c", "list_all_of_the_pets"
	if got := DescribeListed(pick); got != "list_all_of_the_pets: List the pets" {
		t.Errorf("got %q", got)
	}
}
