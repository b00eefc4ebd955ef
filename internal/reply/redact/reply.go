package redact

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"specgate/internal/base/status"
	"specgate/internal/base/text"
	"specgate/internal/openapi/spec"
)

// Kind is what a clean reply holds.
type Kind int

// The kinds of reply.
const (
	Empty Kind = iota
	JSON
	Text
	Binary
	// Withheld is for what could not be inspected, and so is not shown.
	Withheld
)

// Reply is an API's answer with its secrets taken out.
type Reply struct {
	Status    int
	Kind      Kind
	MediaType string
	// Body is compact JSON, UTF-8 text or the bytes that came. For Withheld it says why. It is only read.
	Body []byte
	// Location is the header of that name, and Monitor is where the state of work that was begun can be read.
	Location, Monitor string
	// FileName is the one under which the API would have the body saved, or "".
	FileName string
	// Wait is how long the API asks to be left alone, and LimitEnd is when its rate limit ends, if that
	// refused the call.
	Wait     time.Duration
	LimitEnd time.Time
	// Removed counts the secrets of the whole reply. Settle counts those of a page.
	Removed int
}

// Answer is what an API sent.
type Answer struct {
	Status int
	Header http.Header
	Body   []byte
	// Marks are the spec's for the operation.
	Marks *spec.Marks
	// KeepLocation is for a declared redirect, whose Location is given whole but for configured credentials.
	KeepLocation bool
}

// Clean decodes an answer and puts the marker in the place of each secret. It leaves the answer as it is.
// If ctx ends before that is done, the reply is withheld.
func (r *Redactor) Clean(ctx context.Context, a Answer) *Reply {
	return r.newPass(ctx).clean(a)
}

func (p *pass) clean(a Answer) *Reply {
	reply := &Reply{
		Status: a.Status, MediaType: spec.Essence(a.Header.Get("Content-Type")),
		Wait: status.RetryAfter(a.Header.Get("Retry-After")), LimitEnd: status.LimitEnd(a.Status, a.Header),
	}
	if name := fileName(a.Header); name != "" {
		reply.FileName = p.cleanLine(name, inDocument)
	}
	if monitor := cmp.Or(a.Header.Get("Operation-Location"), a.Header.Get("Azure-Asyncoperation")); monitor != "" {
		reply.Monitor = p.cleanLocation(monitor, false)
	} else if monitor := a.Header.Get("Content-Location"); monitor != "" && a.Status == http.StatusAccepted {
		reply.Monitor = p.cleanLocation(monitor, false)
	}
	if reply.MediaType == "" && len(a.Body) > 0 {
		reply.MediaType = spec.Essence(http.DetectContentType(a.Body))
	}
	if location := a.Header.Get("Location"); location != "" {
		reply.Location = p.cleanLocation(location, a.KeepLocation)
		reply.Removed = Count([]byte(reply.Location))
	}
	if coding := a.Header.Get("Content-Encoding"); isCompression(coding) && len(a.Body) > 0 {
		coding = text.Clip(text.Line(coding), 20)
		return reply.withheld(fmt.Errorf("it is compressed with %s, which was not asked for", coding))
	}
	p.failure = a.Status >= http.StatusBadRequest
	p.heedMarks(a.Marks, reply.MediaType)
	kind, body, err := p.cleanBody(a, reply.MediaType)
	if err != nil {
		return reply.withheld(err)
	}
	reply.Kind, reply.Body = kind, body
	reply.Removed += len(p.edits)
	return reply
}

func (r *Redactor) cleanLocation(location string, whole bool) string {
	if whole {
		return r.Mask(location, Marker)
	}
	return r.cleanLine(location, inDocument)
}

func (r *Reply) withheld(reason error) *Reply {
	r.Kind, r.Body = Withheld, []byte(reason.Error())
	return r
}
