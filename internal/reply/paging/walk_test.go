package paging

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"specgate/internal/base/jsontree"
)

func parse(text string) *jsontree.Value {
	value, err := jsontree.Parse([]byte(text))
	if err != nil {
		panic(text + ": " + err.Error())
	}
	return value
}

func styleWith(properties string, stated Statement) *Style {
	return StyleOf(Operation{Schema: parse(`{"properties":{` + properties + `}}`)}, stated)
}

func replyOf(body, query string, header http.Header) Fetched {
	return Fetched{
		URL: &url.URL{Path: "/v", RawQuery: query}, Header: header, Body: parse(body).JSON(),
		Filter: func(query string) string { return query },
	}
}

// rows is an API's data, and one request for it.
type rows struct {
	total, size int
	arguments   *jsontree.Value
	query       url.Values
	header      http.Header
}

// number returns an argument or a link's parameter, without the letter that makes it a token or an id.
func (r rows) number(path string, byDefault int) int {
	value := r.arguments
	for name := range strings.SplitSeq(path, ".") {
		value = value.Get(name)
	}
	n, err := strconv.Atoi(strings.TrimPrefix(cmp.Or(r.query.Get(path), value.Text()), "t"))
	if err != nil {
		return byDefault
	}
	return n
}

func (r rows) from(first int) string {
	var items []string
	for i := first; i < min(first+r.size, r.total); i++ {
		items = append(items, fmt.Sprintf(`{"id":"t%d"}`, i))
	}
	return "[" + strings.Join(items, ",") + "]"
}

// after returns what format makes of the next position, or last on the last page.
func (r rows) after(first int, format, last string) string {
	if first+r.size >= r.total {
		return last
	}
	return strings.ReplaceAll(format, "N", strconv.Itoa(first+r.size))
}

const (
	limit  = `"limit":{"type":"integer"}`
	offset = `"offset":{"type":"integer"},` + limit
	paged  = `"page":{"type":"integer"},` + limit
)

type api struct {
	name, properties string
	answer           func(r rows) string
}

// byPosition is an API that takes a position in one parameter, and writes its items and its next position in a frame.
func byPosition(name, properties, parameter, frame, next, last string) api {
	return api{name, properties, func(r rows) string {
		first := r.number(parameter, 0)
		return strings.NewReplacer(
			"ITEMS", r.from(first), "NEXT", r.after(first, next, last), "TOTAL", strconv.Itoa(r.total),
		).Replace(frame)
	}}
}

