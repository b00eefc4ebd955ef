package call

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/schema"
	"specgate/internal/openapi/spec"
	"specgate/internal/reply/redact"
)

const mayGoElsewhere = "It sets %s, so a secret of this record may go to a new address."

// pairings returns where an edit sets an address and omits a secret that the spec has beside it. Most have none.
// Those of a batch are in records that cannot be read first.
func (p *Prepared) pairings(ctx context.Context) (own, ofBatch []redact.Pairing) {
	body, _ := p.Body()
	if !p.changesRecord() || !body.Contains(setsAddress) {
		return nil, nil
	}
	finder, source := pairingFinder{schema.NewReader(p.Operation.Catalog.Doc.Resolve), p.redactor}, p.values.Body.Schema
	if p.Operation.Operation.Method == http.MethodPatch {
		ofBatch = finder.findInBatch(ctx, body, source, p.marks)
	}
	return finder.find(ctx, body, source, p.marks, nil), ofBatch
}

type pairingFinder struct {
	*schema.Reader
	redactor *redact.Redactor
}

// findInBatch returns those of the first record to have any, in a list or in a field that the spec lacks.
func (f pairingFinder) findInBatch(
	ctx context.Context, body, source *jsontree.Value, marks *spec.Marks,
) []redact.Pairing {
	records, declared := slices.Clone(body.Items()), f.Writable(schema.Field{Source: source}).Fields
	for _, member := range body.Members() {
		if sourceOf(declared, member.Name) == nil {
			records = append(append(records, member.Value), member.Value.Items()...)
		}
	}
	for _, record := range records {
		if found := f.find(ctx, record, source, marks, nil); found != nil {
			return found
		}
	}
	return nil
}

// find passes over lists, which a write replaces whole.
func (f pairingFinder) find(
	ctx context.Context, object, source *jsontree.Value, marks *spec.Marks, at []string,
) (found []redact.Pairing) {
	pairing, declared := redact.Pairing{At: at}, f.Writable(schema.Field{Source: source}).Fields
	for _, member := range object.Members() {
		if redact.LeadsSomewhere(member) {
			pairing.Addresses = append(pairing.Addresses, member.Name)
		}
		if inner := sourceOf(declared, member.Name); inner != nil && member.Value.Kind() == jsontree.Object {
			below := append(slices.Clone(at), member.Name)
			found = append(found, f.find(ctx, member.Value, inner, marks.Field([]byte(member.Name)), below)...)
		}
	}
	if pairing.Addresses == nil {
		return found
	}
	var omitted []string
	for _, field := range declared {
		types := f.Outline(field.Source).Types
		if object.Get(field.Name).Text() == "" && (types == nil || slices.Contains(types, "string")) {
			omitted = append(omitted, field.Name)
		}
	}
	if pairing.Secrets = f.redactor.SecretsAmong(ctx, omitted, marks); len(pairing.Secrets) > 0 {
		found = append(found, pairing)
	}
	return found
}

func sourceOf(fields []schema.Field, name string) *jsontree.Value {
	if i := slices.IndexFunc(fields, func(field schema.Field) bool { return field.Name == name }); i >= 0 {
		return fields[i].Source
	}
	return nil
}

func setsAddress(name string, value *jsontree.Value) bool {
	return redact.LeadsSomewhere(jsontree.Member{Name: name, Value: value})
}

// askIfMoved has the person approve a new address beside a secret that stays. With no record to compare, any is new.
func (s *Session) askIfMoved(ctx context.Context, p *Prepared, pairings []redact.Pairing, stored *storedRecord) {
	for _, pairing := range pairings {
		if stored == nil {
			p.Need.Ask(fmt.Sprintf(mayGoElsewhere,
				strings.Join(append(slices.Clone(pairing.At), pairing.Addresses[0]), ".")))
			continue
		}
		if place := stored.redactor.Moved(ctx, s.writeOver(p, stored), pairing); place != "" {
			p.askForNewAddress(place)
		}
	}
}

func (p *Prepared) askForNewAddress(place string) {
	p.Need.Ask(fmt.Sprintf("It changes %s, so a secret of this record would go to a new address.", place))
}
