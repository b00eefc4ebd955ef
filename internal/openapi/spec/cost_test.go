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

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// loadAndPrune does with a spec all that this package is asked to.
func loadAndPrune(t *testing.T, document string) error {
	doc, err := spectest.Parse([]byte(document))
	if err != nil {
		return err
	}
	if _, err := doc.Complete(t.Context(), doc.Operations); err != nil {
		return err
	}
	var kept []spec.Kept
	for _, op := range doc.Operations {
		kept = append(kept, spec.Kept{Operation: op})
	}
	_, _ = doc.Server()
	_, err = doc.Prune(kept, nil, nil)
	return err
}

func sharingOneBody(operations, fields int) string {
	return kit.Spec(`{`+many(operations, `"/p$I":{"put":{"requestBody":{"$ref":"#/x-body"}}}`)+`}`,
		`"x-body":{"content":{"application/json":{"schema":{"properties":{`+many(fields, `"f$I":{}`)+`}}}}}`)
}

func TestFourTimesTheSpecCostsAboutFourTimesAsMuch(t *testing.T) {
	const refersOut = `"out":{"$ref":"other.json"},`
	for name, document := range map[string]func(n int) string{
		"operations": func(n int) string {
			return kit.Spec(`{` + many(n, `"/p$I/{id}":{"get":{"parameters":[{"name":"id","in":"path"}]}}`) + `}`)
		},
		"a shared body": func(n int) string { return sharingOneBody(n, n) },
		"a line of heirs": func(n int) string {
			return withBody(fmt.Sprintf(`{"$ref":"@s%d"}`, n-1),
				refersOut+many(n, `"s$I":{"discriminator":{"propertyName":"k"},"allOf":[{"$ref":"@s$NEXT"}]}`))
		},
		"described references": func(n int) string {
			return withBody(`{"properties":{`+many(n, `"f$I":{"$ref":"@s","title":"t"}`)+`}}`,
				`"s":{"properties":{`+many(n, `"g$I":{"items":{}}`)+`}}`)
		},
		"a long $id": func(n int) string {
			return withBody(`{"$ref":"@s"}`, `"s":{"$id":"urn:`+strings.Repeat("a", 10*n)+`","$defs":{"d":{}},`+
				`"anyOf":[`+many(n, `{"$ref":"#/$defs/d"}`)+`]}`)
		},
		"a server's variables": func(n int) string {
			return `{"openapi":"3.0.3","paths":{"/a":{"get":{}}},"servers":[{"url":"https://a.test/` +
				many(n, "{v$I}") + `","variables":{` + many(n, `"v$I":{"default":"{v$NEXT}{v$NEXT}"}`) + `}}]}`
		},
	} {
		cost := func(n int) uint64 {
			text := document(n)
			return allocated(func() { kit.Equal(t, loadAndPrune(t, text), nil) })
		}
		if small, large := cost(300), cost(1200); large > 6*small {
			t.Errorf("%s: the bytes allocated go from %d to %d", name, small, large)
		}
	}
}

func TestWhatMultipliesASpecIsRefused(t *testing.T) {
	for limit, document := range map[string]string{
		"references repeat its path items and operations past the limit": kit.Spec(
			`{`+many(2000, `"/p$I":{"$ref":"#/x-item"}`)+`}`,
			`"x-item":{"additionalOperations":{`+many(2000, `"M$I":{}`)+`}}`),
		"is left out: it is longer than the limit of 8 KiB": kit.Spec(`{"/` + many(2000, "{v$I}") + `":{"get":{}}}`),
		"the pruned spec would be larger than the limit":    sharingOneBody(5000, 5000),
	} {
		kit.Contains(t, fmt.Sprint(loadAndPrune(t, document)), limit)
	}
}

func TestAcceptStaysShort(t *testing.T) {
	accept := spec.Accept(strings.Split(many(1000, "image/x$I")+",text/csv", ","))
	kit.Equal(t, strings.Count(accept, ","), 63)
	kit.Contains(t, accept, "text/csv, image/x0, ")
}
