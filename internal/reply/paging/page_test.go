package paging

import (
	"cmp"
	"net/http"
	"strings"
	"testing"
)

// outcome writes a page as the table below does: how sure more is, and then the next arguments or link, if any.
func outcome(s *Style, arguments string, page Page) string {
	sureness := []string{"no", "unlikely", "maybe", "surely"}[page.More]
	if page.Next == nil {
		return sureness
	}
	query, _ := page.Next.Link()
	return sureness + " " + cmp.Or(query, s.Arguments(parse(arguments), *page.Next).String())
}

func TestWhatFollowsAFirstPage(t *testing.T) {
	const (
		cursor = `"cursor":{"type":"string"}`
		stripe = `"starting_after":{"type":"string"},"ending_before":{"type":"string"}`
	)
	expand := strings.NewReplacer("TWO", `[{"id":"a"},{"id":"b"}]`, "TEN", rows{total: 10, size: 10}.from(0))
	for _, c := range []struct {
		name, properties, arguments, body, want string
		stated                                  Statement
		header                                  http.Header
	}{
		{name: "a short page", properties: offset, arguments: `{"limit":9}`, body: `TWO`,
			want: `maybe {"limit":9,"offset":2}`},
		{name: "a size that may be lowered", properties: offset, arguments: `{"limit":500}`, body: `TEN`,
			want: `maybe {"limit":500,"offset":10}`},
		{name: "a total that is reached", properties: offset, arguments: `{"offset":8}`,
			body: `{"total":10,"items":TWO}`, want: "no"},
		{name: "a total in a header", properties: offset, body: `TWO`, header: http.Header{"X-Total-Count": {"9"}},
			want: `surely {"offset":2}`},
		{name: "a range", properties: offset, body: `TWO`, header: http.Header{"Content-Range": {"0-1/2"}}, want: "no"},
		{name: "a last page that is asked for", properties: paged, arguments: `{"page":3,"limit":10}`,
			body: `{"total":22,"items":TWO}`, want: "no"},
		{name: "an index that may count from 1", properties: `"startIndex":{"type":"integer"}`,
			arguments: `{"startIndex":11}`, body: `{"totalResults":21,"items":TEN}`, want: `maybe {"startIndex":21}`},
		{name: "an offset that counts pages", properties: `"offset":{"default":0,"description":"Pages to skip."}`,
			body: `TEN`, want: `maybe {"offset":1}`},
		{name: "an offset that may count pages", properties: `"offset":{"description":"The page number."}`, body: `TEN`,
			want: "maybe"},
		{name: "a record's own list", properties: paged, arguments: `{"page":1,"limit":2}`,
			body: `{"id":1,"name":"a","members":TWO}`, want: `maybe {"limit":2,"page":2}`},
		{name: "a start that has an end", properties: `"from":{"type":"integer"},"to":{},` + limit,
			body: `TEN`, want: "no"},
		{name: "an offset that the reply gives", properties: offset, body: `{"has-more":true,"offset":977,"deals":TWO}`,
			want: `surely {"offset":977}`},
		{name: "a page in an object", properties: `"page":{"properties":{"number":{"default":1},"size":{}}}`,
			arguments: `{"page":{"size":2}}`, body: `TWO`, want: `maybe {"page":{"size":2,"number":2}}`},
		{name: "a page as a text", properties: `"page":{"type":"string","default":"1"}`, body: `TEN`,
			want: `maybe {"page":"2"}`},
		{name: "the other spelling was given", properties: `"next_page_token":{},"nextPageToken":{}`,
			arguments: `{"next_page_token":"a"}`, body: `{"items":TWO,"nextPageToken":"b"}`,
			want: `surely {"nextPageToken":"b"}`},
		{name: "a token with a slash", properties: cursor, body: `{"items":TWO,"next":"/w=="}`,
			want: `surely {"cursor":"/w=="}`},
		{name: "a token of many digits", properties: `"cursor":{}`,
			body: `{"ids":[1,2],"next_cursor":1374004777531007833}`, want: `surely {"cursor":1374004777531007833}`},
		{name: "a token of 0", properties: cursor, body: `{"ids":[1,2],"next_cursor":0}`, want: "no"},
		{name: "an empty page that is left out", properties: cursor, body: `{"next_cursor":"c"}`,
			want: `surely {"cursor":"c"}`},

		{name: "a start that is a date", properties: `"start":{"type":"string","format":"date"},` + limit, body: `TEN`,
			want: "no"},
		{name: "a start that is a time", properties: `"start":{"type":"integer","description":"Unix time."},` + limit,
			body: `TEN`, want: "no"},
		{name: "a start without a size", properties: `"start":{"type":"integer"}`, body: `TEN`, want: "no"},
		{name: "an offset of a zone", properties: `"offset":{"type":"integer","description":"Minutes from UTC."}`,
			body: `TEN`, want: "no"},
		{name: "after without a flag", properties: `"after":{"type":"string"}`, body: `TEN`, want: "no"},
		{name: "a record", properties: paged, body: `{"id":1,"name":"a","next":"/posts?id=2"}`, want: "no"},
		{name: "a sync token", properties: `"pageToken":{},"syncToken":{}`, body: `{"items":TWO,"nextSyncToken":"s"}`,
			want: "no"},
		{name: "a token that leads back", properties: cursor, body: `{"items":TWO,"prev":{"cursor":"p"}}`, want: "no"},
		{name: "OData without a link", properties: `"skip":{"type":"integer"}`,
			body: `{"@odata.context":"c","value":TEN}`, want: "no"},
		{name: "links without a next", properties: paged, body: `TEN`,
			header: http.Header{"Link": {`</v?page=1>; rel="first"`}}, want: "no"},

		{name: "a pinned offset", properties: limit, body: `{"total":400,"items":TEN}`, want: "surely"},
		{name: "a pinned token", body: `{"items":TWO,"next_cursor":"c"}`, want: "surely"},
		{name: "a flag and no way", body: `{"items":TWO,"has_more":true}`, want: "surely"},
		{name: "a limit alone", properties: limit, arguments: `{"limit":2}`, body: `TWO`, want: "maybe"},
		{name: "backwards", properties: stripe, arguments: `{"ending_before":"z"}`,
			body: `{"data":TWO,"has_more":true}`, want: "surely"},
		{name: "a link by path", body: `{"items":TWO,"next":"https://api/v/page/2"}`, want: "surely"},
		{name: "a link by path and a page", properties: `"page":{"default":1}`,
			body: `{"items":TWO,"next":"https://api/v/page/2"}`, want: `surely {"page":2}`},

		{name: "stated", properties: `"since":{},` + paged,
			stated: Statement{Items: "d.b", Next: "x.y", Parameter: "since"},
			body:   `{"d":{"a":TEN,"b":TWO},"x":{"y":"k"}}`, want: `surely {"since":"k"}`},
		{name: "stated, at the end", properties: `"since":{},` + paged,
			stated: Statement{Next: "x.y", Parameter: "since"},
			body:   `{"items":TEN}`, want: "no"},
		{name: "a stated link", stated: Statement{Next: "@x.y"}, body: `{"items":TWO,"@x.y":"?a=1"}`,
			want: "surely a=1"},
		{name: "stated items", properties: offset, stated: Statement{Items: "b"}, body: `{"a":TEN,"b":TWO}`,
			want: `maybe {"offset":2}`},
		{name: "a stated field of the body", properties: `"body":{"properties":{"w":{"properties":{"at":{}}}}}`,
			stated: Statement{Next: "k", Parameter: "w.at"}, body: `{"items":TWO,"k":7}`,
			want: `surely {"body":{"w":{"at":7}}}`},
		{name: "a stated parameter that is pinned", stated: Statement{Next: "k", Parameter: "at"},
			body: `{"items":TWO,"k":7}`, want: "surely"},
		{name: "off", properties: paged, stated: Statement{Off: true}, body: `TEN`, want: "no"},
		{name: "off, with a link", stated: Statement{Off: true}, body: `{"items":TWO,"next":"?a=1"}`, want: "surely"},
	} {
		s, arguments := styleWith(c.properties, c.stated), cmp.Or(c.arguments, "{}")
		page, err := s.Read(Step{}, parse(arguments), replyOf(expand.Replace(c.body), "", c.header))
		if got := outcome(s, arguments, page); err != nil || got != c.want {
			t.Errorf("%s: got %s, %v; want %s", c.name, got, err, c.want)
		}
		if isBlocked := page.More != No && page.Next == nil; isBlocked != (page.Obstacle != "") {
			t.Errorf("%s: the obstacle is %q", c.name, page.Obstacle)
		}
	}
}