func apis() []api {
	const byID = `"starting_after":{"type":"string"},"ending_before":{"type":"string"},`
	return []api{
		byPosition("Kubernetes", `"continue":{"type":"string"},`+limit, "continue",
			`{"kind":"PodList","apiVersion":"v1","metadata":{"resourceVersion":"7"NEXT},"items":ITEMS}`,
			`,"continue":"tN"`, ""),
		byPosition("Django by offset", offset, "offset", `{"count":TOTAL,"next":NEXT,"previous":null,"results":ITEMS}`,
			`"http://api/v?offset=N"`, "null"),
		byPosition("Django by cursor", `"cursor":{"type":"string"}`, "cursor", `{"next":NEXT,"results":ITEMS}`,
			`"http://api/v?cursor=tN"`, "null"),
		byPosition("Temporal", `"next_page_token":{"type":"string"},"nextPageToken":{"type":"string"}`, "nextPageToken",
			`{"history":{"events":ITEMS}NEXT}`, `,"nextPageToken":"tN"`, ""),
		byPosition("Google", `"pageToken":{"type":"string"}`, "pageToken", `{"things":ITEMS,"nextPageToken":NEXT}`,
			`"tN"`, `""`),
		byPosition("Graph", `"skip":{"type":"integer"},"top":{"type":"integer"}`, "$skiptoken",
			`{"@odata.context":"c"NEXT,"value":ITEMS}`, `,"@odata.nextLink":"https://api/v?$skiptoken=tN"`, ""),
		byPosition("Prefect", offset, "offset", `ITEMS`, "", ""),
		byPosition("inside a body", `"body":{"anyOf":[{"properties":{"pagination":{"properties":{`+offset+`}}}}]}`,
			"body.pagination.offset", `{"rows":ITEMS,"total":TOTAL}`, "", ""),
		byPosition("Slack", `"cursor":{"type":"string"},`+paged, "cursor",
			`{"ok":true,"members":ITEMS,"response_metadata":{"next_cursor":NEXT}}`, `"tN"`, `""`),
		byPosition("Relay", `"after":{"type":"string"}`, "after", `{"nodes":ITEMS,"pageInfo":NEXT}`,
			`{"endCursor":"tN","hasNextPage":true}`, `{"endCursor":"t0","hasNextPage":false}`),
		byPosition("HAL", "", "at", `{"_embedded":{"orders":ITEMS},"_links":{"self":{"href":"/v?a=1"}NEXT}}`,
			`,"next":{"href":"/v?at=N"}`, ""),
		byPosition("a list of links", "", "at", `{"servers":ITEMS,"servers_links":[NEXT]}`,
			`{"rel":"next","href":"/v?at=N"}`, ""),
		byPosition("a token called offset", `"offset":{"type":"string","description":"From the previous response."}`,
			"offset", `{"records":ITEMSNEXT}`, `,"offset":"tN"`, ""),
		byPosition("a token called page", `"page":{"type":"string","description":"A cursor."}`, "page",
			`{"data":ITEMS,"next_page":NEXT}`, `"tN"`, "null"),
		byPosition("a token that is an object", `"ExclusiveStartKey":{"type":"object"}`, "ExclusiveStartKey.k",
			`{"Items":ITEMSNEXT}`, `,"LastEvaluatedKey":{"k":N}`, ""),
		{"links that never end", offset, func(r rows) string {
			first := r.number("offset", 0)
			return fmt.Sprintf(`{"items":%s,"next":"/v?offset=%d"}`, r.from(first), first+r.size)
		}},
		{"a token beside its echo", `"marker":{"type":"string"}`, func(r rows) string {
			first := r.number("marker", 0)
			return fmt.Sprintf(`{"Marker":%q,"Zones":%s%s}`,
				r.arguments.Get("marker").Text(), r.from(first), r.after(first, `,"nextMarker":"tN"`, ""))
		}},
		{"Stripe", byID + limit, func(r rows) string {
			first := r.number("starting_after", -1) + 1
			return fmt.Sprintf(`{"object":"list","data":%s,"has_more":%s}`,
				r.from(first), r.after(first, "true", "false"))
		}},
		{"GitHub", paged, func(r rows) string {
			page := r.number("page", 1)
			if page*r.size < r.total {
				r.header.Set("Link", fmt.Sprintf(`<https://api/repositories/7?page=%d>; rel="next"`, page+1))
			}
			return r.from((page - 1) * r.size)
		}},
		{"a token in a header", `"cursor":{"type":"string"}`, func(r rows) string {
			r.header.Set("X-Next-Cursor", r.after(r.number("cursor", 0), "tN", ""))
			return r.from(r.number("cursor", 0))
		}},
		{"pages from 0", paged, func(r rows) string { return r.from(r.number("page", 0) * r.size) }},
		{"pages from 1", paged, func(r rows) string { return r.from((r.number("page", 1) - 1) * r.size) }},
		{"pages from 1, said to be from 0", `"page":{"type":"integer","default":0}`, func(r rows) string {
			return fmt.Sprintf(`{"items":%s,"total":%d}`, r.from(max(r.number("page", 1)-1, 0)*r.size), r.total)
		}},
		{"Spring", `"page":{"type":"integer"},"size":{"type":"integer"}`, func(r rows) string {
			page := r.number("page", 0)
			return fmt.Sprintf(`{"content":%s,"page":{"size":%d,"number":%d,"totalPages":%d}}`,
				r.from(page*r.size), r.size, page, (r.total+r.size-1)/r.size)
		}},
		{"a last page", `"page_number":{"type":"integer"}`, func(r rows) string {
			page := r.number("page_number", 1)
			return fmt.Sprintf(`{"data":%s,"meta":{"current_page":%d,"last_page":%d}}`,
				r.from((page-1)*r.size), page, (r.total+r.size-1)/r.size)
		}},
		{"an index from 0", `"startIndex":{"type":"integer"}`, func(r rows) string {
			return r.from(r.number("startIndex", 0))
		}},
		{"an index from 1", `"startIndex":{"type":"integer"}`, func(r rows) string {
			return fmt.Sprintf(`{"totalResults":%d,"Resources":%s}`, r.total, r.from(r.number("startIndex", 1)-1))
		}},
		{"a count of this page", offset, func(r rows) string {
			items := r.from(r.number("offset", 0))
			return fmt.Sprintf(`{"count":%d,"items":%s}`, count([]byte(items)), items)
		}},
	}
}

