package amazon

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// SignedURL gives an object to whoever holds it, for a while. The query may set the answer's headers.
func (b *Bucket) SignedURL(ctx context.Context, key string, query url.Values, life time.Duration) (string, error) {
	c, region := b.client, b.client.host.settings.Region
	credentials, err := c.host.settings.Credentials.Retrieve(ctx)
	if err != nil {
		return "", err
	}
	address := b.address(key, query)
	address.RawQuery += "&X-Amz-Expires=" + strconv.Itoa(int(life.Seconds()))
	req := &http.Request{Method: http.MethodGet, URL: address, Header: http.Header{}}
	signed, _, err := c.signer.PresignHTTP(ctx, credentials, req, "UNSIGNED-PAYLOAD", s3.name, region, c.now())
	return signed, err
}

// FormTerms bound what a browser may post.
type FormTerms struct {
	// Prefix begins the object's key, and the file's name ends it.
	Prefix   string
	MaxBytes int64
	// Next is where the browser is then sent.
	Next string
	Life time.Duration
}

// SignedForm returns where a browser may post an object, and the fields that give it the right.
func (b *Bucket) SignedForm(ctx context.Context, terms FormTerms) (string, map[string]string, error) {
	credentials, err := b.client.host.settings.Credentials.Retrieve(ctx)
	if err != nil {
		return "", nil, err
	}
	now := b.client.now().UTC()
	scope := []string{now.Format("20060102"), b.client.host.settings.Region, s3.name, "aws4_request"}
	fields := map[string]string{"key": terms.Prefix + "${filename}"}
	var conditions []any // each is a map or a list
	require := func(name, value string) {
		fields[name], conditions = value, append(conditions, map[string]string{name: value})
	}
	require("X-Amz-Algorithm", "AWS4-HMAC-SHA256")
	conditions = append(conditions, map[string]string{"bucket": b.name})
	require("X-Amz-Credential", credentials.AccessKeyID+"/"+strings.Join(scope, "/"))
	require("X-Amz-Date", now.Format("20060102T150405Z"))
	if credentials.SessionToken != "" {
		require("X-Amz-Security-Token", credentials.SessionToken)
	}
	conditions = append(conditions,
		[]any{"starts-with", "$key", terms.Prefix}, []any{"content-length-range", 0, terms.MaxBytes})
	require("success_action_redirect", terms.Next)
	expiration := now.Add(terms.Life).Format(time.RFC3339)
	policy, _ := json.Marshal(map[string]any{"conditions": conditions, "expiration": expiration}) // texts and numbers
	fields["policy"] = base64.StdEncoding.EncodeToString(policy)
	signature := []byte("AWS4" + credentials.SecretAccessKey)
	for _, step := range append(scope, fields["policy"]) {
		mac := hmac.New(sha256.New, signature)
		mac.Write([]byte(step))
		signature = mac.Sum(nil)
	}
	fields["X-Amz-Signature"] = hex.EncodeToString(signature)
	return b.root.String(), fields, nil
}
