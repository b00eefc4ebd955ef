package surface

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/mark3labs/mcp-go/mcp"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/api"
)

// offer is one tool, whether an operation or specgate's own.
type offer struct {
	// definition may be shared with other views, and must not be changed.
	definition *mcp.Tool
	serve      func(context.Context, invocation) Answer
	// target returns the operation that a call leads to, and its arguments. It is nil where there is no one request.
	target func(arguments *jsontree.Value) (*api.Operation, *jsontree.Value, error)
	// unlisted marks a tool that is answered only because another instance may have listed it.
	unlisted bool
}

// reach is the most that one of specgate's own tools does to the API.
type reach int

const (
	staysHere reach = iota
	readsAPI
	changesAPI
)

// defineOwn returns one of specgate's own tools, under a name that no operation has.
func (v *View) defineOwn(name, description, schema string, does reach) *mcp.Tool {
	return define(v.freeName(name), description, schema, does)
}

func define(name, description, schema string, does reach) *mcp.Tool {
	t := mcp.NewToolWithRawSchema(name, description, json.RawMessage(schema))
	readOnly, openWorld := does != changesAPI, does != staysHere
	t.Annotations = mcp.ToolAnnotation{
		ReadOnlyHint: &readOnly, DestructiveHint: new(!readOnly), IdempotentHint: &readOnly, OpenWorldHint: &openWorld,
	}
	return &t
}

// freeName returns what one of specgate's own tools is called here. An operation keeps its own name.
func (v *View) freeName(name string) string {
	for v.Lookup(name) != nil {
		name = "specgate_" + name
	}
	return name
}

func (v *View) offerOperation(op *api.Operation, definition *mcp.Tool) *offer {
	return &offer{
		definition: definition,
		serve:      func(ctx context.Context, in invocation) Answer { return v.callOperation(ctx, in, op) },
		target: func(arguments *jsontree.Value) (*api.Operation, *jsontree.Value, error) {
			return op, arguments, nil
		},
	}
}

// table is a view's tools.
type table struct {
	byName map[string]*offer
	// listed is what a client is shown.
	listed []*mcp.Tool
	// bytes is about how large the listed operations are.
	bytes int
	// These say whether the operations are listed, and the tools of dynamic mode.
	explicit, dynamic bool
}

func (t *table) add(offers ...*offer) {
	if t.byName == nil {
		t.byName = map[string]*offer{}
	}
	for _, o := range offers {
		t.byName[o.definition.Name] = o
		if !o.unlisted {
			t.listed = append(t.listed, o.definition)
		}
	}
}

// find returns the tool of this name, or else the caller's operation whatever the mode.
func (v *View) find(name string) (*offer, error) {
	if found := v.table().byName[name]; found != nil {
		return found, nil
	}
	op, err := v.Find(name)
	if err != nil {
		return nil, err
	}
	return v.offerOperation(op, nil), nil
}

// Answers reports whether a client may call a tool by this name. For any other, it is told that there is none.
func (v *View) Answers(name string) bool {
	if v.table().byName[name] != nil || v.Awaits(name) != nil {
		return true
	}
	return v.Lookup(name) != nil && (v.table().explicit || v.modeMayDiffer())
}

// Target returns the operation that Call would reach, and the arguments that it would get.
func (v *View) Target(name string, arguments *jsontree.Value) (*api.Operation, *jsontree.Value, error) {
	found, err := v.find(name)
	if err != nil {
		return nil, nil, err
	}
	if found.target == nil {
		return nil, nil, errors.New(name + " sends no request of its own, and so has no one request to show")
	}
	return found.target(arguments)
}
