package plan

import (
	"slices"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/api"
	"specgate/internal/core/change"
	"specgate/internal/openapi/tool"
)

// edit returns the write as a change to the record in a reply.
func (t target) edit(reply *jsontree.Value) (change.Frame, change.Edit) {
	body, mediaType := t.Body()
	frame := change.FrameOf(reply, body, t.noun())
	if sent := body.Members(); len(sent) == 1 && sent[0].Value.Kind() == jsontree.Object {
		frame = t.wrapping(t.tool(), frame, frame.Record(reply))
	}
	edit := change.Edit{Style: change.StyleOf(t.method(), mediaType, body), Sent: frame.Fields(body), Noun: t.noun()}
	edit.Writable = t.writable(t.op, frame)
	frame = frame.Seeking(t.declared(edit.Writable, t.op), reply)
	edit.MayKeep = t.isNeededToCreate(edit.LeftOut(frame.Record(reply)))
	return frame, edit
}

// sample returns the reply of the record's read as the spec has it, or nil.
func (t target) sample() *jsontree.Value {
	if t.reader == nil {
		return nil
	}
	return t.reader.Sample()
}

// declared returns what the spec says of writable fields. Their types are those of op, which may be nil.
func (t target) declared(writable []string, op *api.Operation) change.Declared {
	takesID := func(name string) bool {
		if op == nil {
			return false
		}
		made, err := t.session.Grant.Tool(op)
		if err != nil {
			return false
		}
		schema := made.BodyFieldSchema(name)
		return schema.Get("format").Text() == "uuid" || slices.Contains(schema.Get("type").Texts(), "integer")
	}
	return change.Declared{Writable: writable, TakesID: takesID, Sample: t.sample}
}

// isNeededToCreate reports whether no record is made without one of these fields. A PUT that may leave it out is
// then most likely for some fields only.
func (t target) isNeededToCreate(fields []string) bool {
	if fields == nil {
		return false
	}
	creator := t.creator()
	if creator == nil || creator == t.op {
		return false
	}
	made, err := t.session.Grant.Tool(creator)
	return err == nil && slices.ContainsFunc(fields, made.NeedsField)
}

// writable returns the record's fields that an operation declares, or nil if it does not say.
func (t target) writable(op *api.Operation, frame change.Frame) []string {
	made, err := t.session.Grant.Tool(op)
	if err != nil {
		return nil
	}
	if frame.Wrapper() == "" {
		return made.BodyFields()
	}
	return fieldsWithin(made, frame.Wrapper())
}

// wrapping returns the frame for a tool's body, which may hold all of a record's fields in one.
func (t target) wrapping(made *tool.Tool, frame change.Frame, record *jsontree.Value) change.Frame {
	declared := made.BodyFields()
	if len(declared) != 1 || record == nil || record.Get(declared[0]) != nil {
		return frame
	}
	if frame.Record(t.sample()).Get(declared[0]) != nil { // it is only empty
		return frame
	}
	return frame.Wrapping(declared[0], fieldsWithin(made, declared[0]), record, t.noun())
}

func fieldsWithin(made *tool.Tool, holder string) (names []string) {
	for _, field := range made.BodyFieldSchema(holder).Get("properties").Members() {
		names = append(names, field.Name)
	}
	return names
}
