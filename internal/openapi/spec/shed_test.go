package spec_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"specgate/internal/openapi/spec"
	"specgate/test/kit"
	"specgate/test/spectest"
)

func heapInUse() int {
	runtime.GC()
	runtime.GC() // which empties the pools
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestOnlyWhatIsExposedStaysInMemory(t *testing.T) {
	const body = `{"content":{"application/json":{"schema":{"$ref":"#/components/schemas/s$I"}}}}`
	data := []byte(kit.Spec(
		"{"+many(100, `"/p$I":{"put":{"requestBody":`+body+`}}`)+"}",
		`"components":{"schemas":{`+many(100, `"s$I":{"title":"`+strings.Repeat("x", 80_000)+`"}`)+`}}`))
	before := heapInUse()
	doc, err := spectest.Parse(data)
	if err == nil {
		_, err = doc.Complete(t.Context(), doc.Operations[:1])
	}
	if held := heapInUse() - before; err != nil || held > len(data)/10 {
		t.Errorf("%d of %d bytes are held; %v", held, len(data), err)
	}
	runtime.KeepAlive(data)
	kit.Contains(t, schemas(doc), `PUT /p0 {`, "PUT /p1 request body: it was let go")
}

// Each case's spec gets a bulk of other operations, so that what its own do not need is shed.
func TestSheddingChangesNothingExposed(t *testing.T) {
	bulk := `{"get":{"responses":{"200":{"description":"` + strings.Repeat("x", 1<<20) + `"}}}}`
	for _, source := range caseSpecs(t) {
		if source.Get("paths") == nil || !strings.Contains(source.String(), "$ref") {
			continue
		}
		added := `"paths":{"/bulk":` + bulk + "," + many(8, `"/bulk$I":{"get":{}}`) + ","
		document := []byte(strings.Replace(source.String(), `"paths":{`, added, 1))
		var seen [2]string
		for i := range seen {
			doc, err := spectest.Parse(document)
			if err != nil || len(doc.Operations) < 10 {
				break
			}
			exposed := doc.Operations[9:10]
			if i == 1 {
				_, _ = doc.Complete(t.Context(), exposed)
			}
			pruned, err := doc.Prune([]spec.Kept{{Operation: exposed[0]}}, nil, nil)
			seen[i] = fmt.Sprint(pruned, err)
		}
		kit.Equal(t, seen[1], seen[0])
	}
}
