package change

import (
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
)

const (
	envelopeNames = "data result record item resource entity object response payload"
	// besideNames may stand next to a record in its envelope.
	besideNames = "ok success status code message meta metadata links errors error included warnings requestid"
	// titleNames hold what a person calls a record, the best first.
	titleNames = "title subject displayname fullname name summary label login username email key"
)

func isOneOf(name, names string) bool { return slices.Contains(strings.Fields(names), text.Fold(name)) }

// Frame says where a record's fields are in a reply, and in a body that writes them.
type Frame struct {
	envelope Path
	// wrapper is the body's field that holds them all, or "".
	wrapper string
	// whole is the body's one field, where the reply is no object but that field's value.
	whole string
	// Of the writable fields, the sought ones are not at the record's top. They may be in its sections.
	spec             Declared
	writable         map[string]bool
	sought, sections []string
}

// FrameOf finds the frame from a record as it was read, and a body, which may be nil. The noun is the path's.
func FrameOf(reply, body *jsontree.Value, noun string) Frame {
	sent := body.Members()
	if !isObject(reply) {
		if len(sent) == 1 && reply.Kind() == sent[0].Value.Kind() {
			return Frame{whole: sent[0].Name}
		}
		return Frame{}
	}
	var f Frame
	for name := envelopeOf(reply, noun); name != ""; name = envelopeOf(reply, noun) {
		isWrittenAsField := body.Get(name) != nil && len(sent) > 1
		if isWrittenAsField {
			return f
		}
		f.envelope, reply = f.envelope.child(name), reply.Get(name)
	}
	if len(sent) == 1 && isObject(sent[0].Value) && reply.Get(sent[0].Name) == nil && f.wraps(sent[0].Name, noun) {
		f.wrapper = sent[0].Name
	}
	return f
}

// envelopeOf returns the name of the field that holds a reply's record, or "" if the reply is the record.
func envelopeOf(reply *jsontree.Value, noun string) (name string) {
	for _, member := range reply.Members() {
		isNamedSo := isOneOf(member.Name, envelopeNames) || isNoun(member.Name, noun)
		switch {
		case name == "" && isObject(member.Value) && isNamedSo:
			name = member.Name
		case !isOneOf(member.Name, besideNames):
			return ""
		}
	}
	return name
}

// ownFields returns the part of a record that holds its id and its own fields, and that part's name. Most records are
// that part themselves. Some keep it in one field, beside others that can be written: {"data": …, "permissions": …}.
func ownFields(record *jsontree.Value) (name string, fields *jsontree.Value) {
	if hasOneOf(record, "id uid uuid name key apiversion") {
		return "", record
	}
	for _, member := range record.Members() {
		if isOneOf(member.Name, envelopeNames) && member.Value.Get("id").Text() != "" {
			return member.Name, member.Value
		}
	}
	return "", record
}

func (f Frame) wraps(name, noun string) bool {
	return slices.Contains(f.envelope, name) || isOneOf(name, envelopeNames) || isNoun(name, noun)
}

// isNoun reports whether a name is the singular of a path's noun, or that noun itself.
func isNoun(name, noun string) bool {
	name, noun = text.Fold(name), text.Fold(noun)
	forms := []string{name, name + "s", name + "es", strings.TrimSuffix(name, "y") + "ies"}
	return name != "" && slices.Contains(forms, noun)
}

// Wrapping returns the frame for a body whose only field, with these inside it, is none of the record's.
func (f Frame) Wrapping(lone string, inside []string, record *jsontree.Value, noun string) Frame {
	shared := len(inside) - len(lacking(inside, record))
	holdsOwnFields := shared > 2 && 2*shared >= len(inside) // any two records may share an id and a name
	if holdsOwnFields || f.wraps(lone, noun) {
		f.wrapper = lone
	}
	return f
}

// Wrapper returns the one field of a body that holds all the record's, or "".
func (f Frame) Wrapper() string { return f.wrapper }

// Record returns the record in a reply, with its fields as a write names them; or nil.
func (f Frame) Record(reply *jsontree.Value) *jsontree.Value { return f.gathered(f.unwrapped(reply)) }

func (f Frame) unwrapped(reply *jsontree.Value) *jsontree.Value {
	if f.whole != "" && reply != nil && !isObject(reply) {
		return jsontree.NewObject().Add(f.whole, reply)
	}
	if record := f.envelope.In(reply); isObject(record) {
		return record
	}
	return nil
}

// Reply is the reverse of Record, within an earlier reply.
func (f Frame) Reply(earlier, record *jsontree.Value) *jsontree.Value {
	return f.InEnvelope(earlier, f.scattered(record))
}

// InEnvelope puts a record, as the API gave it, into an earlier reply.
func (f Frame) InEnvelope(earlier, record *jsontree.Value) *jsontree.Value {
	if f.whole != "" {
		return record.Get(f.whole)
	}
	return f.envelope.Set(earlier, record)
}

// Fields returns the record's fields in a body.
func (f Frame) Fields(body *jsontree.Value) *jsontree.Value {
	if f.wrapper != "" {
		return body.Get(f.wrapper)
	}
	return body
}

// Body is the reverse of Fields.
func (f Frame) Body(fields *jsontree.Value) *jsontree.Value {
	if f.wrapper != "" {
		return jsontree.NewObject().Add(f.wrapper, fields)
	}
	return fields
}

// Name returns what a person would call a record, or "".
func Name(record *jsontree.Value) string {
	_, record = ownFields(record)
	for _, holder := range []*jsontree.Value{record, record.Get("metadata"), record.Get("attributes")} {
		for _, wanted := range strings.Fields(titleNames) {
			for _, member := range holder.Members() {
				if text.Fold(member.Name) == wanted && member.Value.Text() != "" && !IsHidden(member.Value) {
					return text.Clip(text.Line(member.Value.Text()), 80)
				}
			}
		}
	}
	return ""
}
