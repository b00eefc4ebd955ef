package call

// A JSON Patch can point a secret at a new host, or copy it to a field that is shown, with no marker in its body.
// Either needs the person. Only a patch that sets an address or copies a value costs a read.

import (
	"context"
	"fmt"
	"slices"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/core/change"
	"specgate/internal/openapi/tool"
	"specgate/internal/reply/redact"
)

// patchRisk is a question for the person, if the record has a secret at a place.
type patchRisk struct {
	secretAt change.Path
	question string
}

// maxPatchRisks bounds the looks at the record. With more, the person is asked unchecked.
const maxPatchRisks = 200

func (p *Prepared) patchRisks() (risks []patchRisk) {
	body, _ := p.Body()
	if p.Operation.ReadOnly {
		return nil
	}
	for _, step := range body.Items() {
		if !tool.IsPatchOperation(step) {
			continue
		}
		to, from := change.Pointer(step.GetInAnyCase("path")), step.GetInAnyCase("from")
		value, op := step.GetInAnyCase("value"), text.Fold(step.GetInAnyCase("op").Text())
		if op == "copy" || op == "move" {
			source := change.Pointer(from)
			value = jsontree.NewString("https://unknown.invalid") // what it copies may be any address
			if op == "copy" || !isReordering(source, to) {
				question := fmt.Sprintf("It copies %s to %s, where a secret in it may be read.",
					shortPath(source), shortPath(to))
				risks = append(risks, patchRisk{source, question})
			}
		}
		name, holder := fieldAt(to)
		isAddress := func(item *jsontree.Value) bool { return setsAddress(name, item) }
		if op != "test" && (isAddress(value) || slices.ContainsFunc(value.Items(), isAddress)) {
			risks = append(risks, patchRisk{holder, fmt.Sprintf(mayGoElsewhere, shortPath(to))})
		}
	}
	return risks
}

func shortPath(path change.Path) string { return text.Clip(text.Line(path.String()), 100) }

// fieldAt returns the name of the field that a path leads into, and the path of the object that has it.
func fieldAt(path change.Path) (name string, holder change.Path) {
	for i, step := range slices.Backward(path) {
		if !redact.IsPosition(step) {
			return step, path[:i]
		}
	}
	return "", nil
}

func isReordering(from, to change.Path) bool {
	last := len(to) - 1
	return last >= 0 && len(from) == len(to) && slices.Equal(from[:last], to[:last]) &&
		redact.IsPosition(from[last]) && redact.IsPosition(to[last])
}

// askIfPatchReachesSecret goes by the spec alone where no tool reads the record. If the read fails, it asks.
func (s *Session) askIfPatchReachesSecret(ctx context.Context, p *Prepared) error {
	risks := p.patchRisks()
	if risks == nil {
		return nil
	}
	if len(risks) > maxPatchRisks {
		p.Need.Ask("It copies or sets too many values to check that none reaches a secret.")
		return nil
	}
	places := p.redactor.Places(ctx, redact.Answer{Marks: p.marks}, "")
	if reader := s.Reader(p.Operation); reader != nil {
		stored, _, err := s.readStored(ctx, p)
		if stopsEveryCall(err) {
			return err
		}
		if stored == nil {
			p.Need.Ask("Its record could not be read, to check that it moves or copies no secret.")
			return nil
		}
		places = stored.redactor.Places(ctx, stored.answer, reader.Operation.Path)
	}
	for _, risk := range risks {
		if places.HoldSecret(ctx, risk.secretAt) {
			p.Need.Ask(risk.question)
		}
	}
	return nil
}
