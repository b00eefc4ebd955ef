package paging

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
)

// way is how a page is asked for.
type way int

const (
	byArguments way = iota
	byLink
	byToken
	byLastID
	byPage
	byOffset
)

// Step says how to ask for one page, and what the walk has seen before it. The zero Step is the page that the call's
// own arguments ask for. It may hold an API's token, and so must be encrypted to be shown.
type Step struct {
	request
	history
	// walk is nil for a direct call, since no cursor could hold it.
	walk *walk
}

// request is how one page is asked for, and how sure that is to lead anywhere.
type request struct {
	way way
	// value is a link's query, or what the parameter at that dotted path is given.
	parameter, value string
	valueIsJSON      bool
	// field is where the last reply had its token.
	field string
	// sureness is how sure the last page was that this one exists.
	sureness More
	// checks says that the last page had evidence of the end, which only rows on this page can overturn.
	checks bool
	// guessed says that nothing shows the parameter to take this value.
	guessed bool
	// mayOverlap says that the API may count from 1 where this step counts from 0.
	mayOverlap bool
	// skips says that a page lies between the last and this one, which is only asked for its total.
	skips bool
	// stepsBack says that the offset was lowered for rows that were deleted.
	stepsBack bool
}

// history is what a walk hands on from page to page.
type history struct {
	// items is where the replies have had their list.
	items string
	// spent has a bit for each way that has given out.
	spent int
	// heldParameter keeps heldToken on every page, since it names a snapshot and no position.
	heldParameter, heldToken string
	// linksAlone says that the API refuses the call's filters beside its link, which therefore holds them.
	linksAlone bool

	// pages counts those read, and emptyPages those without items that came last.
	pages, emptyPages int
	// seen counts the items before this page. Unless seenAll is set, there may be more.
	seen               int
	seenAll, fromStart bool
	// fullPage is the most items that a page has had. lastCount and lastLength are of the last page with any.
	fullPage, lastCount int
	lastLength          length
	// total and pageCount are the API's latest, and leastTotal its lowest. Each is 0 if it gave none.
	total, leastTotal, pageCount int
	// changed says that rows came or went, and filtered that the API takes rows out of a page after cutting it.
	changed, filtered bool
	truncation        truncation
	// These are digests: of the first page, of the last, of one that moves on at each power of two, and of an item.
	firstPage, lastPage, landmark, lastItem int
}

// Begin returns the first step of a walk through every page, which remembers its rows. Items is the dotted path of
// the list, or "" to have it found.
func Begin(items string) Step { return Step{walk: newWalk(items)} }

// IsFirst reports whether the call's own arguments ask for this page.
func (s Step) IsFirst() bool { return s.way == byArguments }

// Link returns the query of the API's link to this page, or "" if it is asked for by arguments. Unless it goes alone,
// the call's filters go with it.
func (s Step) Link() (query string, alone bool) {
	if s.way != byLink {
		return "", false
	}
	return s.value, s.linksAlone
}

// Progress says how far the walk has come before this page: "40 of 230 items".
func (s Step) Progress() string {
	switch {
	case s.total > s.seen:
		return fmt.Sprintf("%d items of a total of %d", s.seen, s.total)
	case s.pageCount > s.pages:
		return fmt.Sprintf("%d items, on %d of %d pages", s.seen, s.pages, s.pageCount)
	}
	return fmt.Sprintf("%d items", s.seen)
}

func (s *Step) parts() (numbers []*int, flags []*bool, texts []*string) {
	numbers = []*int{
		(*int)(&s.way), (*int)(&s.sureness), (*int)(&s.lastLength), &s.spent, &s.pages, &s.emptyPages, &s.seen,
		&s.fullPage, &s.lastCount, &s.total, &s.leastTotal, &s.pageCount,
		&s.firstPage, &s.lastPage, &s.landmark, &s.lastItem,
	}
	flags = []*bool{
		&s.valueIsJSON, &s.checks, &s.guessed, &s.mayOverlap, &s.stepsBack, &s.linksAlone, &s.seenAll, &s.fromStart,
		&s.changed, &s.filtered, &s.truncation.last, &s.truncation.ever, &s.truncation.isNoPromise,
		&s.truncation.mayBeLoss, &s.skips,
	}
	return numbers, flags, []*string{&s.parameter, &s.value, &s.field, &s.items, &s.heldParameter, &s.heldToken}
}

// stepFormat begins an encoded step, so that one of another release is refused and not misread.
const stepFormat = 0x80

// Encode returns the step in few bytes, since a model has to copy them, and a first step in none.
func (s Step) Encode() []byte {
	if s.IsFirst() {
		return nil
	}
	numbers, flags, texts := s.parts()
	var bits int64
	for i, flag := range flags {
		if *flag {
			bits |= 1 << i
		}
	}
	data := binary.AppendVarint(append(make([]byte, 0, 64), stepFormat), bits)
	for _, number := range numbers {
		data = binary.AppendVarint(data, int64(*number))
	}
	for _, text := range texts {
		data = append(binary.AppendVarint(data, int64(len(*text))), *text...)
	}
	return data
}

var errStep = errors.New("the step is cut short, or of another format")

// DecodeStep reads what Encode wrote.
func DecodeStep(data []byte) (Step, error) {
	var s Step
	if len(data) == 0 {
		return s, nil
	}
	numbers, flags, texts := s.parts()
	rest := bytes.NewBuffer(data[1:])
	bits, err := binary.ReadVarint(rest)
	if err != nil || data[0] != stepFormat {
		return Step{}, errStep
	}
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
	for _, number := range numbers {
		value, err := binary.ReadVarint(rest)
		if err != nil {
			return Step{}, errStep
		}
		*number = int(value)
	}
	for _, text := range texts {
		size, err := binary.ReadVarint(rest)
		if err != nil || size < 0 || size > int64(rest.Len()) {
			return Step{}, errStep
		}
		*text = string(rest.Next(int(size)))
	}
	return s, nil
}
