package amazon

import (
	"bytes"
	"context"
	"encoding/xml"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/aws/smithy-go/encoding/httpbinding"
)

// Bucket is one of S3's.
type Bucket struct {
	client *Client
	name   string
	root   url.URL
}

// Bucket returns the client of a bucket.
func (h Host) Bucket(ctx context.Context, name string, effort Effort) (*Bucket, error) {
	client, err := h.Client(ctx, s3, effort)
	if err != nil {
		return nil, err
	}
	root := *client.endpoint
	// A server that stands in for S3 seldom has a host name for each bucket, and no certificate fits one with a dot.
	if h.givenEndpoint(ctx, s3) != "" || strings.Contains(name, ".") {
		root.Path = strings.TrimSuffix(root.Path, "/") + "/" + name
	} else {
		root.Host = name + "." + root.Host
	}
	return &Bucket{client, name, root}, nil
}

// address leaves a key as it is, dots and slashes too, since a browser may have chosen its end.
func (b *Bucket) address(key string, query url.Values) *url.URL {
	u := b.root
	if key != "" || u.Path == "" {
		u.Path += "/" + key
	}
	u.RawPath, u.RawQuery = httpbinding.EscapePath(u.Path, false), query.Encode()
	return &u
}

func (b *Bucket) request(operation, method, key string, query url.Values, body []byte) request {
	header := http.Header{}
	if method == http.MethodPut || method == http.MethodPost {
		header.Set("Content-Type", "application/octet-stream")
	}
	return request{operation, method, b.address(key, query), header, body}
}

// ask returns the answer's ETag. out may be nil.
func (b *Bucket) ask(ctx context.Context, r request, out any) (tag string, err error) {
	err = b.client.send(ctx, r, func(response *http.Response) error {
		tag = response.Header.Get("ETag")
		answer, err := readAll(response)
		switch {
		case err != nil || out == nil:
			return err
		case bytes.Contains(answer, []byte("<Error>")): // S3 sends its 200 before it joins an object's parts
			return readRefusal(http.StatusInternalServerError, answer)
		}
		return xml.Unmarshal(answer, out)
	})
	return tag, err
}

// Get fails with the Code "NoSuchKey" if there is no such object.
func (b *Bucket) Get(ctx context.Context, key string) (content io.ReadCloser, err error) {
	err = b.client.send(ctx, b.request("GetObject", http.MethodGet, key, nil, nil), func(response *http.Response) error {
		content = response.Body
		return nil
	})
	return content, err
}

// Put writes an object in one piece.
func (b *Bucket) Put(ctx context.Context, key string, content []byte) error {
	_, err := b.ask(ctx, b.request("PutObject", http.MethodPut, key, nil, content), nil)
	return err
}

// Delete removes an object, if it is there.
func (b *Bucket) Delete(ctx context.Context, key string) error {
	_, err := b.ask(ctx, b.request("DeleteObject", http.MethodDelete, key, nil, nil), nil)
	return err
}

// Object is an entry of a list.
type Object struct {
	Key          string
	LastModified time.Time
}

// List returns the first thousand objects whose keys have a prefix.
func (b *Bucket) List(ctx context.Context, prefix string) ([]Object, error) {
	var found struct{ Contents []Object }
	query := url.Values{"list-type": {"2"}, "prefix": {prefix}}
	_, err := b.ask(ctx, b.request("ListObjectsV2", http.MethodGet, "", query, nil), &found)
	return found.Contents, err
}

// Upload is an object that is written in parts. S3 shows it only once it is complete.
type Upload struct {
	bucket  *Bucket
	key, id string
	parts   []part
}

type part struct {
	ETag       string
	PartNumber int
}

// Begin starts an upload.
func (b *Bucket) Begin(ctx context.Context, key string) (*Upload, error) {
	var begun struct {
		ID string `xml:"UploadId"`
	}
	r := b.request("CreateMultipartUpload", http.MethodPost, key, url.Values{"uploads": {""}}, nil)
	_, err := b.ask(ctx, r, &begun)
	return &Upload{bucket: b, key: key, id: begun.ID}, err
}

// Add sends the next part.
func (u *Upload) Add(ctx context.Context, content []byte) error {
	number := len(u.parts) + 1
	query := url.Values{"uploadId": {u.id}, "partNumber": {strconv.Itoa(number)}}
	tag, err := u.bucket.ask(ctx, u.bucket.request("UploadPart", http.MethodPut, u.key, query, content), nil)
	u.parts = append(u.parts, part{tag, number})
	return err
}

// Complete joins the parts.
func (u *Upload) Complete(ctx context.Context) error {
	body, err := xml.Marshal(struct {
		XMLName xml.Name `xml:"http://s3.amazonaws.com/doc/2006-03-01/ CompleteMultipartUpload"`
		Part    []part
	}{Part: u.parts})
	if err != nil {
		return err
	}
	r := u.bucket.request("CompleteMultipartUpload", http.MethodPost, u.key, url.Values{"uploadId": {u.id}}, body)
	r.header.Set("Content-Type", "application/xml")
	_, err = u.bucket.ask(ctx, r, &struct{}{})
	return err
}

// Abort removes the parts.
func (u *Upload) Abort(ctx context.Context) error {
	r := u.bucket.request("AbortMultipartUpload", http.MethodDelete, u.key, url.Values{"uploadId": {u.id}}, nil)
	_, err := u.bucket.ask(ctx, r, nil)
	return err
}
