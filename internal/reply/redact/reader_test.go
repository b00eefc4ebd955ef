package redact

import (
	"bytes"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"specgate/internal/base/jsontree"
)

const variedRecord = `{"id":-1.5e+3,"password":["a1b2c3d4",{"x":null}],"tags":[true,false,0,"\u00e9\/\n"],"data":{},` +
	`"pair":["token","Zx81kq0PwLm3"],"value":{"k":"v"},"sensitive":true,"list":[[],[{}]]}`

func checkAgreement(t *testing.T, document string) {
	t.Helper()
	_, err := New(nil, nil).newPass(t.Context()).cleanJSON(document, nil)
	if isTaken := !errors.Is(err, errNotJSON); isTaken != json.Valid([]byte(document)) {
		t.Errorf("%q gives %v", document, err)
	}
}

func FuzzTheReaderTakesWhatTheLibraryTakes(f *testing.F) {
	for _, seed := range []string{
		``, ` `, `1`, `01`, `-`, `1.`, `tru`, `nulll`, `"`, `"\`, `"\u12"`, `"\u12g4"`, `"\x"`, "\"\t\"", `"\ud800"`, "1\x00",
		`[`, `[,]`, `[1,]`, `[1 2]`, `[}`, `[1]]`, `[1"a"]`, `{`, `{"a"}`, `{"a":}`, `{"a":1,}`, `{1:2}`, `{"a"::1}`, `{]`,
		" [ 1 ,\r\n\t{ \"a\" : [ ] } ] ", "[1]\v", `{"password":{"a" 1}}`, `{"password":[1,,2]}`, variedRecord,
		strings.Repeat("[", 300), strings.Repeat("[", 300) + strings.Repeat("]", 300),
	} {
		f.Add(seed)
	}
	f.Fuzz(checkAgreement)
}

// The list is long enough for its names to be foreseen.
func TestNoSingleFaultPassesForJSON(t *testing.T) {
	const signs = "{}[],:\"\\ 0-.eu\n"
	list := "[" + strings.Repeat(variedRecord+",", worthRemembering/len(variedRecord)+1)
	random := rand.New(rand.NewPCG(1, 2))
	for i := range len(variedRecord) {
		before, after := list+variedRecord[:i], variedRecord[i:]+"]"
		sign := string(signs[random.IntN(len(signs))])
		for _, document := range []string{before, before + after[1:], before + sign + after, before + sign + after[1:]} {
			checkAgreement(t, document)
		}
	}
}

func TestAnItemIsCleanedInALongListAsItIsAlone(t *testing.T) {
	fields := []string{
		`"id":7`, `"idle":"x"`, `"token":"Zx81kq0PwLm3Qv7"`, `"name":"DB_PASSWORD"`, `"value":"a1b2c3d4e5"`,
		`"` + credential + `":1`, `"auth":{"id":"q","token":"Zx81kq0PwLm3Qv7"}`, `"pass\u0077ord":"hunter2x"`, `"":[{"id":1}]`,
	}
	random := rand.New(rand.NewPCG(3, 4))
	var items []string
	var want [][]byte
	for range 300 {
		var chosen []string
		for _, field := range fields {
			if random.IntN(3) > 0 {
				chosen = append(chosen, field)
			}
		}
		item := "{" + strings.Join(chosen, ",") + "}"
		alone := clean("application/json", "["+item+"]").Body
		items, want = append(items, item), append(want, alone[1:len(alone)-1])
	}
	i := 0
	for item := range jsontree.CompactParts(clean("application/json", "["+strings.Join(items, ",")+"]").Body) {
		if !bytes.Equal(item.Value, want[i]) {
			t.Errorf("item %d is %s, and alone %s", i, item.Value, want[i])
		}
		i++
	}
	if i != len(items) {
		t.Errorf("%d of %d items came back", i, len(items))
	}
}
