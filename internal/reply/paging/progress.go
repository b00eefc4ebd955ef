package paging

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"math/bits"
	"net/http"
	"strconv"
)

// ErrNoProgress ends a walk that would not end by itself.
var ErrNoProgress = errors.New("the API's paging makes no progress")

// mostEmptyPages allows for an API that filters each page after it has cut it.
const mostEmptyPages = 50

const mayBeCapped = "The API gave no page after these %d items, which may be its limit and not the end of the list."

// Refused returns what it means that the API refused the page at a step. It is the zero Page if that is an error.
func (s *Style) Refused(at Step, status int) Page {
	isMissing := status == http.StatusNotFound || status == http.StatusRequestedRangeNotSatisfiable
	isInvalid := status == http.StatusBadRequest || status == http.StatusUnprocessableEntity
	mayBeEnd := !at.IsFirst() && at.sureness != Surely && at.lastLength != full
	switch {
	case !isMissing && !isInvalid:
	case at.skips:
		return Page{More: at.sureness, Next: at.skipped(false), Discard: true}
	case at.checks, mayBeEnd && isMissing, mayBeEnd && at.guessed && at.lastLength == short:
		return Page{Discard: true}
	case mayBeEnd && at.guessed:
		return Page{Discard: true, Doubts: []string{fmt.Sprintf(mayBeCapped, at.seen)}}
	case at.way == byPage || at.way == byOffset: // an API may limit how deep it counts, and go further by id
		if p, id := s.first(takesLastID), at.walk.lastSeenID(); p != nil && id.text() != "" {
			at.spent |= 1<<byPage | 1<<byOffset
			at.request = request{
				way: byLastID, parameter: p.String(), value: id.text(), valueIsJSON: id.value[0] != '"',
				sureness: Surely,
			}
			return Page{More: Surely, Next: &at, Discard: true}
		}
	}
	return Page{}
}

// WithLinkAlone returns the step without the call's filters, for an API that refuses them beside its token. It is nil
// if the step has no such link, since only a token can hold the filters itself.
func (s Step) WithLinkAlone() *Step {
	if s.way != byLink || s.linksAlone || s.pages != 1 || countsOn(nil, parseQuery(s.value)) {
		return nil
	}
	s.linksAlone = true
	return &s
}

// askAgain returns the step that takes this one's place, if the reply shows that its position was off. Else it is nil.
func (r *reading) askAgain() *Step {
	at, position := r.at, numberOf(r.at.value)
	deleted := at.total - r.total.items
	switch {
	case at.skips && r.isEmpty() && r.total.items != at.seen, at.skips && !r.isEmpty() && !r.isRepeat():
		return at.skipped(!r.isEmpty())
	case at.mayOverlap && at.way == byPage && r.list.Count > 0 && r.digest() == at.lastPage,
		at.mayOverlap && at.way == byOffset && r.list.Count > 0 && r.digestOfItem(r.rows.first) == at.lastItem:
		at.mayOverlap, at.value = false, strconv.Itoa(position+1)
	case at.way == byOffset && at.walk != nil && !at.stepsBack && r.total.items > r.list.Count && !r.total.isLeast &&
		deleted > 0 && deleted < min(at.lastCount, position):
		// Rows before the offset may have gone, and as many others have then moved out of its reach.
		at.stepsBack, at.changed, at.value = true, true, strconv.Itoa(position-deleted)
	default:
		return nil
	}
	return &at
}

// isRepeat reports whether the page came before, or shows that an id led backwards.
func (r *reading) isRepeat() bool {
	at := r.at
	if at.IsFirst() || r.isEmpty() {
		return false
	}
	digest := r.digest()
	ledBack := at.way == byLastID &&
		(r.rows.known > 1 || r.list.Count > 1 && r.digestOfItem(r.rows.first) == at.lastItem)
	return digest == at.lastPage || digest == at.firstPage || digest == at.landmark || ledBack || r.isOnlyLastItem()
}

