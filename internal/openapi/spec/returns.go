package spec

import (
	"cmp"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/openapi/schema"
)

// Returns gives the schema of a successful reply, or nil if the spec has none. Its references are the Document's.
func (o *Operation) Returns() *jsontree.Value {
	if o.doc.IsPruned() { // its responses hold only the way to secrets
		return o.Extension(returnsKey)
	}
	responses := o.responses()
	successes := slices.DeleteFunc(slices.Clone(responses.Members()), func(status jsontree.Member) bool {
		return !strings.HasPrefix(status.Name, "2")
	})
	if len(successes) == 0 { // beside a success, the default describes errors
		return o.doc.replySchema(responses.Get("default"))
	}
	slices.SortStableFunc(successes, func(a, b jsontree.Member) int { return cmp.Compare(a.Name, b.Name) })
	for _, status := range successes {
		if found := o.doc.replySchema(status.Value); found != nil {
			return found
		}
	}
	return nil
}

// replySchema returns the schema of the media type that a call would ask for.
func (d *Document) replySchema(response *jsontree.Value) *jsontree.Value {
	response, _ = d.Follow(response)
	offered := slices.Clone(response.Get("content").Members())
	slices.SortStableFunc(offered, func(a, b jsontree.Member) int { return compareMediaTypes(a.Name, b.Name) })
	if len(offered) == 0 {
		return response.Get("schema")
	}
	media, _ := d.Follow(offered[0].Value)
	if item := media.Get("itemSchema"); item != nil && media.Get("schema") == nil {
		return schema.OfType("array").Add("items", item)
	}
	return media.Get("schema")
}

// TellsCreationApart reports whether the operation lists both 200 and 201, so that a 200 has made nothing new.
func (o *Operation) TellsCreationApart() bool {
	return o.responses().Get("200") != nil && o.responses().Get("201") != nil
}
