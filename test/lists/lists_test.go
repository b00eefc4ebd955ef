package lists

import (
	"flag"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/call"
	"specgate/test/kit"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the APIs")
	count = flag.Int("apis", 1000, "how many APIs are made")
)

// walked is what all() gave.
type walked struct {
	ids, notes []string
	err        error
}

func walk(t *testing.T, s *kit.Server, name, arguments string, options call.Walk) (w walked) {
	t.Helper()
	operator, err := s.Gateway.Operator(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	given, _ := jsontree.Parse([]byte(arguments))
	session := operator.Session(operator.Request(name, nil))
	page, err := session.All(t.Context(), operator.Lookup(name), given, call.OnlyReads, options)
	for ; err == nil; page, err = page.Next(t.Context()) {
		items, _ := jsontree.Parse(page.JSON)
		for _, item := range items.Items() {
			w.ids = append(w.ids, item.Members()[0].Value.Text())
		}
		if w.notes = append(w.notes, page.Notes...); page.Next == nil {
			break
		}
	}
	w.err = err
	return w
}

// isExact reports whether the walk gave each row once, and in order. One that came or went meanwhile may be absent.
func (a *listAPI) isExact(w walked) bool {
	var want []string
	for _, row := range a.lasting() {
		want = append(want, fmt.Sprint("r", row))
	}
	got := slices.DeleteFunc(slices.Clone(w.ids), func(id string) bool { return id == fmt.Sprint("r", newRow) })
	return w.err == nil && slices.Equal(got, want) && len(w.ids) <= len(want)+1
}

// mostRequests allows one request to learn how pages are numbered, and one to learn that they have ended. A row that
// is filtered, added or deleted may cost one more, and so may the finding that a total counts only a page of odd size.
func (a *listAPI) mostRequests() int {
	pages, isOddSize := max((a.rows+a.size-1)/a.size, 1), a.size == 7 || a.size == 33
	switch {
	case a.quirk == filtered:
		return pages + 2 + len(a.hidden)
	case a.quirk == added, a.quirk == deleted, a.quirk == pageTotal && a.style == byPage && isOddSize:
		return pages + 3
	default:
		return pages + 2
	}
}

func specOf(apis []*listAPI) string {
	var paths []string
	for _, a := range apis {
		paths = append(paths, a.pathItem())
	}
	return kit.Spec("{" + strings.Join(paths, ",") + "}")
}

func TestAListIsRightOrSaysSo(t *testing.T) {
	apis := generate(*seed, *count)
	var current *served
	s := kit.Start(t, kit.Setup{
		Spec: specOf(apis), API: func(w http.ResponseWriter, r *http.Request) { current.ServeHTTP(w, r) },
	})
	var walkable, exact, unnoted, silent int
	for _, a := range apis {
		current = &served{listAPI: a}
		w := walk(t, s, a.name, a.arguments(), call.Walk{})
		account := fmt.Sprintf("%d rows in %d requests, %q, %v, of %+v", len(w.ids), current.requests, w.notes, w.err,
			*a)
		switch {
		case a.isExact(w):
			if exact++; w.notes == nil {
				unnoted++
			}
			if current.requests > a.mostRequests() {
				t.Errorf("too many requests: %s", account)
			}
		case w.err == nil && w.notes == nil:
			silent++
			t.Errorf("wrong in silence: %s", account)
		case a.isWalkable():
			t.Logf("not exact: %s", account)
		}
		if a.isWalkable() || a.isExact(w) {
			walkable++
		}
	}
	t.Logf("of %d lists %d are wrong in silence; of %d that can be walked %d are exact, and %d of those have no note",
		len(apis), silent, walkable, exact, unnoted)
	if exact*100 < walkable*95 || unnoted*100 < exact*80 {
		t.Error("at least 95% must be exact, and 80% of those without a note")
	}
}
