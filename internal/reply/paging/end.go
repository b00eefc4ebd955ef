package paging

// A list ends only on evidence, and a sign of more outranks all evidence. The evidence is:
//
//   - the API's word, in the way being followed: no link, no token, a false flag, the last of its pages;
//   - distinct rows that reach an exact total;
//   - an empty page;
//   - after a short page, a 404, a 416 or the same page again (progress.go); or
//   - an operation that has nothing to page with.
//
// A page's length is never evidence. It only chooses what to try.

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// lead is what one way makes of a page. The zero lead says that the way is not open.
type lead struct {
	next *Step
	// ended says that there is evidence of the end.
	ended bool
	// obstacle says why a next page that the reply names cannot be asked for.
	obstacle string
}

// whatFollows tries the ways to a next page, the most reliable first.
func (r *reading) whatFollows() Page {
	link := r.findLink()
	if r.sign == "" && r.saysLast() && !link.inHeader {
		return Page{}
	}
	var obstacle string
	hasEmptyToken := false
	for _, w := range r.openWays() {
		l, isPressed := r.follow(w, link), r.sign != "" || obstacle != ""
		switch {
		case l.next != nil && isPressed:
			l.next.sureness, l.next.checks, l.next.guessed = Surely, false, false
			return pageBefore(l.next)
		case l.next != nil && hasEmptyToken && r.isCostlyToCheck(l.next):
			return Page{}
		case l.next != nil && hasEmptyToken:
			return pageBefore(r.check(l.next).next)
		case l.next != nil:
			return pageBefore(l.next)
		case l.obstacle != "":
			obstacle = cmp.Or(obstacle, l.obstacle)
		case isPressed || !l.ended:
		case w == byToken && r.at.IsFirst() && r.hasNumbersBesideToken():
			hasEmptyToken = true // which an API may leave empty for callers that count
		default:
			return Page{}
		}
	}
	switch {
	case obstacle != "":
		return blocked(Surely, obstacle)
	case r.sign != "":
		return blocked(Surely, r.sign+", and the reply does not show how to ask for more")
	case hasEmptyToken:
		return Page{}
	}
	return r.withoutWay()
}

// openWays returns the way being followed, and then the others that have not given out.
func (r *reading) openWays() []way {
	counting := []way{byPage, byOffset}
	if r.numbered() == r.first(takesOffset) {
		slices.Reverse(counting)
	}
	ways := slices.Concat([]way{byLink, byToken}, counting, []way{byLastID})
	if i := slices.Index(ways, r.at.way); i > 0 {
		ways = slices.Insert(slices.Delete(ways, i, i+1), 0, r.at.way)
	}
	return slices.DeleteFunc(ways, func(w way) bool { return r.after.spent&(1<<w) != 0 })
}

func (r *reading) follow(w way, l link) lead {
	switch w {
	case byLink:
		return r.followLink(l)
	case byToken:
		return r.followToken()
	case byPage:
		return r.followPage()
	case byOffset:
		return r.followOffset()
	}
	return r.followLastID()
}

// stepTo returns the step that makes a request after this page. To leave a way is to give it up.
func (r *reading) stepTo(next request) *Step {
	step := &Step{request: next, history: r.after, walk: r.at.walk}
	if next.way != r.at.way {
		step.spent |= 1 << r.at.way
	}
	return step
}

// unlessCounted leads to a page that nothing promises, unless the rows so far are evidence of the end.
func (r *reading) unlessCounted(next *Step) lead {
	switch {
	case r.sign != "":
		return lead{next: next}
	case r.isEmpty(), r.reachesLastPage():
		return lead{ended: true}
	case !r.reachesTotal():
		return lead{next: next}
	case r.after.total == 0 && r.Header.Get("Content-Range") == "":
		return r.checkTotal(next)
	}
	return lead{ended: true}
}

