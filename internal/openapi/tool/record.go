package tool

import (
	"context"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
)

// NameOf returns the name of the argument that the API calls so, or "".
func (t *Tool) NameOf(wireName string) string {
	if i := slices.IndexFunc(t.arguments, func(a *argument) bool { return a.wireName == wireName }); i >= 0 {
		return t.arguments[i].Name
	}
	return ""
}

// ParameterName is NameOf for a parameter in one place, such as the path.
func (t *Tool) ParameterName(in, wireName string) string {
	for _, a := range t.arguments {
		if a.role == asParameter && a.parameter.In == in && a.wireName == wireName {
			return a.Name
		}
	}
	return ""
}

// Needs reports whether every call must give the argument.
func (t *Tool) Needs(name string) bool {
	a := t.byName()[name]
	return a != nil && t.needs(a)
}

// BodyFields returns the fields of the body that the spec declares and a call may give. With none, any may do.
func (t *Tool) BodyFields() []string {
	if t.body == nil {
		return nil
	}
	return t.body.offered
}

// WithBody returns a call's parameters with the arguments that send this body. A nil body leaves only the parameters.
func (t *Tool) WithBody(arguments, body *jsontree.Value) *jsontree.Value {
	made := jsontree.NewObject()
	for _, given := range arguments.Members() {
		if a := t.byName()[given.Name]; a != nil && a.role == asParameter {
			made.Add(given.Name, given.Value)
		}
	}
	names := map[string]string{}
	for _, a := range t.arguments {
		switch {
		case a.role == asBody, a.role == asPatch && body.Kind() == jsontree.Array:
			return made.Add(a.Name, t.withoutPins(body))
		case a.role == asBodyField:
			names[a.wireName] = a.Name
		}
	}
	for _, field := range t.withoutPins(body).Members() {
		if name, isDeclared := names[field.Name]; isDeclared {
			made.Set(name, field.Value)
		} else {
			made.Set(field.Name, field.Value)
		}
	}
	return made
}

func (t *Tool) withoutPins(body *jsontree.Value) *jsontree.Value {
	for _, a := range t.pins {
		if a.role == asBodyField && body.Kind() == jsontree.Object {
			body = body.Without(a.wireName)
		}
	}
	return body
}

// PathArguments returns the names of the arguments that fill the path.
func (t *Tool) PathArguments() (names []string) {
	for _, a := range t.arguments {
		if a.inPath() {
			names = append(names, a.Name)
		}
	}
	return names
}

func (t *Tool) bodyField(wireName string) *argument {
	i := slices.IndexFunc(t.arguments, func(a *argument) bool { return a.role == asBodyField && a.wireName == wireName })
	if i < 0 {
		return nil
	}
	return t.arguments[i]
}

// BodyFieldSchema returns the schema of a field of the body as it is shown, or nil.
func (t *Tool) BodyFieldSchema(wireName string) *jsontree.Value {
	properties := t.Schema().Get("properties")
	if a := t.bodyField(wireName); a != nil {
		return properties.Get(a.Name)
	}
	return properties.Get(bodyArgument).Get("properties").Get(wireName)
}

// TakesFileAt reports whether a field of the body is an upload.
func (t *Tool) TakesFileAt(wireName string) bool {
	form := t.body.form()
	return form != nil && slices.Contains(form.Files, wireName)
}

// NeedsField reports whether a body must have this field.
func (t *Tool) NeedsField(wireName string) bool {
	if a := t.bodyField(wireName); a != nil {
		return a.Required || a.neededWithBody
	}
	return slices.Contains(t.Schema().Get("properties").Get(bodyArgument).Get("required").Texts(), wireName)
}

// AcceptsField reports whether a field of the body may have this value, whatever the other fields are.
func (t *Tool) AcceptsField(ctx context.Context, wireName string, value *jsontree.Value) bool {
	values, _ := t.repair(ctx, t.WithBody(nil, jsontree.NewObject().Add(wireName, value)))
	place := wireName
	if a := t.bodyField(wireName); a != nil {
		place = a.Name
	} else if values.Get(bodyArgument) != nil {
		place = bodyArgument + "." + wireName
	}
	isAboutIt := func(problem string) bool {
		rest, isAtPlace := strings.CutPrefix(problem, place)
		return isAtPlace && strings.IndexAny(rest, ":.[") == 0
	}
	return !slices.ContainsFunc(t.invalid(ctx, values), isAboutIt)
}
