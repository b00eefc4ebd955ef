package tool

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/request"
	"specgate/internal/openapi/schema"
	"specgate/internal/openapi/spec"
)

// offeredBodies returns the body in each media type that a call may take, the usual one first.
// An entry's contentType leaves only that one.
func (t *Tool) offeredBodies() []*spec.Body {
	var offered []*spec.Body
	if t.detail.Body != nil {
		offered = append([]*spec.Body{t.detail.Body}, t.detail.Body.Others...)
	}
	wanted := t.Entry.ContentType
	if wanted == "" || offered == nil && !t.mayHaveBody() {
		return offered
	}
	chosen := *cmp.Or(findBody(offered, spec.Essence(wanted)), t.detail.Body, &spec.Body{})
	chosen.MediaType, chosen.Offered = wanted, ""
	return []*spec.Body{&chosen}
}

func (t *Tool) mayHaveBody() bool {
	return t.Operation.Method != http.MethodGet && t.Operation.Method != http.MethodHead
}

func findBody(offered []*spec.Body, essence string) *spec.Body {
	for _, b := range offered {
		if spec.Essence(b.MediaType) == essence {
			return b
		}
	}
	return nil
}

const (
	jsonPatch      = "application/json-patch+json"
	mergePatch     = "application/merge-patch+json"
	strategicPatch = "application/strategic-merge-patch+json"
)

// usualBody returns the one that an object is sent in. That is no JSON Patch while there is a choice. Kubernetes'
// strategic patch comes first, as in kubectl: a plain merge patch of one container would erase its other fields.
func usualBody(offered []*spec.Body) *spec.Body {
	switch spec.Essence(offered[0].MediaType) {
	case jsonPatch, mergePatch:
		i := slices.IndexFunc(offered, func(b *spec.Body) bool {
			return spec.KindOf(b.MediaType) == spec.JSON && spec.Essence(b.MediaType) != jsonPatch
		})
		return cmp.Or(findBody(offered, strategicPatch), offered[max(i, 0)])
	default:
		return offered[0]
	}
}

// anyPatch is the schema of a JSON Patch, for specs that call one an object.
const anyPatch = `{"type":"array","description":"A JSON Patch.","items":{"required":["op","path"],"properties":{
	"op":{"enum":["add","remove","replace","move","copy","test"]},
	"path":{"type":"string"},"from":{"type":"string"},"value":{}}}}`

// findPatch notes a JSON Patch among the offered types. ASP.NET offers that type for every body, and means plain JSON.
func (b *body) findPatch(reader *schema.Reader, offered []*spec.Body, method string) {
	found := findBody(offered, jsonPatch)
	if found == nil {
		return
	}
	outline := reader.Outline(found.Schema)
	describesPatch := func(field schema.Field) bool { return field.Name == "op" || field.Name == "operations" }
	switch {
	case slices.Contains(outline.Types, "array"):
		b.patch = found
	case method == http.MethodPatch && (outline.Fields == nil || slices.ContainsFunc(outline.Fields, describesPatch)):
		b.patch = new(*found)
		b.patch.Schema, _ = jsontree.Parse([]byte(anyPatch))
	}
}

// offersPatch reports whether a JSON Patch needs a place of its own among the arguments.
func (t *Tool) offersPatch() bool {
	b := t.body
	return b.patch != nil && !slices.Contains(b.outline.Types, "array") && !t.pinsBody() &&
		!schema.Constrains(t.bodyCorrection())
}

// findFileTypes notes what a body that is one file may be sent as.
func (b *body) findFileTypes(offered []*spec.Body) {
	for _, other := range offered {
		if other.Offered != "" {
			b.FileTypes = append(b.FileTypes, other.Offered)
		}
	}
}

// findFiles names the parts of a multipart body that are files. Besides what
// the schema calls binary, its encoding may say so, and since 3.1 its silence.
func findFiles(reader *schema.Reader, form *request.Body, fields []schema.Field) {
	form.Files, form.MapHoldsFiles = reader.FileFields(form.Schema)
	form.NestedFiles = reader.NestedFiles(form.Schema)
	form.IsFile = fields == nil && !form.IsList() && reader.HoldsFile(schema.Field{Source: form.Schema})
	for i, field := range fields {
		contentType := cmp.Or(form.Encoding[field.Name], &openapi3.Encoding{}).ContentType
		binary := contentType != "" && spec.KindOf(contentType) == spec.Binary
		if !binary && (contentType != "" || !form.UntypedIsBinary) {
			continue
		}
		if file := reader.AsFile(field.Source, binary); file != nil {
			fields[i].Source, form.Files = file, append(form.Files, field.Name)
		}
	}
}

