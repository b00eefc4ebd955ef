package spec_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/spec"
	"specgate/internal/openapi/tool"
	"specgate/internal/openapi/whitelist"
	"specgate/test/kit"
	"specgate/test/spectest"
)

// definitions returns what a client and the API see of each operation that loads.
// It fails the test for a tool that is not portable.
func definitions(t testing.TB, doc *spec.Document) map[string]string {
	t.Helper()
	seen := map[string]string{}
	for _, op := range doc.Operations {
		made, err := tool.New(whitelist.Pick{Name: "run", Operation: op, Entry: &whitelist.Entry{}}, tool.Policy{})
		if err != nil || op.Omitted {
			continue
		}
		definition := made.Definition()
		listed := kit.Tool{
			Name: definition.Name, Description: definition.Description, InputSchema: definition.RawInputSchema,
		}
		if err := kit.Unportable(listed); err != nil {
			t.Fatalf("%s is not portable: %v\n%.2000s", op, err, definition.RawInputSchema)
		}
		detail, _ := op.Load()
		server, _ := op.Server()
		wire := fmt.Append(nil, server, detail.Route, detail.FixedQuery)
		for _, p := range detail.Parameters {
			wire = fmt.Append(wire, p.Name, p.In, p.Style, *p.Explode, p.MediaType, p.MultiSegment, p.AllowReserved)
		}
		if detail.Body != nil {
			encoding, _ := json.Marshal(detail.Body.Encoding)
			wire = fmt.Append(wire, detail.Body.MediaType, detail.Body.Required, string(encoding))
		}
		replies := op.Replies()
		wire = fmt.Append(wire, replies.Accept, replies.Headers, replies.Redirects, op.Extension("x-ms-pageable"))
		seen[op.String()] = fmt.Sprintf("%q %s %q", definition.Description, definition.RawInputSchema, wire)
	}
	return seen
}

// checkDocument holds for any bytes: no panic, portable tools, and none of them changed by pruning.
func checkDocument(t testing.TB, data []byte) {
	doc, err := spectest.Parse(data)
	if err != nil {
		return
	}
	if whole := definitions(t, doc); len(whole) > 0 {
		kit.Equal(t, fmt.Sprint(definitions(t, prune(t, doc))), fmt.Sprint(whole))
	}
}

// caseSpecs returns the specs of test/cases.
func caseSpecs(t testing.TB) (specs []*jsontree.Value) {
	files, _ := filepath.Glob(filepath.Join(kit.Root(), "test", "cases", "testdata", "*.json"))
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		cases, _ := jsontree.Parse(data)
		for _, c := range cases.Items() {
			doc := c.Get("spec")
			if doc.Get("swagger") == nil && doc.Get("openapi") == nil {
				doc.Add("openapi", jsontree.NewString("3.0.3"))
			}
			specs = append(specs, doc)
		}
	}
	if specs == nil {
		t.Fatal("there are no cases")
	}
	return specs
}

func FuzzParse(f *testing.F) {
	for _, doc := range caseSpecs(f) {
		f.Add(doc.JSON())
	}
	f.Add([]byte("swagger: 2.0\npaths:\n  /a/{b}: &item\n" +
		"    get: {parameters: [{name: b, in: path, type: integer}]}\n  /c: {<<: *item}\n"))
	f.Fuzz(func(t *testing.T, data []byte) { checkDocument(t, data) })
}

// FuzzGraft finds what changing bytes seldom does: it moves whole parts of specs to where they do not belong.
func FuzzGraft(f *testing.F) {
	specs := caseSpecs(f)
	var parts []jsontree.Member
	for _, doc := range specs {
		doc.Contains(func(name string, value *jsontree.Value) bool {
			if name != "" {
				parts = append(parts, jsontree.Member{Name: name, Value: value})
			}
			return false
		})
	}
	for seed := range 40 {
		f.Add(uint64(seed))
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		for range 25 {
			doc, _ := jsontree.Parse(specs[random.IntN(len(specs))].JSON())
			doc.Contains(func(_ string, object *jsontree.Value) bool {
				if object.Kind() != jsontree.Object || random.IntN(6) > 0 {
					return false
				}
				part := parts[random.IntN(len(parts))]
				if members := object.Members(); len(members) > 0 && random.IntN(4) == 0 {
					part.Name = members[random.IntN(len(members))].Name
				} else if random.IntN(3) == 0 {
					part.Name = parts[random.IntN(len(parts))].Name
				}
				copied, _ := jsontree.Parse(part.Value.JSON())
				object.Set(part.Name, copied)
				return random.IntN(8) == 0
			})
			checkDocument(t, doc.JSON())
			if t.Failed() {
				t.Fatal(doc)
			}
		}
	})
}
