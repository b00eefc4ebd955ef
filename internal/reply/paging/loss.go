package paging

import (
	"cmp"
	"net/http"
	"slices"
)

var (
	// lossParts are in the names of flags that say that rows were left out.
	lossParts = []string{"incomplete", "partial", "timedout", "terminatedearly"}
	// truncationParts are in the names of those that say either that, or only that another page follows.
	truncationParts = []string{
		"truncated", "capped", "limitreached", "limitexceeded", "exceededtransferlimit", "overflow",
	}
)

// flagNamed says which flag with one of these parts in its name is true, or returns "".
func (r *reading) flagNamed(parts []string) string {
	for _, f := range r.envelope {
		if f.isTrue() && holdsAny(f.name, parts...) && !holdsAny(f.name, "allow", "accept") {
			return f.says()
		}
	}
	return ""
}

func (r *reading) truncationFlag() string { return r.flagNamed(truncationParts) }

// truncation follows a flag such as "truncated" through a walk. It is harmless only as a promise of another page: true
// on each page that rows follow, and on no other. On the first of two pages, a promise and a loss look alike.
type truncation struct {
	last, ever, isNoPromise bool
	// mayBeLoss says that the last page was a first one with the flag, and that nothing shows it to be whole.
	mayBeLoss bool
}

func (r *reading) noteTruncation(h *history) {
	t, isFlagged := h.truncation, r.truncationFlag() != ""
	hasPointer := r.at.way == byToken || r.at.way == byLink // which may lead to an empty last page
	isFalsePromise := t.last && r.isEmpty() && !hasPointer
	wentOnWithout := h.pages > 0 && !t.last && (isFlagged || !r.isEmpty())
	if t.mayBeLoss && !isFlagged {
		r.doubt("The first page said that it was truncated, which may mean that items were left out of it.")
	}
	isPlainPromise := func(f field) bool { return f.name == "istruncated" }
	h.truncation = truncation{
		mayBeLoss: isFlagged && h.pages == 0 && h.total == 0 && r.length() != full &&
			!slices.ContainsFunc(r.envelope, isPlainPromise),
		last: isFlagged, ever: t.ever || isFlagged,
		isNoPromise: t.isNoPromise || isFalsePromise || wentOnWithout || isFlagged && r.isEmpty(),
	}
}

// loss names the sign that rows are missing which no further page brings, or returns "".
func (r *reading) loss() string {
	if !r.isList() {
		return ""
	}
	t := r.after.truncation
	switch {
	case r.Status == http.StatusAccepted && !r.Writes:
		return "its status is 202 Accepted, so the list is not ready"
	case t.ever && t.isNoPromise:
		return "a page said that it was truncated, and not only that another follows"
	}
	return cmp.Or(r.flagNamed(lossParts), r.errorBesideRows())
}

func (r *reading) errorBesideRows() string {
	if r.list.InRecord {
		return ""
	}
	for _, f := range r.envelope {
		if f.path[0] != inHeader && (denies(f) || reportsError(f) || soundsLikeError(f)) {
			return f.says()
		}
	}
	return ""
}
