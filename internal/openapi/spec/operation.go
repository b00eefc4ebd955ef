package spec

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/getkin/kin-openapi/openapi3"

	"specgate/internal/base/jsontree"
)

// Operation is what the index knows of one operation.
type Operation struct {
	Method string
	// Path is the spec's key, without the base path.
	Path string
	ID   string
	// Name is the tool's name where a pruned spec fixes it.
	Name string
	// Omitted marks what a pruned spec keeps only so that no path value reaches it.
	Omitted bool

	doc            *Document
	file, itemFile *file
	node, item     *node

	mu     sync.Mutex
	detail *Detail
}

// Detail is what a request to an operation needs, in OpenAPI 3 terms whatever the spec's version.
type Detail struct {
	// Route is the path to send, without the query or fragment that some specs put in their keys.
	Route string
	// FixedQuery is the constant part of such a query.
	FixedQuery string
	Parameters []*Parameter
	// Body is nil if the operation takes none.
	Body *Body
	// Repairs say what the spec got wrong and how it was read.
	Repairs []string
}

func (o *Operation) String() string { return o.Method + " " + o.Path }

// Document returns the spec that holds the operation.
func (o *Operation) Document() *Document { return o.doc }

// Summary returns the spec's summary, markup and all.
func (o *Operation) Summary() string { return o.prose("summary") }

// Description returns the spec's description, markup and all.
func (o *Operation) Description() string { return o.prose("description") }

func (o *Operation) prose(name string) string {
	return cmp.Or(o.node.child(name).text(), o.item.child(name).text())
}

// Tags returns the operation's tags.
func (o *Operation) Tags() (names []string) {
	tags := o.node.child("tags")
	if tags == nil {
		return nil
	}
	if tags.text() != "" {
		return []string{tags.text()}
	}
	for part := range jsontree.CompactParts(tags.raw) {
		if name := (&node{raw: part.Value}).text(); name != "" && part.Name == nil {
			names = append(names, name)
		}
	}
	return names
}

// field returns one of the operation's fields, or else the document's.
func (o *Operation) field(name string) *jsontree.Value {
	return cmp.Or(o.doc.optional(o.file, o.node.child(name)), o.doc.optional(o.doc.main, o.doc.main.root.child(name)))
}

// Load returns the operation's detail, which is kept and must not be changed.
func (o *Operation) Load() (*Detail, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.detail != nil {
		return o.detail, nil
	}
	detail, err := o.Read()
	o.detail = detail
	return detail, err
}

// Read is Load for one who goes through every operation once, and keeps nothing.
func (o *Operation) Read() (*Detail, error) {
	detail := &Detail{}
	declared, err := o.declaredParameters()
	if err != nil {
		return nil, err
	}
	detail.readParameters(o.doc, declared)
	detail.readRoute(o.Path)
	detail.Body, err = o.readBody(declared)
	if err != nil {
		return nil, fmt.Errorf("request body: %w", err)
	}
	return detail, nil
}

// declaredParameters returns the path item's parameters, overridden and followed by the operation's.
func (o *Operation) declaredParameters() ([]*jsontree.Value, error) {
	var declared jsontree.Builder
	for _, source := range []struct {
		in *file
		n  *node
	}{{o.itemFile, o.item}, {o.file, o.node}} {
		list, err := o.doc.value(source.in, source.n.child("parameters"))
		if err == nil {
			list, err = o.doc.Follow(list)
		}
		if err != nil {
			return nil, fmt.Errorf("parameters: %w", err)
		}
		for _, item := range list.Items() {
			parameter, err := o.doc.Follow(item)
			if err != nil {
				return nil, fmt.Errorf("parameters: %w", err)
			}
			if description := item.Get("description"); parameter != item && description != nil {
				parameter = parameter.Without("description").Add("description", description)
			}
			in, name := location(parameter), parameter.Get("name").Text()
			if in == openapi3.ParameterInHeader {
				name = strings.ToLower(name)
			}
			declared.Set(in+" "+name, parameter)
		}
	}
	var parameters []*jsontree.Value
	for _, member := range declared.Object().Members() {
		parameters = append(parameters, member.Value)
	}
	return parameters, nil
}

func location(parameter *jsontree.Value) string {
	return strings.ToLower(strings.TrimSpace(parameter.Get("in").Text()))
}

// Extension returns one of the operation's x- fields, or nil. Of the spec's, pruning keeps only x-ms-pageable.
func (o *Operation) Extension(name string) *jsontree.Value {
	return o.doc.optional(o.file, o.node.child(name))
}
