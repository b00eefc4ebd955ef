package spec

import (
	"cmp"
	"path"
	"strings"

	"specgate/internal/base/jsontree"
)

// xmlRootKey holds, in a pruned spec, a name that may have come from a schema which now has another.
const xmlRootKey = "x-specgate-xml-root"

// IsXML reports whether a media type is XML's, or that of one of its languages.
func IsXML(mediaType string) bool {
	essence := Essence(mediaType)
	return strings.HasSuffix(essence, "/xml") || strings.HasSuffix(essence, "+xml")
}

// XMLRoot returns the name of the outermost element of the operation's XML body, or "" if the spec gives none.
func (o *Operation) XMLRoot() string {
	if o.doc.IsPruned() {
		return o.Extension(xmlRootKey).Text()
	}
	detail, err := o.Load()
	if err != nil || detail.Body == nil {
		return ""
	}
	for _, body := range append([]*Body{detail.Body}, detail.Body.Others...) {
		if !IsXML(body.MediaType) {
			continue
		}
		name := o.doc.XML(body.Schema).Get("name").Text()
		if reference := body.Schema.Get("$ref").Text(); strings.Contains(reference, "#/") {
			return cmp.Or(name, path.Base(reference))
		}
		return name
	}
	return ""
}

// XML returns what a schema says of its form in XML, or nil.
func (d *Document) XML(source *jsontree.Value) *jsontree.Value {
	found := source.Get("xml") // it may stand beside a reference
	for _, part := range d.SchemaParts(source) {
		found = cmp.Or(found, part.Get("xml"))
	}
	return found
}

// SchemaParts returns a schema and those that it is made of, in any branch, with their references followed.
func (d *Document) SchemaParts(source *jsontree.Value) []*jsontree.Value {
	return (&sampler{doc: d, budget: maxSampleSchemas}).parts(source, nil)
}