// check asks for one more page in spite of evidence of the end, where the page may have been cut off.
func (r *reading) check(next *Step) lead {
	n, length := r.list.Count, r.length()
	isFarFromFull := n < r.echoedSize() || n < leastUsualSize && n < r.askedSize()
	if n == 0 || length != full && isFarFromFull {
		return lead{ended: true}
	}
	next.checks, next.sureness = true, Unlikely
	if length == full {
		next.sureness = Maybe
	}
	return lead{next: next}
}

// isCostlyToCheck reports whether a check would spend a request on finding out how pages are numbered, which only a
// likely size of a page is worth.
func (r *reading) isCostlyToCheck(next *Step) bool {
	n := r.list.Count
	return next.mayOverlap && r.length() == short && n%5 != 0 && n%12 != 0
}

// checkTotal is for a total that is no more than this page, and may count only that. However pages are numbered, the
// one after the next is another: if that is empty and has the same total, the total is of the whole list.
func (r *reading) checkTotal(next *Step) lead {
	if next.way == byPage && r.isCostlyToCheck(next) {
		next.skips, next.mayOverlap, next.value = true, false, strconv.Itoa(numberOf(next.value)+1)
	}
	return r.check(next)
}

// skipped returns the step to the page that this one has skipped.
func (s Step) skipped(mayOverlap bool) *Step {
	s.skips, s.mayOverlap, s.value = false, mayOverlap, strconv.Itoa(numberOf(s.value)-1)
	return &s
}

// reachesTotal reports whether the distinct rows are all that the API counts.
func (r *reading) reachesTotal() bool {
	h := r.after
	switch {
	case r.total.isLeast:
		return false
	case h.changed: // the count then holds rows that are gone, or lacks new ones
		return h.total > 0 && h.seen >= h.leastTotal && r.list.Count < h.fullPage
	case h.filtered && r.at.way == byOffset && r.at.walk == nil: // a cursor cannot tell which rows came twice
		return false
	}
	return h.seen == cmp.Or(h.total, r.total.items)
}

func pageBefore(next *Step) Page {
	if next == nil {
		return Page{}
	}
	return Page{More: next.sureness, Next: next}
}

func blocked(more More, obstacle string) Page { return Page{More: more, Obstacle: obstacle} }

// withoutWay returns a page that names no next one. It may be cut all the same, by a limit or a pinned argument.
func (r *reading) withoutWay() Page {
	if !r.list.Found() {
		return r.withoutList()
	}
	if r.isEmpty() || r.reachesTotal() {
		return Page{}
	}
	if f := r.estimate(); numberOf(f.text()) > r.after.seen {
		return blocked(Maybe, fmt.Sprintf("its %s is %s", f.label(), f.text()))
	}
	if p := r.first(doubtful); p != nil {
		return blocked(Maybe, fmt.Sprintf("the spec leaves it unclear whether %s counts items or pages", p))
	}
	if r.mayCountInStated {
		return blocked(Maybe, fmt.Sprintf("nothing shows which %s comes next", r.statedParameter))
	}
	if p := r.first(takesPage, takesOffset); p != nil {
		return blocked(Maybe, fmt.Sprintf("nothing shows which %s comes next", p))
	}
	if p := r.first(takesLastID); p != nil && !among(p.name, vagueIDNames) {
		return blocked(Maybe, fmt.Sprintf("the items have no id to give to %s", p))
	}
	size := r.first(takesSize)
	if size == nil || among(size.name, vagueSizeNames) || r.first(takesToken) != nil {
		return Page{}
	}
	switch r.length() {
	case full:
		return blocked(Maybe, fmt.Sprintf("this one is full, and only a higher %s can show more", size))
	case round:
		r.doubt("The list has exactly %d items and no way to page, so a limit may have cut it; see %s.", r.list.Count,
			size)
	case short:
	}
	return Page{}
}

func (r *reading) doubt(format string, args ...any) {
	r.doubts = append(r.doubts, fmt.Sprintf(format, args...))
}
