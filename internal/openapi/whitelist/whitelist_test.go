package whitelist

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"specgate/internal/base/text"
	"specgate/test/spectest"
)

const document = `{"openapi":"3.0.3","paths":{
	"/works":{"get":{"operationId":"WorksController_listIDs","tags":["Works"]},
		"post":{"operationId":"works/create","tags":["Works"]}},
	"/works/{id}":{"get":{"operationId":"getWork"},"delete":{}},
	"/works/{id}/keys":{"get":{"operationId":"get-work"}},
	"/admin":{"get":{"operationId":"admin"}},
	"/admin/users/{userId}":{"get":{"operationId":"getHTTPUser"}}}}`

func selectFrom(t testing.TB, source string, rules Rules) (*Selection, error) {
	doc, err := spectest.Parse([]byte(source))
	if err != nil {
		t.Fatal(err)
	}
	return rules.Select(doc)
}

// outcome returns the names that a whitelist file gives, or its error.
func outcome(t testing.TB, file string, filters ...Filter) string {
	rules := Rules{Filters: filters}
	var err error
	if file != "" {
		rules.Entries, err = ParseFile([]byte(file))
		if err != nil {
			return err.Error()
		}
	}
	selection, err := selectFrom(t, document, rules)
	if err != nil {
		return err.Error()
	}
	var names []string
	for _, pick := range selection.Picks {
		names = append(names, pick.Name)
	}
	return strings.Join(append(names, selection.Dead...), " ")
}

