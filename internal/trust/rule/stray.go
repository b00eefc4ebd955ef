package rule

// A body may have fields that the spec does not declare, and the API may read a limited value from within one, as a
// batch's {"keys": [1], "data": {"amount": 900}} has it. So a rule looks for its names at every depth of such a field.

import (
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
)

// mostStraySteps bounds the work on a key of many steps.
const mostStraySteps = 16

func (in *inputs) addStrays(s *sent) {
	if in.TakesPatch() {
		return
	}
	for _, p := range s.parts {
		if p.place == inBody {
			s.addStraysIn(p.value, in.bodyKeys)
		}
	}
}

func (s *sent) addStraysIn(value *jsontree.Value, declared []string) {
	for _, item := range value.Items() {
		s.addStraysIn(item, declared)
	}
	for _, m := range value.Members() {
		if !slices.Contains(declared, m.Name) {
			s.addStray(m)
		}
	}
}

func (s *sent) addStray(m jsontree.Member) {
	steps := stepsOf(m.Name)
	for i := max(1, len(steps)-mostStraySteps); i < len(steps); i++ { // a form has it as data[amount]
		s.strays = append(s.strays, keyed(strings.Join(steps[i:], "."), m.Value))
	}
	inner := m.Value
	if inner.Kind() == jsontree.String {
		inner, _ = jsontree.Parse([]byte(inner.Text())) // a text that is no JSON holds no field
	}
	if inner.IsContainer() {
		s.strays = append(s.strays, inner)
		s.addStraysIn(inner, nil)
	}
}
