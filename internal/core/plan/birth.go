package plan

// A POST may answer with a record that was there before. So an undo deletes a record only on evidence that the write
// created it: a 201, a creation time within the request or, where the record has no time, the spec's plain word. With
// none of these, a person who was told must agree.

import (
	"cmp"
	"net/http"
	"time"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/change"
	"specgate/internal/openapi/tool"
)

// birth says whether a POST created the record that it answered with.
type birth string

const (
	bornThen    birth = ""
	bornEarlier birth = "earlier"
	bornUnsure  birth = "unsure"
	// bornBySpec has only the spec to show for it.
	bornBySpec birth = "spec"
)

// clockSkew is how far an API's clock may lag before its new records are taken for old ones.
const clockSkew = 10 * time.Second

const mayBeOlder = "The API did not say that this record was new. If it was there before, deleting it loses it."

// birthOf judges a creation by its status, and by its record as the reply or a read has it.
func (t *turn) birthOf(status int, reply, read *jsontree.Value) birth {
	at := cmp.Or(t.createdAt(read), t.createdAt(reply))
	isWithinRequest := t.isWithinRequest(at)
	isOld := !at.IsZero() && t.sentAt.Sub(at) > clockSkew
	switch {
	case status == http.StatusCreated:
		return bornThen
	case isOld, status == http.StatusOK && t.op.Operation.TellsCreationApart() && !isWithinRequest:
		return bornEarlier
	case isWithinRequest:
		return bornThen
	case at.IsZero() && tool.OnlyCreates(t.op.Operation):
		return bornBySpec
	}
	return bornUnsure
}

// createdAt takes a time without a zone only where no zone could explain it: to the second, or a day off.
func (t *turn) createdAt(reply *jsontree.Value) time.Time {
	at, hasZone := change.CreatedAt(t.recordIn(reply))
	if hasZone || t.isWithinRequest(at) || t.sentAt.Sub(at) > 24*time.Hour {
		return at
	}
	return time.Time{}
}

func (t *turn) isWithinRequest(at time.Time) bool {
	precision := time.Millisecond
	if at.Nanosecond() == 0 {
		precision = time.Second
	}
	return !at.Before(t.sentAt.Truncate(precision)) && time.Until(at) < time.Second
}

func (b birth) isInDoubt() bool { return b == bornUnsure || b == bornBySpec }

// compareBirths settles what it can: a tool that answered 201 to one write had found the record when it answered 200.
func (d *Detail) compareBirths() {
	saysCreated := map[string]bool{}
	for i, r := range d.Results {
		if r.Status == http.StatusCreated {
			saysCreated[d.Writes[i].Tool] = true
		}
	}
	for i, r := range d.Results {
		if r.Birth.isInDoubt() && r.Status == http.StatusOK && saysCreated[d.Writes[i].Tool] {
			d.Results[i].Birth = bornEarlier
		}
	}
}