// findUpload notes the multipart form that is offered beside the usual type, for the calls that give a file.
// A field that the usual type has a way to carry, as a link or as base64, is left to that type.
func (b *body) findUpload(reader *schema.Reader, offered []*spec.Body) {
	found := findBody(offered, "multipart/form-data")
	if found == nil || b.outline.Fields == nil {
		return
	}
	b.upload = &request.Body{Body: found}
	for _, field := range b.outline.Fields {
		if reader.HoldsFile(field) {
			b.upload.Files = append(b.upload.Files, field.Name)
		}
	}
	form, fields := request.Body{Body: found}, reader.Outline(found.Schema).Fields
	findFiles(reader, &form, fields)
	for _, field := range fields {
		isUsual := slices.ContainsFunc(b.outline.Fields, func(usual schema.Field) bool { return usual.Name == field.Name })
		if !isUsual && slices.Contains(form.Files, field.Name) {
			field.Required, field.Occasional = false, true
			b.outline.Fields, b.upload.Files = append(b.outline.Fields, field), append(b.upload.Files, field.Name)
		}
	}
}

// settleFiles lets the entry's corrections say which fields of a form are files.
func (t *Tool) settleFiles(reader *schema.Reader) {
	form := t.body.form()
	if form == nil {
		return
	}
	form.Declared = t.body.Declared
	for _, a := range t.arguments {
		if a.role != asBodyField {
			continue
		}
		if schema.Constrains(a.Correction) {
			form.Files = slices.DeleteFunc(form.Files, func(name string) bool { return name == a.wireName })
			if reader.HoldsFile(a.Field) {
				form.Files = append(form.Files, a.wireName)
			}
		} else if either := reader.OrUpload(a.Source); either != nil && t.body.outline.Rule == nil {
			a.Source, form.MaybeFiles = either, append(form.MaybeFiles, a.wireName)
		}
	}
}

// form returns the body as a multipart form, or nil if it cannot be one.
func (b *body) form() *request.Body {
	switch {
	case b == nil:
		return nil
	case spec.KindOf(b.MediaType) == spec.Multipart:
		return &b.Body
	default:
		return b.upload
	}
}

func (b *body) takesFiles() bool { return b.form() != nil || b != nil && b.IsFile }

// holding returns the body with a value, in the media type that fits what the value is.
func (b *body) holding(value *jsontree.Value) *request.Body {
	chosen := b.Body
	isOther := func(item *jsontree.Value) bool { return !IsPatchOperation(item) }
	takesList := slices.Contains(b.outline.Types, "array")
	switch {
	case b.patch != nil && value.Kind() == jsontree.Array && (!takesList || !slices.ContainsFunc(value.Items(), isOther)):
		chosen = request.Body{Body: b.patch}
	case b.upload != nil && slices.ContainsFunc(value.Members(), b.upload.HoldsFile):
		chosen = *b.upload
	}
	chosen.Value = value
	return &chosen
}

// offerXML lets a call give, in place of a document, the value from which the spec says how to write one. The body
// stays one argument, whose fields no pin or correction reaches.
func (b *body) offerXML(op *spec.Operation, declared *jsontree.Value) {
	if !spec.IsXML(b.MediaType) || declared == nil {
		return
	}
	if root := op.XMLRoot(); root != "" {
		b.XML = &request.XML{Document: op.Document(), Schema: declared, Root: root}
		b.Schema = schema.AnyOf(declared, b.Schema)
	}
}

// substituteSchema returns what to ask for where the spec's schema is not what can be sent.
func (b *body) substituteSchema(reader *schema.Reader) *jsontree.Value {
	isList := slices.Contains(b.outline.Types, "array")
	structured := isList || slices.Contains(b.outline.Types, "object")
	switch kind := spec.KindOf(b.MediaType); kind {
	case spec.Binary:
		return schema.OfType("file")
	case spec.Form, spec.Multipart:
		takesOther := isList && b.IsList() || !b.outline.IsObject() && reader.HoldsFile(schema.Field{Source: b.Schema})
		if !b.outline.IsObject() && (kind == spec.Form || !takesOther) {
			return schema.OfType("object")
		}
	case spec.Text:
		// JSON is both YAML and plain text; for XML and the rest, the model writes the document.
		takesJSON := strings.Contains(b.MediaType, "yaml") || spec.Essence(b.MediaType) == "text/plain"
		if b.outline.Types == nil || structured && !takesJSON {
			return schema.OfType("string")
		}
	case spec.JSON, spec.JSONLines:
	}
	return nil
}
