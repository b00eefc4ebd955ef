package store_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"specgate/internal/base/secret"
	"specgate/internal/base/store"
	"specgate/test/kit"
)

// moto answers 404 for a missing object whatever the role, so this server stands in for it.
func TestAnUploadThatAnotherCallTookIsNotFound(t *testing.T) {
	for _, isTaken := range []bool{true, false} {
		var isGone atomic.Bool
		aws := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Header.Get("X-Amz-Target") != "":
				_, _ = io.WriteString(w, "{}")
			case !r.URL.Query().Has("prefix"):
				isGone.Store(isTaken)
				kit.Answer(http.StatusForbidden, "application/xml", "<Error><Code>AccessDenied</Code></Error>")(w, r)
			case isGone.Load():
				_, _ = io.WriteString(w, "<ListBucketResult></ListBucketResult>")
			default:
				_, _ = io.WriteString(w, "<ListBucketResult><Contents><Key>upload/a</Key></Contents></ListBucketResult>")
			}
		}))
		t.Cleanup(aws.Close)
		kit.UseAWSAt(t, aws.URL)
		s := store.New(store.Options{
			Location: store.Location{Table: "table", Bucket: "bucket"}, Key: secret.Source{Given: secret.New("a key")},
		})
		err := s.TakeUpload(t.Context(), store.Key{Owner: "ada", Kind: "note", ID: "1"}, nil)
		kit.Equal(t, err != nil && errors.Is(err, store.ErrNotFound) == isTaken, true)
	}
}