// isOnlyLastItem knows the last page of an API that begins at the id that it is given.
func (r *reading) isOnlyLastItem() bool {
	return r.at.way == byLastID && r.list.Count == 1 && r.lastID().text() == r.at.value
}

// afterRepeat ends the walk if the repeat is evidence of the end, and else tries the ways that are left.
func (r *reading) afterRepeat() (Page, error) {
	at := r.at
	r.after = at.history
	r.after.spent |= 1 << at.way
	r.sign = r.signOfMore()
	if token, _ := r.findToken(); at.way == byToken && token.text() == at.value && at.pages == 1 {
		r.after.heldParameter, r.after.heldToken = at.parameter, at.value
	}
	isEnd := r.sign == "" && r.repeatIsEvidence()
	if !isEnd || at.way == byToken && at.pages == 1 {
		if page := r.whatFollows(); page.Next != nil {
			page.Discard = true
			return page, nil
		}
	}
	switch {
	case isEnd, r.sign == "" && r.after.total > 0 && r.reachesTotal():
		return Page{Discard: true}, nil
	case r.sign == "" && at.sureness != Surely && at.lastLength != full &&
		(at.lastLength == short || r.askedSize() > 0):
		r.doubt(mayBeCapped, at.seen)
		return Page{Discard: true}, nil
	case r.sign != "":
		return Page{}, fmt.Errorf("%w: it gave an earlier page again, after %d items, though %s", ErrNoProgress,
			at.seen, r.sign)
	}
	return Page{}, fmt.Errorf("%w: it gave an earlier page again, after %d items", ErrNoProgress, at.seen)
}

func (r *reading) repeatIsEvidence() bool {
	at := r.at
	// Past its last page, an API that counts may begin again.
	isSame := r.digest() == at.lastPage || r.digest() == at.firstPage && (at.way == byPage || at.way == byOffset)
	// Where the API promised a page, only a longer one before shows the last to be short.
	isBelowSize := at.lastLength == short && at.lastCount < max(r.askedSize(), r.echoedSize())
	wasShort := at.lastCount < at.fullPage || isBelowSize && at.sureness != Surely
	return at.checks || at.guessed && at.lastLength == short || isSame && wasShort || r.isOnlyLastItem()
}

// checkProgress hands a page's digests on, and ends a walk through nothing but empty pages.
func (r *reading) checkProgress(page Page) (Page, error) {
	next := page.Next
	switch {
	case next == nil:
		return page, nil
	case next.emptyPages >= mostEmptyPages:
		return Page{}, fmt.Errorf("%w: it gave %d empty pages in a row", ErrNoProgress, mostEmptyPages)
	case r.isEmpty():
		return page, nil
	}
	next.lastPage, next.lastItem = r.digest(), 0
	if next.pages == 1 {
		next.firstPage = next.lastPage
	} else if bits.OnesCount(uint(next.pages)) == 1 { // Brent's way to find a cycle of any length
		next.landmark = next.lastPage
	}
	if next.mayOverlap && next.way == byOffset {
		next.lastItem = r.digestOfItem(r.lastRow())
	} else if next.way == byLastID {
		next.lastItem = r.digestOfItem(r.rows.first)
	}
	return page, nil
}

// digest identifies the page. Ids are used where they tell its items apart, since other fields may change between two
// requests.
func (r *reading) digest() int {
	if r.knownDigest != 0 {
		return r.knownDigest
	}
	if !r.list.Found() {
		return int(crc32.Update(crc32.ChecksumIEEE(r.Body), crc32.IEEETable, r.Text))
	}
	var sum uint32
	var last []byte
	for item := range r.list.items(r.Body) {
		id := r.idOf(item)
		if id == nil || bytes.Equal(id, last) {
			sum = crc32.ChecksumIEEE(r.list.In(r.Body))
			break
		}
		sum, last = crc32.Update(sum, crc32.IEEETable, id), id
	}
	r.knownDigest = int(sum)
	return r.knownDigest
}

func (r *reading) digestOfItem(item []byte) int {
	if id := r.idOf(item); id != nil {
		item = id
	}
	return int(crc32.ChecksumIEEE(item))
}
