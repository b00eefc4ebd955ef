package call

// A redirect takes the credential with it, so it may not lead where the caller could not have gone. What the spec
// does not know is the API's own affair, such as a renamed record's new address. Of the operations that the caller
// lacks, a redirect reaches only a read of the call's own answer, and never one that the whitelist excludes.

import (
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"specgate/internal/base/text"
	"specgate/internal/core/api"
	"specgate/internal/openapi/spec"
	"specgate/internal/reply/redact"
)

// detour is a redirect that leaves the path or the method of its call.
type detour struct {
	from *Prepared
	next *http.Request
	// targets are the spec's operations there.
	targets []*spec.Operation
}

// refuseDetour returns why a redirect may not be followed, or nil.
func (s *Session) refuseDetour(p *Prepared, next *http.Request) *Error {
	if isSameCall(p.Request, next) {
		return nil
	}
	route, isBelow := routeBelow(p.base, next.URL)
	if !isBelow {
		return nil
	}
	op := p.Operation
	d := detour{p, next, op.Catalog.OperationsAt(next.Method, route)}
	if slices.Contains(d.targets, op.Operation) {
		return nil
	}
	if d.targets == nil && op.API.Whitelist.Excludes(&spec.Operation{Method: next.Method, Path: route}) {
		return refuse(WrongRoute, "the API redirects the call to a path that the whitelist excludes, so it was not followed")
	}
	for _, target := range d.targets {
		if why := s.objection(d, target); why != "" {
			return refuse(WrongRoute, "the API redirects the call to %s, %s, so it was not followed", target, why)
		}
	}
	for _, target := range d.targets {
		for _, tool := range s.Grant.Directory.ToolsOf(target) {
			p.marks = p.marks.With(tool.Replies().Marks)
			p.redactor = p.redactor.Under(redact.Rules{Remove: tool.Entry.Redact})
		}
	}
	return nil
}

// objection says what keeps a redirect from one operation, or is "".
func (s *Session) objection(d detour, target *spec.Operation) string {
	own := d.from.Operation
	tool := s.findOperation(func(other *api.Operation) bool { return other.Operation == target })
	switch {
	case own.API.Whitelist.Excludes(target):
		return "which the whitelist excludes"
	case tool != nil && tool.NeedsConfirmation() && !own.NeedsConfirmation():
		return "which needs a person's approval, as " + tool.Name
	case tool != nil && !tool.ReadOnly && own.ReadOnly:
		return "which is a write, as " + tool.Name
	case d.leadsToAnswer(target):
		return ""
	case tool == nil && s.Grant.Directory.ToolsOf(target) != nil:
		return "which is not among your tools"
	case tool == nil:
		return "which only the operator can allow in " + own.API.Setting("WHITELIST")
	case tool.Entry.HasPins() || s.Grant.Caller.Pins != nil:
		return "which has fixed values, and must be called as " + tool.Name
	}
	return ""
}

// leadsToAnswer knows the reads that give what the call itself is for: its file, the record that it wrote, or the
// record that its path is another name for, such as /users/me or /me.
func (d detour) leadsToAnswer(target *spec.Operation) bool {
	if !isFetch(d.next.Method) {
		return false
	}
	from, to := path.Clean(d.from.Request.URL.Path), path.Clean(d.next.URL.Path)
	isRecord := strings.HasSuffix(path.Clean(target.Path), "}")
	if !d.from.fetches() {
		collection := "/" + path.Base(path.Dir(to)) + "/"
		return from == to || isRecord && strings.Contains(from+"/", collection)
	}
	own := d.from.Operation
	mayGiveFile := isRecord || endsIn(target.Path, fileWords)
	if !target.Omitted && target.Replies().Accept != "" {
		mayGiveFile = givesFile(target.Replies())
	}
	isOtherName := path.Dir(from) == path.Dir(to) || endsIn(own.Operation.Path, selfWords)
	isForFile := givesFile(own.Replies()) || endsIn(own.Operation.Path, fileWords)
	return isRecord && isOtherName || isForFile && mayGiveFile
}

// These end a path that is for a file, or for the person's own record, whatever the spec says of its reply.
var (
	fileWords = []string{"download", "content", "raw", "file", "export", "archive"}
	selfWords = []string{"me", "self", "myself", "whoami"}
)

func endsIn(route string, words []string) bool {
	return slices.Contains(words, text.Fold(path.Base(route)))
}

func givesFile(replies spec.Replies) bool {
	return replies.Accept != "" && spec.KindOf(replies.Accept) != spec.JSON
}

// isSameCall overlooks the query, and a last slash.
func isSameCall(first, next *http.Request) bool {
	isSamePath := strings.TrimSuffix(next.URL.EscapedPath(), "/") == strings.TrimSuffix(first.URL.EscapedPath(), "/")
	return isSamePath && next.Method == first.Method
}

// routeBelow returns the escaped path that follows the base's, read as leniently as a server might.
func routeBelow(base, target *url.URL) (route string, isBelow bool) {
	plain := strings.NewReplacer("%2e", ".", "%2E", ".").Replace(target.EscapedPath())
	segments := strings.Split(path.Clean("/"+plain), "/")[1:]
	for i, segment := range segments {
		segments[i], _, _ = strings.Cut(segment, ";")
	}
	for want := range strings.FieldsFuncSeq(base.EscapedPath(), func(r rune) bool { return r == '/' }) {
		if len(segments) == 0 || !strings.EqualFold(text.UnescapePath(segments[0]), text.UnescapePath(want)) {
			return "", false
		}
		segments = segments[1:]
	}
	return "/" + strings.Join(segments, "/"), true
}