// followSteps follows every step, each by way of its encoding, and returns the ids with what the last page said.
func followSteps(s *Style, arguments *jsontree.Value, data rows, answer func(rows) string) ([]string, Page, error) {
	var ids []string
	var at Step
	for range 500 {
		data.arguments, data.header = s.Arguments(arguments, at), http.Header{}
		query, _ := at.Link()
		data.query = parseQuery(query)
		reply := replyOf(answer(data), query, data.header)
		page, err := s.Read(at, arguments, reply)
		if err != nil {
			return ids, page, err
		}
		for item := range jsontree.CompactParts(page.List.In(reply.Body)) {
			if !page.Discard {
				ids = append(ids, jsontree.Unquote(s.idOf(item.Value)))
			}
		}
		if page.Next == nil {
			return ids, page, nil
		}
		at, err = DecodeStep(page.Next.Encode())
		if err != nil {
			return ids, page, err
		}
	}
	return ids, Page{}, errors.New("the walk does not end")
}

// The API's size of a page is unrelated to the limit that is asked for, as where it lowers that unseen.
func TestAWalkGivesEachItemOnce(t *testing.T) {
	for _, a := range apis() {
		t.Run(a.name, rapid.MakeCheck(func(t *rapid.T) {
			data := rows{total: rapid.IntRange(0, 45).Draw(t, "total"), size: rapid.IntRange(1, 20).Draw(t, "size")}
			arguments := jsontree.NewObject()
			if rapid.Bool().Draw(t, "has a limit") {
				arguments = parse(fmt.Sprintf(`{"limit":%d}`, data.size+rapid.IntRange(0, 3).Draw(t, "excess")))
			}
			ids, last, err := followSteps(styleWith(a.properties, Statement{}), arguments, data, a.answer)
			if err != nil || last.More != No || len(ids) != data.total {
				t.Fatalf("%d items, then %+v, %v", len(ids), last, err)
			}
			for i, id := range ids {
				if id != fmt.Sprint("t", i) {
					t.Fatalf("the items are %v", ids)
				}
			}
		}))
	}
}

func TestAWalkWithoutProgressFails(t *testing.T) {
	const token = `"pageToken":{"type":"string"}`
	fresh := 0
	for _, a := range []api{
		{"the page is ignored", paged, func(r rows) string { return r.from(0) }},
		{"the offset is ignored", offset, func(r rows) string { return `{"total":99,"items":` + r.from(0) + `}` }},
		{"the rows differ only in a time", offset, func(rows) string {
			fresh++
			return fmt.Sprintf(`{"limit":2,"items":[{"id":"a","now":%d},{"id":"b"}]}`, fresh)
		}},
		{"a link to itself", "", func(r rows) string {
			return `{"next":"/v?at=10","items":` + r.from(r.number("at", 0)) + `}`
		}},
		{"one token for ever", token, func(r rows) string { return `{"nextPageToken":"a","items":` + r.from(0) + `}` }},
		{"fresh tokens and no items", token, func(r rows) string {
			return fmt.Sprintf(`{"items":[],"nextPageToken":"t%d"}`, r.number("pageToken", 0)+1)
		}},
		{"a cycle that leaves out the start", token, func(r rows) string {
			first := r.number("pageToken", 0)
			return fmt.Sprintf(`{"items":%s,"nextPageToken":"t%d"}`, r.from(first), first%70+10)
		}},
	} {
		_, _, err := followSteps(styleWith(a.properties, Statement{}), jsontree.NewObject(), rows{total: 99, size: 10},
			a.answer)
		if !errors.Is(err, ErrNoProgress) {
			t.Errorf("%s: %v", a.name, err)
		}
	}
}

func TestAWalkThatEndsShortOfItsTotalSaysSo(t *testing.T) {
	capped := byPosition("", "", "at", `{"total_count":5000,"items":ITEMS,"next":NEXT}`, `"/v?at=N"`, "null")
	_, last, err := followSteps(styleWith("", Statement{}), jsontree.NewObject(), rows{total: 30, size: 10},
		capped.answer)
	if err != nil || last.More == No || !strings.Contains(last.Obstacle, "5000 items") {
		t.Errorf("%+v, %v", last, err)
	}
}

func TestAStepThatIsCutShortIsRefused(t *testing.T) {
	data := Step{request: request{way: byToken, value: "abc", field: "next"}, history: history{items: "data"}}.Encode()
	for size := 1; size < len(data); size++ {
		if _, err := DecodeStep(data[:size]); err == nil {
			t.Errorf("%d of %d bytes pass", size, len(data))
		}
	}
}
