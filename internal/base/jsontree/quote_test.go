package jsontree

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func FuzzALongTextIsQuotedAsTheLibraryDoes(f *testing.F) {
	for _, seed := range []string{"a", `"`, `\`, "\n", "\x00\x1f\x7f", `{"a":"b\"c"},`, "é€😀\u2028", "a\xff", "!#[]1234567\""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, piece string) {
		for size := longText; size < 3000; size += 127 {
			text := strings.Repeat("x", size%8) + strings.Repeat(piece, size/max(1, len(piece))+1)
			want, _ := jsontext.AppendQuote([]byte("["), text)
			if got := AppendQuote([]byte("["), text); !bytes.Equal(got, want) {
				t.Fatalf("%q gives %q", text, got)
			}
		}
	})
}

func TestQuotingIntoRoomAllocatesNothing(t *testing.T) {
	text, out := strings.Repeat("{\"a\":\"b\"}\n", 1000), make([]byte, 0, 32<<10)
	if n := testing.AllocsPerRun(5, func() { AppendQuote(out, text) }); n > 0 {
		t.Errorf("it allocates %.0f times", n)
	}
}
