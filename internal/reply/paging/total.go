package paging

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"specgate/internal/base/text"
)

var (
	totalNames = []string{"total", "numfound", "nbhits", "odatacount", "hydratotalitems", "found", "totalsize"}
	// countedNames are what a list's items are called in the name of their count, as in total_entries.
	countedNames = []string{
		"", "count", "number", "num", "result", "item", "element", "record", "entry", "hit", "row", "doc", "document",
		"match", "object", "resource", "value", "available",
	}
	// filteredNames count what the call asked for, beside a total that counts the whole table.
	filteredNames  = []string{"recordsfiltered", "totalfiltered", "filteredcount", "filteredtotal", "filtercount"}
	pageCountNames = []string{
		"totalpages", "pages", "pagecount", "pagestotal", "numpages", "nbpages", "numberofpages", "totalpagecount",
		"totalpage", "pagescount", "maxpage", "maxpages",
	}
)

// total is what one reply says of the number of items on all pages.
type total struct {
	// items is unknown if it says nothing.
	items int
	// isLeast says that the API stopped counting there.
	isLeast bool
}

// readTotal takes the highest count, since a reply may also count its own page.
func (r *reading) readTotal() total {
	if n := r.envelope.number(filteredNames); n >= r.list.Count {
		return total{items: n}
	}
	t, count := total{items: unknown}, unknown
	for _, f := range r.envelope {
		switch n := numberOf(f.text()); {
		case f.name == "relation" && f.text() == "gte":
			t.isLeast = true
		case n == unknown, f.countsPages(), f.isOfAnotherPage(), f.parent == "shards":
		case r.isTotal(f):
			t.items = max(t.items, n)
		case r.isCountOfMore(f, n):
			count = max(count, n)
		}
	}
	if t.items == unknown {
		t.items = count
	}
	return t
}

func (r *reading) isTotal(f field) bool {
	switch {
	case r.list.InRecord && f.name == "total": // an order's, say
		return false
	case f.name == "totalsize":
		return !bytes.Contains(r.list.In(r.Body), []byte(`ize":`)) // else it sums the items' sizes
	case among(f.name, totalNames), f.parent == "total" && f.name == "value":
		return true
	}
	return strings.Contains(f.name, "total") && r.namesItems(strings.Replace(f.name, "total", "", 1))
}

// isCountOfMore knows a plain count of the whole list. One may as well count this page, or repeat its size.
func (r *reading) isCountOfMore(f field, n int) bool {
	isCount := strings.HasSuffix(f.name, "count") || strings.HasPrefix(f.name, "num") && !among(f.name, countedNames)
	namesSize := slices.ContainsFunc(r.parameters, func(p *parameter) bool { return p.name == f.name })
	return isCount && n > r.list.Count && r.namesItems(f.name) && (!namesSize || n != r.askedSize())
}

// namesItems reports whether a count's name, without "total", says that it counts the list's items.
func (r *reading) namesItems(name string) bool {
	for _, prefix := range []string{"numberof", "number", "num"} {
		name = strings.TrimPrefix(name, prefix)
	}
	name = singular(strings.TrimSuffix(name, "count"))
	isOwn := r.list.Path != nil && name == singular(text.Fold(r.list.Path[len(r.list.Path)-1]))
	return isOwn || among(name, countedNames) || r.isList() && r.nouns.match(name) != unnamed
}

// noteTotal brings the history up to date with this page's total. One that does not exceed the page tells nothing.
func (r *reading) noteTotal(h *history) {
	n := r.total.items
	if r.total.isLeast {
		n++
	}
	countsWhatIsLeft := h.total > 0 && n == h.total-h.seen
	if n <= r.list.Count || countsWhatIsLeft {
		return
	}
	h.changed = h.changed || h.total > 0 && n != h.total
	h.total, h.leastTotal = n, min(n, cmp.Or(h.leastTotal, n))
}

// estimate returns the field that guesses at the total, or an empty one.
func (r *reading) estimate() field {
	for _, f := range r.envelope {
		if holdsAny(f.name, "estimate", "approx") && holdsAny(f.name, "total", "count", "result") {
			return f
		}
	}
	return field{}
}

// countsPages does not take page.count for page_count.
func (f field) countsPages() bool {
	return f.is(pageCountNames) && (f.parent != "page" || f.name != "count")
}

// countedPages returns how many pages the reply counts, or unknown.
func (r *reading) countedPages() int {
	for _, f := range r.envelope {
		n := numberOf(f.text())
		mayCountItems := f.name == "pagecount" && n == r.list.Count
		if n != unknown && f.countsPages() && !mayCountItems {
			return n
		}
	}
	return unknown
}

// pageCount also takes the number of a last page, which may count from 0, and is then one less.
func (r *reading) pageCount() int {
	return max(r.countedPages(), r.envelope.number([]string{"lastpage"}))
}

// pageNumber returns this page's number, which may count from 0, or unknown.
func (r *reading) pageNumber() int {
	p := r.first(takesPage)
	switch {
	case r.at.way == byPage:
		return numberOf(r.at.value)
	case r.at.IsFirst() && p.in(r.arguments) != nil:
		return numberOf(p.in(r.arguments).Text())
	}
	return r.envelope.number(pageNames)
}

// pagesAhead reports whether the API counts pages after this one.
func (r *reading) pagesAhead() bool {
	if r.after.fromStart {
		return r.after.pageCount > r.after.pages
	}
	number := r.pageNumber()
	return number != unknown && r.after.pageCount > number+1
}

// endsOnEmptyPage reports whether the last page that the API counts has no rows, as one beyond a cap has none.
func (r *reading) endsOnEmptyPage() bool {
	h := r.after
	isCounted := h.total > 0 && h.seen >= h.leastTotal
	return r.isEmpty() && h.fromStart && h.seen > 0 && h.pages == h.pageCount && !isCounted
}

// reachesLastPage reports whether this is the last of the pages that the API counts.
func (r *reading) reachesLastPage() bool {
	h := r.after
	switch {
	case h.pageCount == 0, !r.at.IsFirst() && r.at.way != byPage, h.changed && r.list.Count == h.fullPage:
		return false
	case h.fromStart && r.countedPages() != unknown:
		return h.pages >= h.pageCount
	}
	return r.pageNumber() >= h.pageCount
}
