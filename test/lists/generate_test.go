// Package lists makes up list APIs, each with one quirk that a careful client could see, and walks them.
package lists

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

type style string

const (
	byHeaderLink style = "a link in a header"
	byBodyLink   style = "a link in the body"
	byToken      style = "a token"
	byPage       style = "a page number"
	byOffset     style = "an offset"
	byLastID     style = "the last id"
	byItemCursor style = "a cursor in each item"
	unpaged      style = "no paging"
)

type quirk string

const (
	plain        quirk = "none"
	clamped      quirk = "a clamped size"
	filtered     quirk = "rows filtered after the cut"
	sideLoaded   quirk = "a side-loaded array"
	gap          quirk = "an empty page"
	pageTotal    quirk = "a total of one page"
	added        quirk = "a row added"
	deleted      quirk = "a row deleted"
	bareLink     quirk = "a link without the filter"
	refusesAfter quirk = "a 404 past the end"
	repeatsLast  quirk = "the last page again"
	// No client can get the whole list past these.
	errorIn200 quirk = "an error in a 200"
	partial    quirk = "a flag of lost rows"
	capped     quirk = "a cap"
)

// listAPI is one made-up operation.
type listAPI struct {
	name, noun string
	style      style
	quirk      quirk
	// rows is the length of the list, size that of a page, and asked what the call gives as the size, or 0.
	rows, size, asked int
	// first is the number of the first page or row. The spec states it and the size only if isDocumented.
	first        int
	isDocumented bool
	// These are names. Any of the last three may be "", and the API then does not say that.
	position, limit, next, id, total, pages, flag string
	// items and meta are the paths of the list and of the object with the facts on it. With no items, the list is bare
	// and the facts are headers.
	items, meta []string
	// side is a side-loaded array, and trouble the fields that tell of an error or a loss.
	side, trouble string
	// troubled is the page on which the quirk strikes, from 0.
	troubled int
	// hidden are the rows that are filtered out of their page.
	hidden map[int]bool
}

func (a *listAPI) isWalkable() bool {
	return a.quirk != errorIn200 && a.quirk != partial && a.quirk != capped
}

func (a *listAPI) isNumbered() bool { return a.style == byPage || a.style == byOffset }

func (a *listAPI) hasPointer() bool {
	return a.style == byHeaderLink || a.style == byBodyLink || a.style == byToken
}

type generator struct{ *rand.Rand }

func oneOf[T any](g generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g generator) word(words string) string { return oneOf(g, strings.Fields(words)...) }

func (g generator) perhaps(words string) string { return oneOf(g, "", g.word(words)) }

func generate(seed uint64, count int) (apis []*listAPI) {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	for len(apis) < count {
		if a := g.api(fmt.Sprint("list", len(apis))); a.showsQuirk() {
			apis = append(apis, a)
		}
	}
	return apis
}

func (g generator) api(name string) *listAPI {
	a := &listAPI{
		name: name, noun: g.word("tickets invoices companies addresses log_groups"),
		style: oneOf(g, byHeaderLink, byBodyLink, byToken, byToken, byPage, byPage, byOffset, byOffset, byLastID,
			byItemCursor, unpaged),
		quirk: oneOf(g, plain, plain, clamped, filtered, sideLoaded, gap, pageTotal, added, deleted, bareLink,
			refusesAfter, repeatsLast, errorIn200, partial, capped),
		size: oneOf(g, 5, 7, 10, 20, 25, 33, 48, 50), isDocumented: g.IntN(2) == 0,
		limit: g.word("limit per_page pageSize page[size] maxResults"), id: g.word("id id id uuid _id"),
		total: g.perhaps("total total_count totalResults totalSize total_entries count totalElements"),
		flag:  oneOf(g, "", g.perhaps("has_more hasNextPage more isLastPage")),
	}
	a.rows = oneOf(g, 0, g.IntN(a.size), 2*a.size, 1+g.IntN(5*a.size), 2*a.size+g.IntN(3*a.size), 3*a.size+1)
	a.asked, a.troubled = oneOf(g, 0, a.size), g.IntN(2)
	g.chooseNames(a)
	if g.IntN(5) > 0 || a.style == byBodyLink || a.quirk == sideLoaded || !a.isWalkable() {
		a.items = strings.Split(oneOf(g, a.noun, g.word("data items results value data.items result."+a.noun)), ".")
		a.meta = strings.Fields(oneOf(g, "", "", "meta", "pagination", "meta page", "pageInfo"))
	}
	g.addQuirk(a)
	return a
}