func TestPageableNamesTheLinkAndTheItems(t *testing.T) {
	s := StyleOf(Operation{
		Schema: parse(`{"properties":{"skip":{}}}`), Pageable: parse(`{"nextLinkName":"more","itemName":"b"}`),
	}, Statement{})
	for body, want := range map[string]string{
		`{"a":[{},{}],"b":[{}],"more":"https://api/v?t=1"}`: "surely t=1",
		`{"a":[{},{}],"b":[{}]}`:                            "no",
	} {
		page, _ := s.Read(Step{}, parse("{}"), replyOf(body, "", nil))
		if got := outcome(s, "{}", page); got != want || page.List.Count != 1 {
			t.Errorf("%s: got %s after %d items", body, got, page.List.Count)
		}
	}
}

func TestATokenIsTakenAsTheAPISentIt(t *testing.T) {
	for clean, want := range map[string]string{
		`{"data":[{"id":"#"}],"next_cursor":"#"}`:     `surely {"cursor":"s3cret"}`,
		`{"data":[{"id":"#"}],"next":"/v?token=#"}`:   `surely token=s3cret`,
		`{"data":[{"id":"#"}],"has_more":true,"a":1}`: `surely {"starting_after":"s3cret"}`,
	} {
		s, reply := styleWith(`"cursor":{},"starting_after":{}`, Statement{}), replyOf(clean, "", nil)
		reply.Raw = []byte(strings.NewReplacer("#", "s3cret", ":", " : ").Replace(clean))
		page, _ := s.Read(Step{}, parse("{}"), reply)
		if got := outcome(s, "{}", page); got != want {
			t.Errorf("%s: got %s", clean, got)
		}
	}
}

