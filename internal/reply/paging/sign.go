package paging

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"net/http"
	"strings"

	"specgate/internal/base/text"
)

var (
	moreNames = []string{
		"hasmore", "more", "hasnext", "hasnextpage", "hasmoreresults", "hasmoreitems", "hasmorepages", "hasmoredata",
		"moreresults", "morerecords", "moreavailable", "moredataavailable", "moreitemsincollection", "istruncated",
	}
	lastNames = []string{"last", "islast", "islastpage", "lastpage", "endofstream"}
	// doneNames promise more when false. When true, they may speak of this page alone.
	doneNames = []string{"done", "complete", "iscomplete", "listcomplete", "finished", "eof", "exhausted"}
	leftNames = []string{"remaining", "remainingcount", "remainingitemcount", "remainingitems", "itemsremaining"}
)

// signOfMore names what shows that more rows follow this page, or returns "".
func (r *reading) signOfMore() string {
	if !r.isList() {
		return ""
	}
	for _, f := range r.envelope {
		if r.promisesMore(f) {
			return f.says()
		}
	}
	h := r.after
	switch {
	case h.seenAll && h.seen < h.leastTotal && r.total.isLeast:
		return fmt.Sprintf("it counts at least %d items, and %d have come", r.total.items, h.seen)
	case h.seenAll && h.seen < h.leastTotal:
		return fmt.Sprintf("it counts %d items, and %d have come", h.leastTotal, h.seen)
	case r.pagesAhead():
		return fmt.Sprintf("it counts %d pages", h.pageCount)
	case r.endsOnEmptyPage() && h.emptyPages > 1:
		return fmt.Sprintf("it counts %d pages, and the last %d are empty", h.pageCount, h.emptyPages)
	case r.Status == http.StatusPartialContent && !r.endsRange():
		return "its status is 206 Partial Content"
	}
	return r.truncationFlag()
}

func (r *reading) promisesMore(f field) bool {
	switch {
	case pointsBack(f.name):
		return false
	case among(f.name, pointerNames):
		return string(f.value) == "true"
	case f.is(lastNames), f.is(doneNames) && !r.list.InRecord:
		return f.isFalse() && f.text() != "0"
	case f.is(leftNames) && !r.list.InRecord:
		return numberOf(f.text()) > 0
	}
	isMore := strings.HasPrefix(f.name, "more") || holdsAny(f.name, "hasmore", "ismore", "hasnext", "nextpageexists")
	return (isMore || f.is(moreNames)) && (f.isTrue() || numberOf(f.text()) > 0)
}

// saysLast reports whether a flag says that no page follows.
func (r *reading) saysLast() bool {
	for _, f := range r.envelope {
		if f.is(moreNames) && f.isFalse() || f.is(lastNames) && f.isTrue() && f.text() != "1" {
			return true
		}
	}
	return false
}

// endsRange reports whether a 206 says that its part is the last of the whole.
func (r *reading) endsRange() bool {
	part, whole, _ := strings.Cut(r.Header.Get("Content-Range"), "/")
	_, last, _ := strings.Cut(part, "-")
	return numberOf(whole) != unknown && (numberOf(last)+1 >= numberOf(whole) || r.isEmpty())
}

// withoutList returns the page of a reply that is no list of JSON, and yet may be part of one.
func (r *reading) withoutList() Page {
	for _, f := range r.envelope {
		if among(f.name, []string{"hasmore", "hasnextpage"}) && f.isTrue() {
			r.doubt("A list in this reply has more than is shown: %s.", f.says())
			return Page{}
		}
	}
	if r.Text == nil {
		return Page{}
	}
	rows, isTable := r.tableRows()
	switch {
	case r.pagesAhead():
		return blocked(Surely, fmt.Sprintf("it counts %d pages", r.after.pageCount))
	case isTable && r.total.items > r.after.seen+rows:
		return blocked(Maybe, fmt.Sprintf("it counts %d items, and this page has %d", r.total.items, rows))
	case !isTable && r.total.items > 0 && r.takesPosition():
		return blocked(Maybe, fmt.Sprintf("it counts %d items in all", r.total.items))
	}
	return Page{}
}

// tableRows counts the rows of a CSV below its heading, if the reply has a total to hold them against.
func (r *reading) tableRows() (rows int, isTable bool) {
	if r.total.items == unknown || !holdsAny(r.Header.Get("Content-Type"), "csv", "tab-separated") {
		return 0, false
	}
	table := csv.NewReader(bytes.NewReader(r.Text))
	table.FieldsPerRecord, table.LazyQuotes, table.ReuseRecord = -1, true, true
	for _, err := table.Read(); err == nil; _, err = table.Read() {
		rows++
	}
	return rows - 1, true
}

// says words a field as a sign: "its has_more is true".
func (f field) says() string {
	return fmt.Sprintf("its %s is %s", f.label(), text.Clip(text.Line(string(f.value)), 120))
}