func (g generator) chooseNames(a *listAPI) {
	switch a.style {
	case byHeaderLink, byBodyLink:
		a.position, a.next = g.word("page offset cursor after"), g.word("next next_page_url nextLink")
	case byToken:
		names := strings.Split(g.word("cursor:next_cursor pageToken:nextPageToken NextToken:NextToken "+
			"marker:next_marker position:position cursorId:nextCursorId after:endCursor "+
			"continuation_token:continuation_token"), ":")
		a.position, a.next = names[0], names[1]
	case byPage:
		a.position, a.first = g.word("page pageNumber page[number] page_no"), oneOf(g, 1, 1, 0)
	case byOffset:
		a.position = g.word("offset skip startAt start startIndex")
		if a.position == "startIndex" {
			a.first = 1
		}
	case byLastID:
		a.position = g.word("starting_after since_id after after_id")
	case byItemCursor:
		a.position = g.word("cursor after")
	case unpaged:
		a.limit, a.asked, a.size = "", 0, max(a.rows, 1)
	}
	if a.style == byPage || a.style == unpaged {
		a.pages = g.perhaps("total_pages totalPages last_page")
	}
	if a.pages == "last_page" {
		a.first = 1
	}
}

func (g generator) addQuirk(a *listAPI) {
	switch a.quirk {
	case clamped:
		a.asked = oneOf(g, 100, 1000)
	case filtered:
		a.hidden = map[int]bool{g.IntN(a.rows + 1): true, g.IntN(a.rows + 1): true}
	case gap:
		a.hidden = map[int]bool{}
		for row := range a.size {
			a.hidden[a.size+row] = true
		}
	case sideLoaded:
		a.side = g.word("users organizations sort included")
	case errorIn200:
		a.trouble = oneOf(g, `{"code":429,"message":"rate limited"}`, `{"ok":false,"error":"busy"}`,
			`{"errors":[{"message":"a shard is down"}]}`, `{"status":"error"}`, accepted)
	case partial:
		a.trouble = `{"` + g.word("incomplete_results timed_out partial truncated") + `":true}`
	case capped:
		if a.style == unpaged {
			a.size = max(a.rows/3, 1)
		}
	default:
	}
}

// showsQuirk reports whether the quirk strikes, and leaves a careful client something to see.
func (a *listAPI) showsQuirk() bool {
	hasThirdPage := a.rows > 2*a.size
	switch a.quirk {
	case clamped, filtered:
		return a.style != unpaged
	case gap:
		return hasThirdPage && (a.hasPointer() || a.isNumbered() && a.total+a.pages+a.flag != "")
	case pageTotal:
		return a.total != "" && a.style != unpaged
	case added:
		return hasThirdPage
	case deleted:
		return hasThirdPage && a.total != ""
	case bareLink:
		return hasThirdPage && slices.Contains([]style{byHeaderLink, byBodyLink}, a.style)
	case refusesAfter, repeatsLast:
		return a.isNumbered() && a.rows > 0
	case errorIn200, partial:
		return a.rows > a.size || a.troubled == 0 && a.style == unpaged
	case capped:
		return hasThirdPage && (a.total+a.pages != "" || a.flag != "" && a.style == unpaged)
	default:
		return true
	}
}

func (a *listAPI) path() string { return "/" + a.name + "/" + a.noun }

// pathItem returns the operation as the spec has it.
func (a *listAPI) pathItem() string {
	parameters := []string{`{"name":"team","in":"query","schema":{"type":"string"}}`}
	declare := func(name, schema string) {
		parameters = append(parameters, fmt.Sprintf(`{"name":%q,"in":"query","schema":%s}`, name, schema))
	}
	number := func(byDefault int) string {
		if a.isDocumented {
			return fmt.Sprintf(`{"type":"integer","default":%d}`, byDefault)
		}
		return `{"type":"integer"}`
	}
	switch {
	case a.isNumbered():
		declare(a.position, number(a.first))
	case a.style != unpaged && a.style != byHeaderLink && a.style != byBodyLink:
		declare(a.position, `{"type":"string"}`)
	}
	if a.limit != "" {
		declare(a.limit, number(a.size))
	}
	return fmt.Sprintf(`%q:{"get":{"operationId":%q,"parameters":[%s]}}`, a.path(), a.name,
		strings.Join(parameters, ","))
}

func (a *listAPI) arguments() string {
	if a.asked == 0 {
		return `{"team":"a"}`
	}
	return fmt.Sprintf(`{"team":"a",%q:%d}`, a.limit, a.asked)
}
