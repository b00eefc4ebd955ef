package paging

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"specgate/internal/base/jsontree"
)

// Fetched is an API's successful answer to one page's request.
type Fetched struct {
	// URL is the request's.
	URL    *url.URL
	Status int
	Header http.Header
	// Body is clean, compact JSON. Text is a clean reply of any other kind, and nil if none came.
	Body, Text []byte
	// Raw is the body as it came, from which a link or a token is taken. It may be nil if redaction took nothing out.
	Raw []byte
	// Filter returns the pairs of a query that a link may set: no pin and no credential.
	Filter func(query string) string
}

// More says whether a page follows.
type More int

// The answers, from no to yes.
const (
	No More = iota
	// Unlikely follows evidence of the end that a walk checks with one more request, and a direct call takes as it is.
	Unlikely
	Maybe
	Surely
)

// Page is what a reply says of its place among the pages.
type Page struct {
	List List
	// Vacant says that the reply has no list because it has no items.
	Vacant bool
	// IsRecord says that the reply is one thing, which may be written back, though it may hold a list.
	IsRecord bool
	// Failed says that the reply reports a failure and nothing else, in spite of its status.
	Failed bool
	More   More
	// Next leads to the page that follows. If there is More and no Next, Obstacle says why.
	Next     *Step
	Obstacle string
	// Loss names the sign that rows are missing which no further page brings.
	Loss string
	// Doubts are whole sentences on why the rows may be wrong, though nothing stops the walk.
	Doubts []string
	// Discard says that the page is not to be shown, since it only repeats items or marks the end. Next, if set, takes
	// its place.
	Discard bool

	repeated repeats
}

// reading is the work on one reply.
type reading struct {
	*Style
	Fetched
	at Step
	// arguments are those of the walk's first page.
	arguments *jsontree.Value
	list      List
	vacant    bool
	envelope  envelope
	// total is what this reply says of the number of items on all pages.
	total total
	rows  pageRows
	// after is the walk's history up to the end of this page.
	after history
	// sign names what shows that more rows follow this page, or is "".
	sign   string
	doubts []string
	// knownDigest is 0 until it is needed.
	knownDigest int
}

// Read returns what the reply at a step says. Its arguments are those of the walk's first page. It fails if the walk
// makes no progress.
func (s *Style) Read(at Step, arguments *jsontree.Value, reply Fetched) (Page, error) {
	r := &reading{Style: s, Fetched: reply, at: at, arguments: arguments}
	r.vacant = reply.Body == nil && reply.Text == nil
	if reply.Body != nil {
		if s.saysFailed(reply.Body) {
			return Page{Failed: true}, nil
		}
		r.list = r.findList()
		r.vacant = !r.list.Found() && (r.list.isLeftOut || isVacant(reply.Body) && !s.isTally(reply.Body))
	}
	r.envelope = readEnvelope(reply.Header, reply.Body, r.list)
	r.total = r.readTotal()
	r.rows = r.readRows()

	page, err := r.place()
	if s.stated.Off && page.More == Surely {
		page = blocked(Surely, "paging is turned off for this tool")
	} else if s.stated.Off || s.Writes && s.Edits && page.More != Surely {
		page = Page{}
	}
	page.List, page.Vacant, page.IsRecord = r.list, r.vacant, r.isRecord()
	page.Loss, page.Doubts, page.repeated = r.loss(), r.doubts, r.rows.repeated
	return page, err
}

// place counts the page, unless it repeats an earlier one, and returns what follows it.
func (r *reading) place() (Page, error) {
	if again := r.askAgain(); again != nil {
		return Page{More: again.sureness, Next: again, Discard: true}, nil
	}
	if r.isRepeat() {
		return r.afterRepeat()
	}
	r.countPage()
	r.sign = r.signOfMore()
	if r.sign == "" && r.endsOnEmptyPage() {
		r.doubt("The last of the API's %d pages is empty, so it may hold items back.", r.after.pageCount)
	}
	return r.checkProgress(r.whatFollows())
}

// findList keeps to where the list has been, since a last or empty page may hold another array that looks more like it.
func (r *reading) findList() List {
	if known := cmp.Or(r.at.items, r.at.walk.chosenItems(), r.stated.Items); known != "" {
		list := listAt(r.Body, known)
		if list.Found() {
			list.InRecord = hasRecordName(r.Body) && !r.takesPosition()
		} else if r.at.IsFirst() && r.at.walk.chosenItems() != "" {
			list.Rivals = arraysIn(r.Body) // which would otherwise pass for a reply that leaves its empty list out
		}
		return list
	}
	if r.pageableItems != "" {
		if list := listAt(r.Body, r.pageableItems); list.Found() {
			return list
		}
	}
	return r.chooseList(r.Body, r.at.walk != nil)
}

// isRecord knows a reply that may be written back whole. A list that is paged never is.
func (r *reading) isRecord() bool {
	if !r.list.Found() {
		return r.Body != nil || r.Replaceable
	}
	isPaged := r.takesPosition() || !r.at.IsFirst() || r.sign != ""
	return !isPaged && (r.Replaceable || r.list.InRecord || r.list.mayBeInRecord)
}

// countPage adds this page to the walk's history.
func (r *reading) countPage() {
	h, n := r.at.history, r.list.Count
	if r.at.IsFirst() {
		h.seen, h.seenAll = r.itemsBefore()
		h.fromStart = h.seenAll && h.seen == 0
	}
	h.filtered = h.filtered || n > 0 && h.pages > 0 && h.lastCount < max(h.fullPage, n)
	r.noteTotal(&h)
	r.noteRepeats(&h)
	r.noteTruncation(&h)
	h.pages, h.seen, h.emptyPages = h.pages+1, h.seen+n-r.rows.known, 0
	h.pageCount = cmp.Or(max(r.pageCount(), 0), h.pageCount)
	if n > 0 {
		h.items, h.lastCount, h.lastLength = strings.Join(r.list.Path, "."), n, r.length()
		h.fullPage = max(h.fullPage, n)
	} else if r.isList() {
		h.emptyPages = r.at.emptyPages + 1
	}
	if h.changed && !r.at.changed || r.at.stepsBack {
		r.doubts = append(r.doubts, listChanged)
	}
	r.after = h
	r.at.walk.remember(r.rows, r.lastID())
}

func (r *reading) isList() bool { return r.list.Found() || r.vacant }

func (r *reading) isEmpty() bool { return r.isList() && r.list.Count == 0 }

// asSent returns a field as the API sent it, since redaction may have taken a token for a secret.
func (r *reading) asSent(f field) field {
	if r.Raw == nil || f.path[0] == inHeader {
		return f
	}
	if value := rawAt(r.Raw, f.path); value != nil {
		f.value = value
	}
	return f
}

// rawAt returns the value at a path in JSON of any spacing, as compact JSON, or nil.
func rawAt(data []byte, path []string) []byte {
	if len(path) == 0 {
		value, err := jsontree.Parse(data)
		if err != nil {
			return nil
		}
		return value.JSON()
	}
	index := 0
	for name, value := range jsontree.Elements(data) {
		if nameOf(jsontree.CompactPart{Name: name}, index) == path[0] {
			return rawAt(value, path[1:])
		}
		index++
	}
	return nil
}