func TestSelection(t *testing.T) {
	const gets = "works_controller_list_ids get_work get_work_HASH"
	for file, want := range map[string]string{
		"":                                    gets + " admin get_http_user",
		`["!GET /admin/**"]`:                  gets,
		"- !GET /admin/**":                    gets,
		"- ! GET /admin/**  # closed\r\n":     gets,
		"[!GET /admin/**]":                    gets,
		"\ufeff- '! get  /ADMIN/**/ '":        gets,
		"- *\n- !* /works/**\n- !getHttpUser": "admin",
		"- * /works/{x}":                      "get_work delete_works_by_id",
		"- GET /works/:id/":                   "get_work",
		"- GET /*":                            "works_controller_list_ids admin",
		"---\n- GET /**\n---\r\n- '!GET /admin/**'":                         gets,
		"- \"\u200b!GET\u00a0/admin/**\"":                                   gets,
		"- {operationId: admin, arguments: {a: {contains: {}, x-note: b}}}": "admin",
		"  - *\n  - !* /works/**\n  - !getHttpUser":                         "admin",
		"- GET /**/keys": "get_work",
		"- '!POST /works'\n- works/create\n- admin":                                "admin",
		"- {Method: post, path: works, tool_name: Add}\n- POST /works":             "Add",
		"- {operationId: admin, toolName: a}\n- {operationId: admin, toolName: b}": "a b",
		"- getWork\n- {operationId: admin, toolName: get_work}":                    "get_work_HASH2 get_work",
		"- admin\n- GET /wroks":                                                    `admin the whitelist's entry "GET /wroks" matches no operation; the nearest is "GET /works"`,
	} {
		want = strings.NewReplacer("_HASH2", digest("GET /works/{id}"), "_HASH", digest("GET /works/{id}/keys")).Replace(want)
		if got := outcome(t, file); got != want {
			t.Errorf("%q gives\n%s, want\n%s", file, got, want)
		}
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	for file, want := range map[string]string{
		"- '!GET /admn/**'": `exclusion "!GET /admn/**" matches no operation; the nearest is "GET /admin"`,
		"- '!* /**'":        "SPECGATE_WHITELIST",
		"- getWrok":         `the nearest is "getWork"`,
		`[{"operationId":"admin","empty":"a","empty":"b"}]`: "already defined",
		"[admin, ! getWork]":                `in quotes, as "!getWork"`,
		"- admin\n- operationId: ! getWork": "line 2: YAML drops",
		"- {operationId: admin, toolName: a}\n- {operationId: nope, toolName: A}": `"A" names both admin and nope`,
		"- {operationId: admin, arguments: {a: {type: strin}}}":                   "type must be",
		"- {operationId: admin, arguments: {a: {items: {maxLength: abc}}}}":       "items: maxLength must be a number",
		"- {operationId: admin, arguments: {a: {pattern: '('}}}":                  "pattern must be",
		"- {operationId: admin, checks: lax}":                                     "strict or loose",
		"- {operationId: admin, confirm: }":                                       "confirm: it must be true or false",
		"- {operationId: admin, contentType: json}":                               "one media type",
		"- {operationId: admin, redact: {a: b}}":                                  "list of field names",
		"- {operationId: admin, paging: {nxt: a}}":                                "did you mean next?",
		"- admin\n- {operationId: nope, confirm: true}":                           "entry with confirm",
		"```yaml\n- admin\n```":                                                   "line 1 is a Markdown fence",
		"- operationId:\u00a0admin\n  toolName: a":                                "line 1 has a no-break space",
		"// mine\n- operationId: admin":                                           "line 1: a comment begins with #",
		"- /works":                                                                "lacks a method",
		"[]":                                                                      "at least one",
		"# nothing":                                                               "at least one",
		"method: GET":                                                             "must be a list",
		"- [":                                                                     "cannot be read",
		"- {path: /works}":                                                        "needs a method",
		"- {operationId: admin, toolNmae: a}":                                     "did you mean toolName?",
		"- {operationId: admin, toolName: a b}":                                   "letters, digits",
		"- {operationId: admin, annotations: {readOnlyHint: maybe}}":              "true or false",
		"- {operationId: admin, arguments: {a: acme}}":                            "{value: acme}",
		"- {operationId: admin, arguments: {a: {vaule: 1}}}":                      "did you mean value?",
		"- {operationId: admin, arguments: {a: {value: }}}":                       "pinned to nothing",
		"- admin\n- {operationId: nope, arguments: {a: {value: 1}}}":              "pinned entry",
		"- {method: GET, path: /works/**, toolName: a}":                           `"a" names both`,
		"- {operationId: admin, empty: a}\n- {operationId: admin, toolName: b}":   "both describe",
	} {
		if got := outcome(t, file); !strings.Contains(got, want) {
			t.Errorf("%q gives %q, want %q in it", file, got, want)
		}
	}
}

func TestFiltersOnlyNarrow(t *testing.T) {
	for _, c := range []struct {
		filter Filter
		want   string
	}{
		{Filter{"T", []string{"GET_WORK", "works_create"}, ByTool}, `get_work "works_create" in T matches no whitelisted operation`},
		{Filter{"T", []string{"works"}, ByTag}, "works_controller_list_ids"},
		{Filter{"T", []string{"/Users/"}, ByResource}, "get_http_user"},
		{Filter{"T", []string{"post"}, ByMethod}, "T=post leaves no operation to expose"},
	} {
		if got := outcome(t, "", c.filter); got != c.want && !strings.HasPrefix(got, c.want+";") {
			t.Errorf("%v gives %q, want %q", c.filter.Values, got, c.want)
		}
	}
}

func TestOneFilterDoesNotKillAnothersValues(t *testing.T) {
	resource, method := Filter{"R", []string{"admin"}, ByResource}, Filter{"M", []string{"GET", "POST"}, ByMethod}
	if got := outcome(t, "- '*'", resource, method); got != "admin get_http_user" {
		t.Errorf("got %q", got)
	}
}

func TestADescriptionIsNoPattern(t *testing.T) {
	entries, err := ParseFile([]byte("- operationId: admin\n  description: |\n    - !important\n"))
	if err != nil || entries[0].Description != "- !important" {
		t.Errorf("got %+v, %v", entries, err)
	}
}

func TestLongNamesStayApartAndTelling(t *testing.T) {
	var paths []string
	for i := range 300 {
		id := fmt.Sprintf("users.mailFolders.childFolders%d.messages.attachments.ListExtensions", i%7)
		paths = append(paths, fmt.Sprintf(`"/p%d":{"get":{"operationId":%q}}`, i, id))
	}
	selection, err := selectFrom(t, `{"openapi":"3.1.0","paths":{`+strings.Join(paths, ",")+`}}`, Rules{})
	if err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	for _, pick := range selection.Picks {
		isTelling := strings.HasPrefix(pick.Name, "users_") && strings.Contains(pick.Name, "_list_extensions_")
		if seen[pick.Name] || !isToolName(pick.Name) || !isTelling {
			t.Errorf("the name %q", pick.Name)
		}
		seen[pick.Name] = true
	}
	// Programs are written against these names.
	if got, want := selection.Picks[0].Name, "users_mail_attachments_list_extensions_0381e4"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzFile holds that whatever else a file says, an exclusion wins and names are good.
func FuzzFile(f *testing.F) {
	for _, seed := range []string{
		"- *", "- GET /**/**/x", "- &a [*a]", "- !", "- '* /{'",
		`[{"operationId":"admin","toolName":"a","arguments":{"a":{"value":1}}}]`,
	} {
		f.Add(seed)
	}
	exclusion, _ := ParsePatterns([]string{"!* /admin/**"})
	f.Fuzz(func(t *testing.T, file string) {
		entries, err := ParseFile([]byte(file))
		if err != nil {
			return
		}
		selection, err := selectFrom(t, document, Rules{Entries: append(entries, exclusion...)})
		if err != nil {
			return
		}
		seen := map[string]bool{}
		for _, pick := range selection.Picks {
			if strings.HasPrefix(pick.Operation.Path, "/admin") || seen[pick.Name] || !isToolName(pick.Name) {
				t.Errorf("%s is exposed as %q", pick.Operation, pick.Name)
			}
			seen[pick.Name] = true
		}
	})
}

func TestJSONIsReadAsItIsSaved(t *testing.T) {
	const tabbed = "[\r\n\t\"GET \\/works\",\r\n\t{\r\n\t\t\"operationId\":\t\"admin\",\r\n" +
		"\t\t\"description\": \"\\ud83d\\ude00 # a\"\r\n\t}\r\n]\r\n"
	if entries := parseFile(t, tabbed); entries[0].String() != "GET /works" || entries[1].Description != "😀 # a" {
		t.Errorf("got %s and %q", entries[0], entries[1].Description)
	}
	for _, saved := range []string{"- caf\xe9", "-\x00 \x00*\x00"} {
		if _, err := ParseFile([]byte(saved)); !errors.Is(err, text.ErrEncoding) {
			t.Errorf("%q gives %v", saved, err)
		}
	}
}
