package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"specgate/internal/openapi/spec"
	"specgate/test/kit"
)

// many joins n copies of a format, which gets its number and the next.
func many(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("$I", fmt.Sprint(i), "$NEXT", fmt.Sprint(i+1)).Replace(format)
	}
	return strings.Join(parts, ",")
}

func withBody(schema, components string) string {
	return strings.ReplaceAll(kit.Spec(
		`{"/a":{"post":{"parameters":[{"name":"p0","in":"query"}],`+
			`"requestBody":{"content":{"application/json":{"schema":`+schema+`}}}}}}`,
		`"components":{"schemas":{`+components+`}}`), `"@`, `"#/components/schemas/`)
}

// The doubling ones would never end if written out, and the wide ones are far past the budget.
func TestHostileSpecsGiveToolsWithinBudget(t *testing.T) {
	const wide = 10_000
	for name, document := range map[string]string{
		"doubling fields": withBody(`{"$ref":"@s0"}`,
			many(100, `"s$I":{"properties":{"a":{"$ref":"@s$NEXT"},"b":{"$ref":"@s$NEXT"}}}`)),
		"doubling allOf": withBody(`{"$ref":"@s0"}`,
			many(100, `"s$I":{"allOf":[{"$ref":"@s$NEXT"},{"$ref":"@s$NEXT"}]}`)),
		"doubling oneOf": withBody(`{"$ref":"@s0"}`,
			many(100, `"s$I":{"oneOf":[{"$ref":"@s$NEXT"},{"$ref":"@s$NEXT"}]}`)),
		"a long chain":    withBody(`{"$ref":"@s0"}`, many(wide, `"s$I":{"$ref":"@s$NEXT"}`)),
		"many fields":     withBody(`{"properties":{`+many(wide, `"f$I":{"type":"string"}`)+`}}`, ""),
		"many in a clash": withBody(`{"properties":{`+many(wide, `"p$I":{"type":"string"}`)+`}}`, ""),
		"many alike":      withBody(`{"properties":{`+many(wide, `"`+strings.Repeat("n", 64)+`$I":{}`)+`}}`, ""),
		"many required":   withBody(`{"properties":{"o":{"required":[`+many(wide, `"f$I"`)+`]}}}`, ""),
		"many branches":   withBody(`{"anyOf":[`+many(wide, `{"properties":{"f$I":{}}}`)+`]}`, ""),
		"many keywords":   withBody(`{`+many(wide, `"k$I":1`)+`}`, ""),
		"a long enum": withBody(`{"properties":{`+many(1000, `"f$I":{"$ref":"@e","title":"t"}`)+`}}`,
			`"e":{"enum":[`+many(wide, `$I`)+`]}`),
		"many $defs": withBody(`{"properties":{`+many(wide, `"f$I":{"$ref":"@d/$defs/d$I"}`)+`}}`,
			`"d":{"$defs":{`+many(wide, `"d$I":{}`)+`}}`),
		"many broken": withBody(`{"properties":{`+many(wide, `"f$I":{"$ref":"@gone$I"}`)+`}}`, ""),
		"many anchors": withBody(`{"properties":{`+many(wide, `"f$I":{"$ref":"#a$I"}`)+`}}`,
			`"d":{"$defs":{`+many(wide, `"d$I":{"$anchor":"a$I"}`)+`}}`),
		"many parameters": kit.Spec(`{"/a":{"get":{"parameters":[` +
			many(wide, `{"name":"p$I","in":"query"}`) + `]}}}`),
	} {
		t.Run(name, func(t *testing.T) {
			doc := parse(t, document)
			whole := definitions(t, doc)
			kit.Equal(t, len(whole), 1)
			kit.Equal(t, fmt.Sprint(definitions(t, prune(t, doc))), fmt.Sprint(whole))
		})
	}
}

func TestDeepNestingCostsOneOperation(t *testing.T) {
	deep := strings.Repeat(`{"items":`, 300) + "{}" + strings.Repeat("}", 300)
	doc := parse(t, kit.Spec(`{"/a":{"put":{"parameters":[{"name":"q","in":"query","schema":`+deep+`}]}},`+
		`"/b":{"put":{}}}`))
	kit.Contains(t, schemas(doc), "PUT /a parameters: nesting is deeper than the limit of 200", "PUT /b {}")
}

func TestPruningRefusesExponentialReplies(t *testing.T) {
	// The place after a path is the set of the steps at which it took "a".
	doc := parse(t, withBody(`{"$ref":"@top"}`,
		`"top":{"properties":{"a":{"anyOf":[{"$ref":"@top"},{"$ref":"@s0"}]},"b":{"$ref":"@top"}}},`+
			many(40, `"s$I":{"properties":{"a":{"$ref":"@s$NEXT"},"b":{"$ref":"@s$NEXT"}}}`)))
	_, err := doc.Prune([]spec.Kept{{Operation: doc.Operations[0]}}, nil, nil)
	kit.Contains(t, fmt.Sprint(err), "more than the limit")
}
