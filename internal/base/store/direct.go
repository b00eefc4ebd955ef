package store

// A function takes and returns 6 MB, so a browser sends and fetches a larger file at the bucket itself.
// What is presigned here is a right in itself: give it only to the owner, after sign-in.

import (
	"context"
	"io"
	"mime"
	"net/url"
	"slices"
	"strings"
	"time"

	"specgate/internal/base/amazon"
)

const (
	// A browser follows a redirect at once, but a person takes a while to choose a file.
	downloadURLLife = time.Minute
	uploadFormLife  = 15 * time.Minute
)

const errNotDirect reason = "the file cannot go by way of a bucket"

// HasBucket reports whether browsers can send and fetch files without passing through the server.
func (s *Store) HasBucket() bool { return s.location.Bucket != "" }

func (s *Store) bucket() (*amazon.Bucket, error) {
	c, isCloud := s.back.(*cloud)
	if !isCloud {
		return nil, s.explain(errNotDirect)
	}
	client, err := c.connect()
	if err != nil {
		return nil, s.explain(err)
	}
	return client.bucket, nil
}

// DownloadURL returns a URL that gives a Direct file for a minute, as an attachment of this name.
func (s *Store) DownloadURL(ctx context.Context, key Key, name string) (string, error) {
	bucket, err := s.bucket()
	if err != nil {
		return "", err
	}
	f, err := s.findFile(ctx, key)
	if err != nil {
		return "", err
	}
	if !f.Direct {
		return "", s.explain(errNotDirect)
	}
	address, err := bucket.SignedURL(ctx, f.Blob.object(), url.Values{
		"response-content-type":        {"application/octet-stream"},
		"response-content-disposition": {mime.FormatMediaType("attachment", map[string]string{"filename": name})},
	}, downloadURLLife)
	return address, s.explain(err)
}

// Form is what an HTML form posts as multipart/form-data: these fields, and last an input named "file".
type Form struct {
	URL    string
	Fields map[string]string
}

// UploadForm returns a form that sends a file of up to MaxFile to the bucket, which then redirects to next.
// The upload waits there for TakeUpload with the same key, for about a day.
func (s *Store) UploadForm(ctx context.Context, key Key, next string) (Form, error) {
	bucket, err := s.bucket()
	if err != nil {
		return Form{}, err
	}
	prefix, err := s.uploadsOf(ctx, key)
	if err != nil {
		return Form{}, err
	}
	terms := amazon.FormTerms{Prefix: prefix, MaxBytes: MaxFile, Next: next, Life: uploadFormLife}
	address, fields, err := bucket.SignedForm(ctx, terms)
	return Form{address, fields}, s.explain(err)
}

func (s *Store) uploadsOf(ctx context.Context, key Key) (prefix string, err error) {
	sealer, err := s.open(ctx)
	return uploadPrefix + sealer.Sign("upload", key.Owner, key.Kind, key.ID) + "/", err
}

// TakeUpload hands keep the first file that came by UploadForm, with the name that the browser gave it, and removes
// the upload if keep succeeds. It fails with ErrNotFound while none has come. The form can still replace an upload,
// so only the copy that keep makes, with PutFile, stays true to its digest.
func (s *Store) TakeUpload(ctx context.Context, key Key, keep func(name string, content io.Reader) error) error {
	bucket, err := s.bucket()
	if err != nil {
		return err
	}
	prefix, err := s.uploadsOf(ctx, key)
	if err != nil {
		return err
	}
	found, err := bucket.List(ctx, prefix)
	if err != nil {
		return s.explain(err)
	}
	if len(found) == 0 {
		return ErrNotFound
	}
	first := slices.MinFunc(found, func(a, b amazon.Object) int { return a.LastModified.Compare(b.LastModified) })
	content, err := bucket.Get(ctx, first.Key)
	if err != nil {
		// Another call may have taken it. S3 tells that as 403 to a role that may not list the whole bucket.
		left, failure := bucket.List(ctx, first.Key)
		if failure == nil && len(left) == 0 {
			return ErrNotFound
		}
		return s.explain(err)
	}
	defer content.Close()
	if err := keep(strings.TrimPrefix(first.Key, prefix), content); err != nil {
		return err
	}
	for _, object := range found {
		_ = bucket.Delete(ctx, object.Key) // or else the bucket's lifecycle does
	}
	return nil
}
