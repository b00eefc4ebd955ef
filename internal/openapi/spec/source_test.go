package spec_test

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"specgate/internal/openapi/spec"
	"specgate/internal/openapi/tool"
	"specgate/internal/openapi/whitelist"
	"specgate/test/kit"
	"specgate/test/spectest"
)

// schemas returns each operation's input schema, or why it has none, a line each.
func schemas(doc *spec.Document) string {
	var lines []string
	for _, op := range doc.Operations {
		if op.Omitted {
			continue
		}
		made, err := tool.New(whitelist.Pick{Operation: op, Entry: &whitelist.Entry{}}, tool.Policy{})
		if err != nil {
			lines = append(lines, fmt.Sprint(op, " ", err))
		} else {
			own := made.Schema().Get("properties").Without(tool.CursorArgument, tool.FieldsArgument)
			lines = append(lines, fmt.Sprint(op, " ", own, made.Repairs()))
		}
	}
	return strings.Join(append(lines, doc.Warnings...), "\n")
}

func prune(t testing.TB, doc *spec.Document) *spec.Document {
	t.Helper()
	var exposed []*spec.Operation
	for _, op := range doc.Operations {
		if _, err := op.Load(); err == nil && !op.Omitted {
			exposed = append(exposed, op)
		}
	}
	return pruneTo(t, doc, exposed, nil)
}

