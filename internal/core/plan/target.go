package plan

import (
	"net/http"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/api"
	"specgate/internal/core/call"
	"specgate/internal/core/change"
	"specgate/internal/openapi/spec"
	"specgate/internal/openapi/tool"
)

// target is a checked write, with what the spec says of its record.
type target struct {
	*call.Prepared
	session *call.Session
	op      *api.Operation
	// reader reads the record. It is nil for a creation, and where the caller has none.
	reader *api.Operation
}

func newTarget(s *call.Session, p *call.Prepared) target {
	t := target{Prepared: p, session: s, op: p.Operation}
	isAboutRecord := t.method() != http.MethodPost || t.op.Entry.Reads != "" || lastVariable(t.path()) != ""
	if isAboutRecord && !t.op.ReadOnly {
		t.reader = s.Reader(t.op)
	}
	return t
}

func (t target) method() string { return t.op.Operation.Method }

func (t target) path() string { return t.op.Operation.Path }

func (t target) at(method, path string) *api.Operation { return t.session.Grant.At(t.op, method, path) }

// child returns the operation on one record of the collection that the write is sent to.
func (t target) child(method string) *api.Operation {
	return t.at(method, strings.TrimSuffix(t.path(), "/")+"/{}")
}

// splitPath returns a path without its last segment, and that segment.
func splitPath(path string) (parent, last string) {
	path = strings.TrimSuffix(path, "/")
	i := max(strings.LastIndex(path, "/"), 0)
	return path[:i], strings.TrimPrefix(path[i:], "/")
}

// lastVariable returns the name of the variable that ends a path, or "".
func lastVariable(path string) string {
	_, last := splitPath(path)
	if pieces := spec.SplitTemplate(last); len(pieces) == 1 && pieces[0].Variable {
		return pieces[0].Text
	}
	return ""
}

// toolOf is for an operation whose call has passed its checks, so that it has a tool.
func toolOf(s *call.Session, op *api.Operation) *tool.Tool {
	made, _ := s.Grant.Tool(op)
	return made
}

func (t target) tool() *tool.Tool { return toolOf(t.session, t.op) }

// recordIn returns the record in a reply, or nil.
func (t target) recordIn(reply *jsontree.Value) *jsontree.Value {
	return change.FrameOf(reply, nil, t.noun()).Record(reply)
}

// keyArgument returns the name of the argument that ends the path, or "".
func (t target) keyArgument() string {
	return t.tool().ParameterName("path", lastVariable(t.path()))
}

// noun returns the path's last word that is no variable.
func (t target) noun() string {
	parent, last := splitPath(t.path())
	for strings.Contains(last, "{") {
		parent, last = splitPath(parent)
	}
	return last
}

// kindOf says what the write does, given what a read of its record found.
func (t target) kindOf(before *jsontree.Value, isAbsent bool) Kind {
	body, _ := t.Body()
	switch method := t.method(); {
	case t.op.ReadOnly:
		return Action
	case method == http.MethodDelete:
		return Delete
	case method == http.MethodPut && isAbsent:
		return Create
	case method == http.MethodPost && t.reader == nil:
		return t.kindOfPost()
	case !body.IsContainer():
		return Action
	case method == http.MethodPut, method == http.MethodPatch:
		return Update
	}
	frame, edit := t.edit(before)
	isField := func(m jsontree.Member) bool { return frame.Record(before).Get(m.Name) != nil }
	if slices.ContainsFunc(edit.Sent.Members(), isField) {
		return Update
	}
	return Action
}

// kindOfPost takes a POST for a creation if the spec has paths for the records below it.
func (t target) kindOfPost() Kind {
	if t.hasRecordsBelow() {
		return Create
	}
	return Action
}

// isBatch reports whether the write is for records of the list that its path reads.
func (t target) isBatch(edit change.Edit, read *jsontree.Value) bool {
	return lastVariable(t.path()) == "" && t.op.Entry.Reads == "" && edit.IsForRows(read) && t.hasRecordsBelow()
}

func (t target) hasRecordsBelow() bool {
	isRecordPath := func(other *spec.Operation) bool {
		parent, _ := splitPath(other.Path)
		return parent == strings.TrimSuffix(t.path(), "/") && lastVariable(other.Path) != ""
	}
	return t.child(http.MethodDelete) != nil || t.child(http.MethodGet) != nil ||
		slices.ContainsFunc(t.op.Catalog.Doc.Operations, isRecordPath)
}

// recordKey is the same for all writes to one record, and "" if there is no telling.
func (t target) recordKey() string {
	if t.reader == nil {
		return ""
	}
	return keyOf(t.reader, t.session.ArgumentsFor(t.Prepared, t.reader))
}

func keyOf(reader *api.Operation, arguments *jsontree.Value) string {
	var values []string
	for _, argument := range arguments.Members() {
		values = append(values, argument.Name+"="+strings.Trim(argument.Value.String(), `"`))
	}
	slices.Sort(values)
	return digest(append(values, reader.Name)...)
}
