package paging

import (
	"cmp"
	"slices"
	"strconv"
)

// first prefers, of two names for one offset, the one that the call gives.
func (r *reading) first(roles ...role) *parameter {
	usual := r.Style.first(roles...)
	if usual == nil || usual.role != takesOffset || usual.in(r.arguments) != nil {
		return usual
	}
	for _, p := range r.parameters {
		if p.role == takesOffset && len(p.path) == len(usual.path) && among(p.name, offsetNames) &&
			p.in(r.arguments) != nil {
			return p
		}
	}
	return usual
}

// numbered returns the parameter by which a walk would count, or nil. Where there are both, it is the one given, or the
// only one that the reply repeats, or else the offset, which does not depend on a page's size.
func (r *reading) numbered() *parameter {
	page, offset := r.first(takesPage), r.first(takesOffset)
	switch {
	case offset == nil || page.in(r.arguments) != nil:
		return page
	case page == nil || offset.in(r.arguments) != nil:
		return offset
	case among(offset.name, vagueNames), r.echo(page) != unknown && r.echo(offset) == unknown:
		return page
	}
	return offset
}

// firstNumber returns the number of the first page or item, 0 or 1, or unknown.
func (p *parameter) firstNumber() int {
	switch byDefault := p.number("default"); {
	case byDefault == 0 || byDefault == 1:
		return byDefault
	case p.role == takesPage && p.number("minimum") == 1:
		return 1
	case p.role == takesOffset && among(p.name, offsetNames) && p.number("minimum") != 1:
		return 0
	}
	return unknown
}

// itemsBefore counts those before the page that the arguments ask for. If it is not exact, there may be more.
func (r *reading) itemsBefore() (n int, exact bool) {
	counter := r.numbered()
	for _, p := range r.parameters {
		if p != counter && p.role != takesSize && p.in(r.arguments) != nil {
			return 0, false
		}
	}
	given := counter.in(r.arguments)
	if given == nil {
		return 0, true
	}
	position, first := numberOf(given.Text()), counter.firstNumber()
	switch {
	case position == unknown:
		return 0, false
	case position == 0 || position == first:
		return 0, true
	case counter.role == takesPage:
		return (position - 1) * r.list.Count, false
	case first == unknown:
		return position - 1, false
	}
	return position - first, true
}

// echo returns the position that the reply says it has, or unknown.
func (r *reading) echo(p *parameter) int {
	if p.role == takesPage {
		return r.envelope.number(pageNames, []string{p.name})
	}
	return r.envelope.number([]string{p.name})
}

// position returns this page's number or offset, or unknown, and whether that is more than a guess.
func (r *reading) position(p *parameter, w way) (position int, known bool) {
	first, h := p.firstNumber(), r.after
	switch {
	case r.at.way == w:
		return numberOf(r.at.value), true
	case r.at.IsFirst():
		return r.firstPosition(p)
	case w == byPage && h.fromStart: // another way has brought the walk this far
		return max(first, 0) + h.pages - 1, first != unknown
	case w == byOffset && h.seenAll:
		return max(first, 0) + h.seen - r.list.Count, first != unknown
	}
	return unknown, false
}

func (r *reading) firstPosition(p *parameter) (position int, known bool) {
	given := p.in(r.arguments)
	if given != nil && numberOf(given.Text()) != 0 {
		return numberOf(given.Text()), true
	}
	// An API that counts from 1 takes 0 for it. An echo of 1 after one item may be the next offset.
	if echo := r.echo(p); echo == 0 && given == nil || echo == 1 && (p.role == takesPage || r.list.Count > 1) {
		return echo, true
	}
	if given != nil {
		return 0, p.firstNumber() == 0
	}
	return max(p.firstNumber(), 0), p.firstNumber() != unknown
}

// mayCount reports whether a page's number or an offset can lead on. An empty page that a sign contradicts is passed,
// and if the sign is only a total, just one: what is missing then is more likely beyond a cap than behind a gap.
func (r *reading) mayCount(p *parameter, w way) bool {
	switch {
	case p == nil || !r.isList():
		return false
	case !r.isEmpty() || r.sign == "":
		return true
	case !r.at.IsFirst() && r.at.way != w:
		return false
	}
	return r.after.emptyPages == 1 || r.pagesAhead() || slices.ContainsFunc(r.envelope, r.promisesMore)
}

func (r *reading) followPage() lead {
	p := r.first(takesPage)
	if !r.mayCount(p, byPage) {
		return lead{}
	}
	position, known := r.position(p, byPage)
	if position == unknown {
		return lead{}
	}
	// Page 1 is asked for after page 0 even if they may be one: a repeat shows, and a gap would not.
	next := r.stepToNumber(byPage, p, position+1)
	next.mayOverlap = position == 0 || !known
	isLastByTotal := r.at.IsFirst() && position > 1 && r.total.items == (position-1)*r.askedSize()+r.list.Count
	if r.sign == "" && (isLastByTotal || r.leavesOutLink()) {
		return lead{ended: true}
	}
	return r.unlessCounted(next)
}

// followOffset moves on by the rows that came. To move by a page's size would skip some, if the API has lowered it.
func (r *reading) followOffset() lead {
	p := r.first(takesOffset)
	if !r.mayCount(p, byOffset) {
		return lead{}
	}
	position, known := r.position(p, byOffset)
	stride := cmp.Or(r.list.Count, r.after.fullPage, max(r.echoedSize(), r.askedSize()))
	switch {
	case r.sign == "" && (r.isEmpty() || r.leavesOutLink()):
		return lead{ended: true}
	case position == unknown || stride == unknown:
		return lead{}
	case r.list.rivalsDiffer:
		return lead{obstacle: "it is unclear which of the reply's lists " + p.String() + " counts"}
	}
	offset := position + stride
	// Some APIs give, under the parameter's name, the value to send next, which need not be a count.
	if echo := r.echo(p); echo > position+1 {
		offset = echo
	}
	next := r.stepToNumber(byOffset, p, offset)
	next.mayOverlap = !known && r.list.Count > 0 && r.list.In(r.Body)[1] == '{'
	return r.unlessCounted(next)
}

func (r *reading) stepToNumber(w way, p *parameter, number int) *Step {
	mayTakeToken := r.at.IsFirst() && p.hasType("string") && p.number("default") == unknown
	return r.stepTo(request{
		way: w, parameter: p.String(), value: strconv.Itoa(number), valueIsJSON: true, sureness: Maybe,
		guessed: mayTakeToken,
	})
}

// leavesOutLink knows an API that would have sent a link, and may well refuse the offset that its spec offers.
func (r *reading) leavesOutLink() bool {
	isOData := len(r.envelope) > 0 && r.envelope[0].name == "odatacontext"
	return r.at.IsFirst() && (r.pageableLink != "" || isOData) && r.list.Count != r.givenSize()
}
