package tool

import (
	"fmt"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/openapi/request"
)

// checkParameter refuses what would compete with a pin, as filter[teamId] does with teamId, however it is nested.
func (t *Tool) checkParameter(a *argument, value *jsontree.Value) error {
	pins := slices.Clone(t.policy.Pins)
	for _, pinned := range t.pins {
		pins = append(pins, jsontree.Member{Name: pinned.wireName, Value: pinned.pinned})
	}
	if !a.inPath() && competes(pins, a.wireName, value) {
		return request.GuardedKey(a.Name, a.wireName)
	}
	if key := findRival(pins, value); key != "" {
		return request.GuardedKey(a.Name, key)
	}
	return nil
}

// checkBody refuses what would compete with a pin. A caller's pins fence a tenant,
// so they hold at any depth; an entry's hold for the body's own fields.
func (t *Tool) checkBody(body *jsontree.Value) error {
	for _, field := range body.Members() {
		if t.isPinned(field.Name) || t.evadesCorrection(field.Name) {
			return request.GuardedKey(bodyArgument, field.Name)
		}
	}
	if key := findRival(t.policy.Pins, body); key != "" {
		return request.GuardedKey(bodyArgument, key)
	}
	for _, operation := range body.Items() {
		if err := t.checkPatchOperation(operation); err != nil {
			return err
		}
	}
	return nil
}

// checkPatchOperation knows that a JSON Patch names fields in its values.
func (t *Tool) checkPatchOperation(operation *jsontree.Value) error {
	if !IsPatchOperation(operation) {
		return nil
	}
	if key := keyGivenTwice(operation); key != "" {
		return fmt.Errorf("%s: a step of the JSON Patch has %s twice, in two letter cases; keep one", bodyArgument, key)
	}
	path := operation.GetInAnyCase("path").Text()
	for _, pointer := range []string{path, operation.GetInAnyCase("from").Text()} {
		steps := strings.Split(strings.TrimPrefix(pointer, "/"), "/")
		isCorrected := slices.Contains(t.corrected, text.Fold(steps[0]))
		if t.isPinned(steps[0]) || isCorrected || competes(t.policy.Pins, strings.Join(steps, "."), nil) {
			return request.GuardedKey(bodyArgument, pointer)
		}
	}
	isWhole := path == ""
	if isWhole && (t.pins != nil || t.corrected != nil) {
		return request.GuardedKey(bodyArgument, "")
	}
	return nil
}

// IsPatchOperation reports whether a value is a step of a JSON Patch. Once checked, it has each key only once.
func IsPatchOperation(value *jsontree.Value) bool {
	return value.GetInAnyCase("op") != nil && value.GetInAnyCase("path") != nil
}

// keyGivenTwice finds what one server would read in one way, and the next in another.
func keyGivenTwice(operation *jsontree.Value) string {
	for _, key := range []string{"op", "path", "from", "value"} {
		isOther := func(m jsontree.Member) bool {
			return strings.EqualFold(m.Name, key) && m.Value != operation.GetInAnyCase(key)
		}
		if slices.ContainsFunc(operation.Members(), isOther) {
			return key
		}
	}
	return ""
}

// evadesCorrection finds a field that the entry hides, and another spelling of one that it limits.
func (t *Tool) evadesCorrection(name string) bool {
	return t.corrected != nil && slices.Contains(t.corrected, text.Fold(name)) && !slices.Contains(t.body.offered, name)
}

func (t *Tool) isPinned(name string) bool {
	return slices.ContainsFunc(t.pins, func(a *argument) bool { return text.Fold(a.wireName) == text.Fold(name) })
}

// findRival returns a key, at any depth of value, that competes with one of the pins.
func findRival(pins []jsontree.Member, value *jsontree.Value) (key string) {
	if len(pins) == 0 {
		return ""
	}
	value.Contains(func(name string, inner *jsontree.Value) bool {
		if competes(pins, name, inner) {
			key = name
		}
		return key != ""
	})
	return key
}

// competes reports whether some step of a key names a pin, and the key does more than repeat the pin's value.
func competes(pins []jsontree.Member, key string, value *jsontree.Value) bool {
	steps := append(request.KeyPath(key), key)
	for _, pin := range pins {
		name := text.Fold(pin.Name)
		for i, step := range steps {
			endsKey := i >= len(steps)-2
			if name != "" && text.Fold(step) == name && (!endsKey || !repeats(value, pin.Value)) {
				return true
			}
		}
	}
	return false
}

func repeats(value, pin *jsontree.Value) bool {
	if value.IsContainer() || pin.IsContainer() {
		return value != nil && value.String() == pin.String()
	}
	return value != nil && (value.Text() == pin.Text() || value.Text() == pin.Written())
}