func parse(t testing.TB, document string) *spec.Document {
	t.Helper()
	doc, err := spectest.Parse([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

// fromFolder writes files to a folder, and opens api/main.yaml.
func fromFolder(t *testing.T, files map[string]string) (*spec.Document, string) {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		content = strings.ReplaceAll(content, "$FOLDER", filepath.ToSlash(folder))
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	doc, err := spec.Source{Location: filepath.Join(folder, "api", "main.yaml")}.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return doc, folder
}

const origin = "https://specs.test"

// fromOrigin opens api/main.yaml through a Fetch that has no network. It
// returns the URLs asked for too. A file whose content is a URL redirects.
func fromOrigin(t *testing.T, files map[string]string) (*spec.Document, *[]string) {
	t.Helper()
	var asked []string
	var mu sync.Mutex
	fetch := func(_ context.Context, location *url.URL) (io.ReadCloser, *url.URL, error) {
		mu.Lock()
		defer mu.Unlock()
		asked = append(asked, location.String())
		content, ok := files[location.Path[1:]]
		if strings.HasPrefix(content, "https://") {
			location, _ = url.Parse(content)
			content = files[location.Path[1:]]
		}
		if !ok {
			return nil, nil, os.ErrNotExist
		}
		return io.NopCloser(strings.NewReader(content)), location, nil
	}
	doc, err := spec.Source{Location: origin + "/api/main.yaml", Fetch: fetch}.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return doc, &asked
}

var severalFiles = map[string]string{
	"api/main.yaml": `
openapi: 3.0.3
paths: {$ref: paths/all.yaml}
components:
  schemas: {$ref: schemas/all.yaml}
  parameters: {Dry: {name: dry, in: query, schema: {type: boolean}}}`,
	"api/paths/all.yaml": `
/pets: {$ref: pets.yaml}
/toys: {put: {$ref: "../toy shop.json#/put"}}`,
	"api/paths/pets.yaml": `
post:
  parameters: [{$ref: "../main.yaml#/components/parameters/Dry"}]
  requestBody: {content: {application/json: {schema: {$ref: "../main.yaml#/components/schemas/Pet"}}}}`,
	"api/toy shop.json": `{"put": {"parameters": [{"$ref": "#/n"}]},
  "n": {"name": "n", "in": "query", "schema": {"$ref": "schemas/pet.yaml#/properties/age"}}}`,
	"api/schemas/all.yaml": `Pet: {$ref: ./pet.yaml}`,
	"api/schemas/pet.yaml": `properties: {age: {type: integer}, kin: {properties: {of: {$ref: "#"}}}}`,
}

func TestSeveralFiles(t *testing.T) {
	local, _ := fromFolder(t, severalFiles)
	fetched, asked := fromOrigin(t, severalFiles)
	for _, doc := range []*spec.Document{local, fetched, prune(t, local), prune(t, fetched)} {
		kit.Contains(t, schemas(doc), `POST /pets {"dry":{"type":"boolean"},"age":{"type":"integer"},"kin":{`,
			"Recursive", `PUT /toys {"n":{"type":"integer"}} []`)
	}
	kit.Equal(t, len(*asked), len(severalFiles))
}

func referringTo(ref string) map[string]string {
	const private = `{name: private, in: query}`
	return map[string]string{
		"api/main.yaml": "openapi: 3.0.3\npaths: {/a: {put: {parameters: [$ref: '" +
			ref + "']}}, /b: {put: {}}}",
		"api/moved.yaml":         "https://elsewhere.test/private.yaml",
		"private.yaml":           private,
		"api-other/private.yaml": private,
	}
}

func TestReferencesStayInTheFolder(t *testing.T) {
	for _, ref := range []string{
		"../private.yaml", "x/../../private.yaml", "%2e%2e/private.yaml", "../api-other/private.yaml", "link.yaml",
		"$FOLDER/private.yaml", "file://$FOLDER/private.yaml", origin + "/private.yaml",
	} {
		doc, folder := fromFolder(t, referringTo(ref))
		if err := os.Symlink("../private.yaml", filepath.Join(folder, "api", "link.yaml")); err != nil {
			t.Fatal(err)
		}
		kit.Contains(t, schemas(doc), "PUT /a parameters: reference", "PUT /b {}")
	}
}

func TestReferencesStayInTheOrigin(t *testing.T) {
	for _, ref := range []string{
		"https://elsewhere.test/private.yaml", "//elsewhere.test/private.yaml", "http://specs.test/private.yaml",
		origin + ":8443/private.yaml", "https://specs.test@elsewhere.test/private.yaml",
		"file:///private.yaml", "moved.yaml",
	} {
		doc, asked := fromOrigin(t, referringTo(ref))
		kit.Contains(t, schemas(doc), "outside the spec's origin", "PUT /b {}")
		kit.Lacks(t, strings.Join(*asked, " "), "private")
	}
	doc, _ := fromOrigin(t, referringTo("../private.yaml"))
	kit.Contains(t, schemas(doc), `PUT /a {"private":{}}`)
}

func TestTextCannotReferToFiles(t *testing.T) {
	kit.Contains(t, schemas(parse(t, referringTo("source_test.go")["api/main.yaml"])), "cannot refer to other files")
}

func TestServerOfAFetchedSpec(t *testing.T) {
	for fields, want := range map[string]string{
		"openapi: 3.0.3":                            origin,
		"openapi: 3.0.3\nservers: [url: /v1]":       origin + "/v1",
		"openapi: 3.0.3\nservers: [url: v1/]":       origin + "/api/v1",
		"openapi: 3.0.3\nservers: [url: .]":         origin + "/api",
		"openapi: 3.0.3\nservers: [url: a.test/v1]": "https://a.test/v1",
		"openapi: 3.0.3\nservers: [url: 'https://a.test', url: 'https://specs.test/v2']": origin + "/v2",
		"openapi: 3.0.3\nservers: [url: 'http://a.test', url: 'https://a.test']":         "https://a.test",
		"swagger: 2.0\nbasePath: /v1":                        origin + "/v1",
		"swagger: 2.0\nhost: a.test\nschemes: [http]":        "http://a.test",
		"swagger: 2.0\nhost: a.test\nschemes: [http, https]": "https://a.test",
	} {
		doc, _ := fromOrigin(t, map[string]string{"api/main.yaml": fields + "\npaths: {/a: {get: {}}}"})
		for _, doc := range []*spec.Document{doc, prune(t, doc)} {
			if server, err := doc.Server(); err != nil || server.String() != want {
				t.Errorf("%q gives %v, %v; want %s", fields, server, err, want)
			}
		}
	}
}

func TestWhatIsNoSpecIsNamed(t *testing.T) {
	for document, want := range map[string]string{
		" \n":                              "it is empty",
		"// mine\n{\"openapi\":\"3.0.0\"}": "begins with a comment",
		"\ufeff\n<!DOCTYPE html><title>Swagger UI</title>": "an HTML page, such as Swagger UI",
		`{"message":"Not Found","statusCode":404}`:         "may be an error reply (its fields: message, statusCode)",
		"Unauthorized":                "may be an error reply",
		`[1]`:                         "not an OpenAPI document",
		`{"swagger":"1.2","apis":[]}`: `its version is "1.2"`,
		"{\"openapi\":\"3.0.0\",\n\"paths\":{\"/a\"":                "not valid JSON: line 2",
		"openapi: 3.0.0\n paths: [":                                 "cannot be read as JSON or YAML",
		`{"openapi":"3.1.0","webhooks":{}}`:                         "no operations",
		`{"openapi":"3.0.0","paths":{"/a":{"$ref":"#/paths/~1a"}}}`: "in a circle",
		`{"openapi":"3.0.0","x":` + strings.Repeat("[", 100_000):    "limit of 200",
	} {
		_, err := spectest.Parse([]byte(document))
		kit.Contains(t, fmt.Sprint(err), want)
	}
}

func TestSavedForms(t *testing.T) {
	const document = "openapi: 3.0\r\npaths:\r\n  /é:\r\n    put: {}\r\n"
	utf16 := "\xff\xfe"
	for _, r := range document {
		utf16 += string([]byte{byte(r), 0})
	}
	const commas = `{"openapi": "3.0", "paths": {"/é": {"put": {},},},}`
	for _, saved := range []string{document, "\ufeff" + document, utf16, commas} {
		kit.Equal(t, schemas(parse(t, saved)), "PUT /é {} []")
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestSizeLimit(t *testing.T) {
	sparse := kit.WriteFile(t, "large.json", "")
	if err := os.Truncate(sparse, spec.MaxSize+1); err != nil {
		t.Fatal(err)
	}
	for _, source := range []spec.Source{{Location: sparse}, {Location: "-", Stdin: endless{}}} {
		_, err := source.Open(t.Context())
		kit.Contains(t, fmt.Sprint(err), "limit of 128 MiB")
	}
}

func TestAnotherEncodingIsRefusedAndNamed(t *testing.T) {
	const asJSON, asYAML = `{"openapi":"3.0","paths":{"/a":{"put":{"summary":"%s"}}}}`, "openapi: 3.0\nx: %s\n"
	for _, form := range []string{asJSON, asYAML, `{"%s":1}`} {
		unmarked := strings.Join(strings.Split(form, ""), "\x00")
		for _, saved := range []string{
			fmt.Sprintf(form, "caf\xe9"), "\ufeff" + fmt.Sprintf(form, "caf\xe9"), unmarked + "\x00", "\x00" + unmarked,
			fmt.Sprintf(form, "\x88\xea\x97\x97\x95\x5c"), // Shift JIS, which here ends in the byte of a backslash
		} {
			_, err := spectest.Parse([]byte(saved))
			kit.Contains(t, fmt.Sprint(err), "not UTF-8", "save it as UTF-8")
		}
	}
}

func TestBrokenJSONIsNotTriedAsYAML(t *testing.T) {
	_, err := spectest.Parse([]byte("{\"openapi\": \"3.0.3\",\n'paths': {\"/a\": {\"put\": {}}}}"))
	kit.Contains(t, fmt.Sprint(err), "not valid JSON: line 2")
}

func TestFormsOfYAML(t *testing.T) {
	for _, document := range []string{
		"--- {openapi: 3.0.3, paths: {/a: {put: {}}}}",
		"---\n{\"openapi\": \"3.0.3\", # a comment\n'paths': {\"/a\": {\"put\": {}}}}",
		"openapi: !!str 3.0\npaths: {/a: {put: {}}}\n---\nsecond: document",
	} {
		kit.Equal(t, schemas(parse(t, document)), "PUT /a {} []")
	}
}
