package plan

import (
	"context"
	"net/http"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/core/call"
	"specgate/internal/core/change"
	"specgate/internal/reply/redact"
)

// reading is what a read of a record found.
type reading struct {
	// reply is nil if the record was not read, or is no JSON.
	reply *jsontree.Value
	// digest is set for a record that is a text.
	digest, etag string
	// Neither of these is set after a fault.
	isThere, isAbsent bool
	// fault says why there is no answer, and isPassing that a later read may have one.
	fault     string
	isPassing bool
	// isThrottled says that a rate limit was the fault.
	isThrottled bool
}

func (t target) read(ctx context.Context) reading { return t.readBy(ctx, call.BesideWrite) }

// readBy reads twice for a write that chooses its reply's fields, since that may hide some and bring out others.
func (t target) readBy(ctx context.Context, gate call.Gate) reading {
	if t.reader == nil {
		return reading{}
	}
	found := readingOf(t.session.Run(ctx, t.reader, t.session.ArgumentsFor(t.Prepared, t.reader), gate))
	chosen := t.session.WithChosenFields(t.Prepared, t.reader)
	if chosen == nil || found.isAbsent || found.isPassing {
		return found
	}
	more := readingOf(t.session.Run(ctx, t.reader, chosen, gate))
	if found.reply == nil || more.isPassing {
		return more
	}
	found.reply = change.Completed(more.reply, found.reply)
	return found
}

func readingOf(outcome *call.Outcome, err error) reading {
	if kind := call.KindOf(err); err != nil {
		isThrottled := kind == call.RateLimited
		return reading{fault: err.Error(), isPassing: isThrottled || !kind.IsRefusal(), isThrottled: isThrottled}
	}
	switch status := outcome.Reply.Status; {
	case status == http.StatusNotFound || status == http.StatusGone:
		return reading{isAbsent: true}
	case !outcome.OK():
		isThrottled := status == http.StatusTooManyRequests
		isPassing := isThrottled || status >= http.StatusInternalServerError
		return reading{fault: text.Clip(outcome.Result().Text, 300), isPassing: isPassing, isThrottled: isThrottled}
	}
	found := reading{reply: replyOf(outcome), etag: outcome.ETag, isThere: true}
	if outcome.Reply.Kind == redact.Text {
		found.digest = digest(string(outcome.Reply.Body))
	}
	return found
}

// replyOf returns a reply's JSON, with the marker in place of each secret; or nil.
func replyOf(outcome *call.Outcome) *jsontree.Value {
	if outcome == nil || outcome.Reply.Kind != redact.JSON {
		return nil
	}
	reply, _ := jsontree.Parse(outcome.Reply.Body) // one that is too deep counts as none
	return reply
}
