package lists

import (
	"fmt"
	"strings"
	"testing"

	"specgate/internal/core/call"
	"specgate/test/kit"
)

func TestATotalThatCountsOnlyItsPageDoesNotEndAWalk(t *testing.T) {
	const size = 7
	for _, first := range []int{0, 1} {
		for _, rows := range []int{3, size, size + 1, 2 * size, 3*size + 2} {
			for _, past := range []string{`{"tickets":[],"total":0}`, "404"} {
				for takes, stride := range map[string]int{"page": size, "startIndex": 1} {
					s := start(t, takes+":integer", "", answering(func(q query) string {
						from := max(q.number(takes, first)-first, 0) * stride
						to := min(from+size, rows)
						if from >= rows {
							return past
						}
						return fmt.Sprintf(`{"tickets":%s,"total":%d}`, rowsOf(from, to), to-from)
					}))
					if w := walk(t, s, "list", "{}", call.Walk{}); w.err == nil || past != "404" || rows%size != 0 {
						wantAll(t, w, rows)
					}
				}
			}
		}
	}
}

func TestOneRequestShowsThatATotalCountsTheWholeList(t *testing.T) {
	for _, first := range []int{0, 1} {
		s := start(t, "page:integer", "", answering(func(q query) string {
			from := max(q.number("page", first)-first, 0) * 20
			return `{"total":7,"tickets":` + rowsOf(from, 7) + `}`
		}))
		wantAll(t, walk(t, s, "list", "{}", call.Walk{}), 7)
		kit.Equal(t, len(s.Requests()), 2)
	}
}

func TestAFirstOfTwoPagesThatIsTruncatedMayHaveLostRows(t *testing.T) {
	for _, c := range []struct {
		fields, arguments string
		isNoted           bool
	}{
		{`"truncated":true`, `{}`, true},
		{`"truncated":true`, `{"limit":100}`, true},
		{`"truncated":true`, `{"limit":50}`, false},
		{`"truncated":true,"total":70`, `{}`, false},
		{`"IsTruncated":true`, `{}`, false},
	} {
		s := start(t, "cursor:string limit:integer", "", answering(func(q query) string {
			if q.Has("cursor") {
				return `{"tickets":` + rowsOf(100, 120) + `}`
			}
			return `{"tickets":` + rowsOf(0, 50) + `,"next_cursor":"b",` + c.fields + `}`
		}))
		w := walk(t, s, "list", c.arguments, call.Walk{})
		kit.Equal(t, fmt.Sprint(c, strings.Contains(fmt.Sprint(w.notes), "truncated")), fmt.Sprint(c, c.isNoted))
		w.notes = nil
		wantAll(t, w, 70)
	}
}
