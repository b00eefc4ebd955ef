//go:build corpus

package corpus

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"

	"go.yaml.in/yaml/v4"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/yamljson"
	"specgate/internal/openapi/spec"
	"specgate/test/kit"
)

func loadingSpecs(t *testing.T) []string {
	if *all {
		return slices.Concat(specsIn(t, "examples"), directory(t), []string{github})
	}
	return slices.Concat(specsIn(t, "examples"), directorySample(t), []string{github, stripe})
}

// TestLoadingAsYAML wants the one-pass converter to give the very document that the library's parse gives,
// and so the same tools. The specs take turns at being written in each indentation, width and style.
func TestLoadingAsYAML(t *testing.T) {
	names, converted := loadingSpecs(t), 0
	for i, name := range names {
		data, err := os.ReadFile(pathOf(name))
		if err != nil {
			t.Fatal(err)
		}
		if value, err := jsontree.Parse(data); err == nil {
			data, err = yaml.Dump(kit.YAMLNode(value, 6+i%5),
				yaml.WithIndent(2+i%3), yaml.WithLineWidth([]int{80, 40, -1, 120}[i%4]),
				yaml.WithCompactSeqIndent(i%7 < 4))
			if err != nil {
				t.Fatal(name, err)
			}
		}
		var out bytes.Buffer
		if err := yamljson.Convert(&out, data); err != nil {
			fmt.Printf("%s is left to the library: %v\n", name, err)
			continue
		}
		converted++
		got, err := jsontree.Parse(out.Bytes())
		want, wantErr := yamljson.Parse(data)
		if err != nil || wantErr != nil || !bytes.Equal(got.JSON(), want.JSON()) {
			t.Errorf("%s differs: %v, %v", name, err, wantErr)
		}
	}
	fmt.Printf("%d of %d specs were converted in one pass\n", converted, len(names))
	if converted < len(names)*95/100 {
		t.Error("that is too few")
	}
}

// TestLoadingShedsNothingNeeded compares pruned specs, which hold all that tools and redaction depend on.
func TestLoadingShedsNothingNeeded(t *testing.T) {
	for _, name := range loadingSpecs(t) {
		if pruneSome(t, name, true) != pruneSome(t, name, false) {
			t.Errorf("%s changes when it is completed", name)
		}
	}
}

func pruneSome(t *testing.T, name string, complete bool) string {
	doc, err := spec.Source{Location: pathOf(name)}.Open(t.Context())
	if err != nil {
		return err.Error()
	}
	var exposed []*spec.Operation
	var kept []spec.Kept
	for chunk := range slices.Chunk(doc.Operations, 20) {
		exposed, kept = append(exposed, chunk[0]), append(kept, spec.Kept{Operation: chunk[0]})
	}
	if complete {
		if _, err := doc.Complete(t.Context(), exposed); err != nil {
			t.Fatal(name, err)
		}
	}
	pruned, err := doc.Prune(kept, nil, nil)
	return fmt.Sprint(pruned, err)
}
