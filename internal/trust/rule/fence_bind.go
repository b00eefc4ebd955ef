package rule

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"specgate/internal/base/text"
	"specgate/internal/openapi/tool"
)

// A fence holds for a tool only by what its spec establishes: the field is in the path; or a read of the record shows
// it; or the reply has it; or, where the call names no record, an argument has it.

// boundFence is a fence in one tool.
type boundFence struct {
	*fence
	rule *Rule
	// field is the argument that stands for it. The spec may declare none.
	field *field
	noun  string
	// isIdle says that nothing establishes it, so that only arguments of its name are judged.
	isIdle   bool
	isInPath bool
	// reader reads the record that a call is on or below, or is nil.
	reader       *tool.Tool
	readerAnswer answer
	answer       answer
	// needsValue says that a call must name the field.
	needsValue bool
	// isOwnWrite says that a write is on the very record that reader reads.
	isWrite, isOwnWrite bool
	// idKeys, folded, may not be given.
	idKeys []string
}

// bindFence also says why the fence cannot hold in the tool, or "".
func (in *inputs) bindFence(r *Rule, f *fence, peers Peers) (b *boundFence, why string) {
	b = &boundFence{fence: f, rule: r, field: in.fenceField(f), isWrite: !tool.IsReadOnly(in.Pick)}
	b.noun, b.isInPath, b.answer = b.findNoun(), b.field.declared&inPath != 0, in.answerOf(f)
	isOwn := b.findReader(in, peers)
	b.isOwnWrite = b.isWrite && isOwn
	if b.isWrite {
		why = b.settleWrite(in, peers)
	} else {
		why = b.settleRead(in)
	}
	if why != "" {
		b.isIdle, b.needsValue, b.reader, b.idKeys = true, false, nil, nil
	}
	return b, why
}

func (b *boundFence) findNoun() string {
	if len(b.steps) == 1 {
		return nounOf(b.name)
	}
	return b.alias()
}

func (b *boundFence) settleRead(in *inputs) (why string) {
	switch {
	case b.isInPath || b.reader != nil || b.answer.hasRows || b.answer.isRecord:
		return ""
	case b.field.declared == 0:
		return fmt.Sprintf("neither its arguments nor its reply have %s", b.name)
	case in.namesRecord():
		return fmt.Sprintf("its path names a record whose %s no operation reads", b.name)
	default:
		b.needsValue, b.idKeys = b.answer.isDescribed, in.idKeys(b.noun)
		return ""
	}
}

func (b *boundFence) settleWrite(in *inputs, peers Peers) (why string) {
	var read answer
	if get := peers.At(in.Operation.Path); get != nil {
		read = inputsOf(get).answerOf(b.fence)
	}
	isDeclared, isCollection, method := b.field.declared&^inPath != 0, read.hasRows, in.Operation.Method
	editsMany := method == http.MethodPatch && !read.isRecord || method == http.MethodPut && isCollection
	switch {
	case b.isInPath:
		return ""
	case in.form == tool.AnyText && (b.reader == nil || b.isOwnWrite):
		return fmt.Sprintf("its body is free text, in which %s cannot be checked", b.name)
	case b.reader != nil:
		replaces := b.isOwnWrite && in.Operation.Method == http.MethodPut
		mayCreate := !b.isOwnWrite && in.Operation.Method == http.MethodPost // as a copy does, in a default place
		b.needsValue = isDeclared && (replaces || mayCreate)
		return ""
	case !isDeclared || in.isClusterScoped(b.fence):
		return fmt.Sprintf("it takes no %s, and no operation reads that of its record", b.name)
	case in.namesRecord() && !isCollection:
		return fmt.Sprintf("its path names a record whose %s no operation reads", b.name)
	case editsMany && b.field.declared&inQuery == 0:
		return fmt.Sprintf("it may change many records, and only sets their %s", b.name)
	case editsMany: // in its body the field would move records in, and choose none
		b.field.declared = inQuery
	}
	b.needsValue, b.idKeys = true, in.idKeys(b.noun)
	return ""
}