func TestAnErrorIsNoEmptyList(t *testing.T) {
	for body, want := range map[string]bool{
		`{}`: true, `null`: true, `{"kind":"List","apiVersion":"v1","items":null}`: true,
		`{"code":0,"message":"success","data":{"rows":null,"total":0}}`: true,
		`{"success":false}`: false, `{"message":"Slow down.","data":null}`: false, `{"error":true}`: false,
		`{"id":1}`: false, `"text"`: false,
	} {
		page, _ := styleWith("", Statement{}).Read(Step{}, parse("{}"), replyOf(body, "", nil))
		if page.Vacant != want {
			t.Errorf("%s is vacant: %v", body, !want)
		}
	}
}

func TestAStyleDescribesItself(t *testing.T) {
	const byNumber = "a page number in page; or a next link, if the reply has one; limit sets a page's size"
	const unknownParameter = `none: the paging parameter "at" is no argument of the tool, or is pinned`
	stated := styleWith(`"at":{}`, Statement{Items: "a.b", Next: "k", Parameter: "at"})
	for want, s := range map[string]*Style{
		"off":            styleWith(paged, Statement{Off: true}),
		byNumber:         styleWith(paged, Statement{}),
		unknownParameter: styleWith("", Statement{Parameter: "at"}),
		"the reply's k in at; the items are in a.b": stated,
	} {
		if s.String() != want {
			t.Errorf("got %q, want %q", s, want)
		}
	}
}

func BenchmarkReadOfASmallReply(b *testing.B) {
	header := http.Header{"Content-Type": {"application/json"}, "Date": {"today"}, "Content-Length": {"1"}}
	for name, body := range map[string]string{
		"record": `{"id":1,"name":"a","status":"open","owner":{"login":"ada"},"tags":["a"],"created_at":"2026"}`,
		"list":   `{"total":99,"items":` + rows{total: 20, size: 20}.from(0) + `}`,
	} {
		s, reply, arguments := styleWith(offset, Statement{}), replyOf(body, "", header), parse("{}")
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, _ = s.Read(Step{}, arguments, reply)
			}
		})
	}
}
