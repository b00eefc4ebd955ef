package page

import (
	"fmt"
	"net/http"
	"path"
	"regexp"
	"testing"
	"time"

	"specgate/internal/base/store"
	"specgate/internal/trust/access"
	"specgate/test/kit"
)

// These tests age what is kept, since they cannot wait for hours.

func TestAnExpiredRequestSaysSoAndCannotBeApproved(t *testing.T) {
	t.Parallel()
	s := startNotes(t, nil)
	page := request(s.Client, "update_note", closeNote)
	owner := access.KeyHolder(&access.Caller{Name: access.DefaultName}).ID()
	kept, err := s.Gateway.Store.Get(t.Context(), store.Key{Owner: owner, Kind: "plan", ID: path.Base(page.URL.Path)})
	if err == nil {
		kept.Value = regexp.MustCompile(`"until":"\d+`).ReplaceAll(kept.Value, []byte(`"until":"2020`))
		_, err = s.Gateway.Store.Put(t.Context(), kept)
	}
	if err != nil {
		t.Fatal(err)
	}
	kit.Contains(t, page.Press("Approve").Text, "has expired", "Have the assistant ask again")
	expired := page.Reload()
	kit.Contains(t, expired.Text, "Expired", "have the assistant ask again")
	kit.Equal(t, expired.Offers("Approve"), false)
	kit.Equal(t, request(s.Client, "update_note", closeNote).Offers("Approve"), true)
	kit.Equal(t, writesTo(s), 0)
}

func TestACopiedCookieExpiresToo(t *testing.T) {
	t.Parallel()
	s := start(t, nil)
	sealer, err := s.Gateway.Store.Sealer(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for left, want := range map[time.Duration]int{time.Hour: http.StatusOK, -time.Second: http.StatusSeeOther} {
		const form = `{"Expires":%d,"Value":{"Secret":"s","Credentials":{"Authorization":["Bearer %s"]}}}`
		plain := fmt.Appendf(nil, form, time.Now().Add(left).Unix(), s.Key)
		cookie := "specgate=" + sealer.Token(plain, "page", "specgate")
		kit.Equal(t, unfollowing(t).Send(http.MethodGet, s.URL+"/page", nil, "Cookie", cookie).Status, want)
	}
}