// fenceField finds the argument for a fence: under its name, its alias, or the one key that wraps a body.
func (in *inputs) fenceField(f *fence) *field {
	const anywhere = inPath | inQuery | inBody
	own, alias := in.locate(f.steps, anywhere), in.locate([]string{f.alias()}, anywhere)
	if alias.declared&inPath != 0 || own.declared == 0 && alias.declared != 0 && in.isScalar(f.alias()) {
		return alias
	}
	body := slices.DeleteFunc(slices.Clone(in.all), func(input tool.Input) bool { return input.Parameter != nil })
	if own.declared == 0 && len(body) == 1 && body[0].Key != "" {
		if wrapped := in.locate(slices.Concat(stepsOf(body[0].Key), f.steps), inBody); wrapped.declared != 0 {
			return wrapped
		}
	}
	takesRecord := own.declared == 0 && in.form == tool.AnyFields
	if takesRecord && in.returns(own, in.reader.Whole(in.Operation.Returns()), f.steps) {
		own.declared = inBody
	}
	return own
}

func (in *inputs) isScalar(folded string) bool {
	return slices.ContainsFunc(in.all, func(input tool.Input) bool {
		return text.Fold(input.Key) == folded && in.reader.Whole(input.Source).Fields == nil
	})
}

// isClusterScoped knows Kubernetes, whose every object declares a namespace, and heeds only that of the path.
func (in *inputs) isClusterScoped(f *fence) bool {
	has := func(name string) bool { return in.locate([]string{name}, inBody).declared != 0 }
	return f.alias() == "namespace" && has("apiversion") && has("kind")
}

// namesRecord reports whether a call gives a value in the path.
func (in *inputs) namesRecord() bool {
	return slices.ContainsFunc(in.all, func(input tool.Input) bool {
		return placeOf(input) == inPath && input.Name != ""
	})
}

// idKeys returns the keys by which a call could pick records of the path's kind: id, and for /tickets also ticket_ids.
func (in *inputs) idKeys(fenced string) []string {
	keys := []string{"id", "ids", "uuid", "uuids"}
	for _, word := range text.Words(in.Operation.Path) {
		if noun := strings.TrimSuffix(word, "s"); noun != fenced {
			keys = append(keys, noun+"id", noun+"ids")
		}
	}
	return keys
}

// findReader looks for the nearest record, at or above the tool's path, whose read shows the field. It reports whether
// that is the tool's own record.
func (b *boundFence) findReader(in *inputs, peers Peers) (isOwn bool) {
	takes := func(reader *tool.Tool) bool {
		if reader == nil || reader.Operation == in.Operation {
			return false
		}
		theirs := inputsOf(reader)
		if answer := theirs.answerOf(b.fence); answer.isRecord && in.supplies(theirs) {
			b.reader, b.readerAnswer = reader, answer
		}
		return b.reader != nil
	}
	if takes(peers.Reads) {
		return true
	}
	path := strings.TrimSuffix(in.Operation.Path, "/")
	for end := len(path); ; {
		if end = strings.LastIndexByte(path[:end], '}'); end < 0 {
			return false
		}
		prefix := path[:end+1]
		isFenceItself := b.isInPath && text.Fold(prefix[strings.LastIndexByte(prefix, '{')+1:]) == b.field.steps[0]
		if !isFenceItself && takes(peers.At(prefix)) {
			return prefix == path
		}
	}
}

// supplies reports whether a call has all that a reader needs beside its path.
func (in *inputs) supplies(reader *inputs) bool {
	return !slices.ContainsFunc(reader.all, func(needed tool.Input) bool {
		isSame := func(input tool.Input) bool { return input.Key == needed.Key }
		return needed.Required && placeOf(needed) != inPath && !slices.ContainsFunc(in.all, isSame)
	})
}

// describeMeans says, for the operator, how the fence holds in its tool.
func (b *boundFence) describeMeans() string {
	var means []string
	if b.field.declared != 0 {
		means = append(means, "its argument is checked")
	}
	if b.reader != nil {
		means = append(means, b.reader.Name+" is read first")
	}
	if !b.isWrite && (b.answer.hasRows || b.answer.isRecord) {
		means = append(means, "its reply is checked")
	}
	if b.isIdle {
		return "It is listed as unfenced."
	}
	return "For that, " + strings.Join(means, ", and ") + "."
}
