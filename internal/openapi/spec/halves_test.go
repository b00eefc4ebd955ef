package spec

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func spelledOut(root *node, found traits) string {
	value, err := root.asWritten()
	return fmt.Sprint(value, err, found)
}

// FuzzHalves cuts after every comma. What the halves accept must be what the one pass gives.
func FuzzHalves(f *testing.F) {
	for _, seed := range []string{
		`{"paths":{"/a":{"get":{"a":1,"b":2}},"/b":{}},"components":{"schemas":{"s":{"$ref":"other.json"}}}}`,
		`{"a":{"$id":"urn:a"},"b":"x,\"c\":1}","a":[1,{"d":2}],"e":"caf` + "\xe9" + `",}`,
		`{"a":1,,"b":2}`, `{"a":1,}`, `{,"a":1}`, `{"a":1},"b":2}`, `{"a":{"b":1,"c":2}`, `[1,"a":2}`, `{"a":"b,"c":1}`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		for i, b := range data[:min(len(data), 500)] {
			if b != ',' {
				continue
			}
			root, found := indexHalves(bytes.NewReader(data), int64(i+1), int64(len(data)))
			if root == nil {
				continue
			}
			whole, foundInWhole, err := indexFile(bytes.NewReader(data), "", 0)
			if err != nil {
				t.Fatalf("%q is accepted when cut at %d, and as a whole gives: %v", data, i, err)
			}
			if got, want := spelledOut(root, found), spelledOut(whole, foundInWhole); got != want {
				t.Fatalf("%q cut at %d gives %s, want %s", data, i, got, want)
			}
		}
	})
}

// largeSpec has its second top-level section begin in the middle. A line break is | and an indent is >.
func largeSpec(lineBreak, indent string) string {
	text := strings.Repeat("x", worthHalving/2)
	return strings.NewReplacer("|", lineBreak, ">", indent).Replace(`{|>"openapi": "3.0.3",|` +
		`>"paths": {|>>"/a": {"get": {"summary": "` + text + `"}},|>>"/b": {"get": {}}|>},|` +
		`>"components": {|>>"schemas": {"s": {"title": "` + text + `", "minimum": 1}}|>}|}|`)
}

func TestIndentedJSONIsCutBetweenItsSections(t *testing.T) {
	for _, style := range []struct {
		lineBreak, indent string
		isCut             bool
	}{{"\n", "  ", true}, {"\r\n", "\t", true}, {"", "", false}, {" ", "", false}, {"\n", "", false}} {
		document := strings.NewReader(largeSpec(style.lineBreak, style.indent))
		cut := findCut(document, document.Size())
		root, _ := indexHalves(document, cut, document.Size())
		if (cut != 0) != style.isCut || (root != nil) != style.isCut {
			t.Errorf("with %q the cut is at %d, and is used: %t", style.lineBreak+style.indent, cut, root != nil)
		}
	}
}

func TestALargeFileGivesWhatItsTextGives(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	outcome := func(doc *Document, err error) string {
		if err != nil {
			return err.Error()
		}
		return fmt.Sprint(doc.Operations, doc.room.Load(), spelledOut(doc.main.root, doc.main.traits))
	}
	clean := largeSpec("\n", "  ")
	for _, c := range []struct{ document, want string }{
		{clean, "[GET /a GET /b]"},
		{strings.Replace(clean, `  "/b"`, `"/b"`, 1), "[GET /a GET /b]"}, // which misleads the guess
		{strings.Replace(clean, `"minimum": 1`, `"minimum" 1`, 1), "it is not valid JSON: line 8: a colon is missing"},
	} {
		name := filepath.Join(t.TempDir(), "spec.json")
		if err := os.WriteFile(name, []byte(c.document), 0o600); err != nil {
			t.Fatal(err)
		}
		got := outcome(Source{Location: name}.Open(t.Context()))
		asText := outcome(Source{}.openText(t.Context(), strings.NewReader(c.document)))
		if got != asText || !strings.HasPrefix(got, c.want) {
			t.Errorf("the file gives %.100s, and its text %.100s; want %s", got, asText, c.want)
		}
	}
}
