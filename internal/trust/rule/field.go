package rule

import (
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"specgate/internal/base/text"
	"specgate/internal/openapi/request"
	"specgate/internal/openapi/schema"
	"specgate/internal/openapi/tool"
)

// place is a set of a request's parts.
type place int

const (
	inPath place = 1 << iota
	// inQuery also stands for the headers and cookies.
	inQuery
	inBody
)

const wholeBody = "body"

// field is what a name in a rule means in one tool.
type field struct {
	// steps lead from the top of any part of a request. With none, the field is the whole body.
	steps []string
	// declared are the parts in which the spec has it, and spellings the keys on its way there.
	declared  place
	spellings []string
	isInMap   bool
}

// stepsOf returns the folded steps of a name or a key. Lists are passed through, so a place in one is no step.
func stepsOf(key string) (steps []string) {
	for _, step := range request.KeyPath(key) {
		if folded := text.Fold(step); strings.Trim(folded, "0123456789") != "" {
			steps = append(steps, folded)
		}
	}
	return steps
}

// follow returns the steps that are left after a key, and whether the key is on their way. A key may take several
// steps, as filter[team] and filter_team do. If it goes on below the last, isDeeper is set.
func follow(steps []string, key string) (rest []string, isDeeper, isOnTheWay bool) {
	folded := text.Fold(key)
	for i, step := range steps {
		var found bool
		if folded, found = strings.CutPrefix(folded, step); !found {
			break
		}
		if folded == "" {
			return steps[i+1:], false, true
		}
	}
	if !strings.ContainsAny(key, "[].\x00") && strings.Trim(key, "-0123456789") != "" {
		return nil, false, false
	}
	own := stepsOf(key)
	shared := min(len(own), len(steps))
	if !slices.Equal(own[:shared], steps[:shared]) {
		return nil, false, false
	}
	return steps[shared:], len(own) > shared, true
}

// inputs are a tool's, ready for names to be looked up in them.
type inputs struct {
	*tool.Tool
	all  []tool.Input
	form tool.BodyForm
	// lists are the keys of the query that take several values.
	lists []string
	// bodyKeys are those that the spec declares at the top of the body.
	bodyKeys []string
	// reader is only for binding, since it is not safe for concurrent use.
	reader *schema.Reader
}

func inputsOf(t *tool.Tool) *inputs {
	doc := t.Operation.Document()
	reader := schema.NewReader(doc.Resolve)
	reader.Subtypes = doc.Subtypes
	in := &inputs{Tool: t, all: t.Inputs(), reader: reader, form: t.BodyForm()}
	for _, input := range in.all {
		if placeOf(input) == inQuery && reader.Whole(input.Source).IsList {
			in.lists = append(in.lists, input.Key)
		}
		if placeOf(input) == inBody {
			in.bodyKeys = append(in.bodyKeys, in.keysOf(input)...)
		}
	}
	return in
}

func (in *inputs) keysOf(input tool.Input) (keys []string) {
	if input.Key != "" {
		return []string{input.Key}
	}
	for _, inner := range in.reader.Writable(input.Field).Fields {
		keys = append(keys, inner.Name)
	}
	return keys
}

func placeOf(input tool.Input) place {
	switch {
	case input.Parameter == nil:
		return inBody
	case input.Parameter.In == openapi3.ParameterInPath:
		return inPath
	default:
		return inQuery
	}
}

// named returns the input that a call gives under this name.
func (in *inputs) named(name string) (tool.Input, bool) {
	if i := slices.IndexFunc(in.all, func(input tool.Input) bool { return input.Name == name }); i >= 0 {
		return in.all[i], true
	}
	return tool.Input{}, false
}

// resolve reads a name as the model is shown it, or as the API has it.
func (in *inputs) resolve(name string) *field {
	first, rest, _ := strings.Cut(name, ".")
	if input, found := in.named(first); found && input.Key != first {
		return in.locate(slices.Concat(stepsOf(input.Key), stepsOf(rest)), placeOf(input))
	}
	f := in.locate(stepsOf(name), inPath|inQuery|inBody)
	if f.declared == 0 && first == wholeBody && rest != "" {
		return in.locate(stepsOf(rest), inBody)
	}
	return f
}

// locate finds where, among some parts of a request, the spec has the field at these steps.
func (in *inputs) locate(steps []string, parts place) *field {
	f := &field{steps: steps}
	if steps == nil {
		f.declared = inBody
		return f
	}
	for _, input := range in.all {
		if placeOf(input)&parts == 0 {
			continue
		}
		rest, isDeeper, isOnTheWay := follow(steps, input.Key)
		if isOnTheWay && !isDeeper && in.reaches(f, input.Field, rest, input.Key != "") {
			f.declared, f.spellings = f.declared|placeOf(input), append(f.spellings, input.Key)
		}
		if spreads(input) && in.reaches(f, input.Field, steps, false) {
			f.declared |= inQuery
		}
	}
	if parts&inBody != 0 && in.TakesPatch() && in.returns(f, in.reader.Whole(in.Operation.Returns()), steps) {
		f.declared |= inBody // a JSON Patch can name whatever the record has
	}
	return f
}

// spreads reports whether each field of a parameter goes into the query under its own name.
func spreads(input tool.Input) bool {
	p := input.Parameter
	if placeOf(input) != inQuery || p.In == openapi3.ParameterInHeader {
		return false
	}
	isExploded := *p.Explode && p.MediaType == "" && p.Style != openapi3.SerializationDeepObject
	return isExploded || p.In != openapi3.ParameterInQuery
}

// reaches reports whether the steps lead to something within a field, and notes how the spec spells them.
func (in *inputs) reaches(f *field, within schema.Field, steps []string, mayBeMap bool) (found bool) {
	if len(steps) == 0 {
		return true
	}
	inside := in.reader.Writable(within)
	for _, inner := range inside.Fields {
		rest, isDeeper, isOnTheWay := follow(steps, inner.Name)
		if isOnTheWay && !isDeeper && len(rest) < len(steps) && in.reaches(f, inner, rest, true) {
			found, f.spellings = true, append(f.spellings, inner.Name)
		}
	}
	isMap := mayBeMap && inside.Values != nil && inside.Fields == nil
	f.isInMap = f.isInMap || isMap
	return found || isMap
}

// returns is reaches for a reply.
func (in *inputs) returns(f *field, inside schema.Inside, steps []string) (found bool) {
	for _, inner := range inside.Fields {
		rest, isDeeper, isOnTheWay := follow(steps, inner.Name)
		if !isOnTheWay || isDeeper || len(rest) == len(steps) {
			continue
		}
		below := in.reader.Whole(inner.Source)
		if len(rest) == 0 || below.Values != nil && below.Fields == nil || in.returns(f, below, rest) {
			found, f.spellings = true, append(f.spellings, inner.Name)
		}
	}
	return found
}

// names returns what a rule could name in the tool, two levels deep, for an error to suggest one.
func (in *inputs) names() (names []string) {
	for _, input := range in.all {
		name := input.Name
		if name == "" {
			name = input.Key
		}
		names = append(names, name)
		for _, inner := range in.reader.Writable(input.Field).Fields {
			names = append(names, name+"."+inner.Name)
		}
	}
	return names
}

// isFreeForm reports whether a body that the spec does not describe could carry the field past a rule.
func (in *inputs) isFreeForm(f *field) bool {
	return (in.form == tool.AnyFields || in.form == tool.AnyText) && f.steps != nil && f.declared != inPath
}
