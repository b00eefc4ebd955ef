package amazon

// The SDK's own clients judge what this package sends. No request leaves the process.

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	sdks3 "github.com/aws/aws-sdk-go-v2/service/s3"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

// load takes settings such as "REGION=eu-west-1", and none from this machine.
func load(t *testing.T, settings ...string) Host {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			t.Setenv(name, "")
			_ = os.Unsetenv(name)
		}
	}
	for _, setting := range append([]string{
		"REGION=eu-west-1", "ACCESS_KEY_ID=test", "SECRET_ACCESS_KEY=test", "EC2_METADATA_DISABLED=true",
		"CONFIG_FILE=" + os.DevNull, "SHARED_CREDENTIALS_FILE=" + os.DevNull,
	}, settings...) {
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv("AWS_"+name, value)
	}
	return must(Load(t.Context()))
}

// wire stands in for the network. An answer is a status and a body; with none left, the connection breaks.
type wire struct {
	answers []string
	sent    []*http.Request
}

func (w *wire) Do(r *http.Request) (*http.Response, error) {
	w.sent = append(w.sent, r)
	if len(w.sent) > len(w.answers) || w.answers[len(w.sent)-1] == "" {
		return nil, errors.New("broken")
	}
	response, answer := &http.Response{Header: http.Header{}}, w.answers[len(w.sent)-1]
	response.Body = io.NopCloser(strings.NewReader(answer[3:]))
	_, err := fmt.Sscan(answer[:3], &response.StatusCode)
	return response, err
}

func (w *wire) lines() (lines []string) {
	for _, r := range w.sent {
		query := r.URL.Query()
		query.Del("x-id") // which only names the operation
		lines = append(lines, fmt.Sprintln(r.Method, r.URL.Scheme, r.URL.Host, r.URL.EscapedPath(), query.Encode(),
			r.Header.Get("X-Amz-Target")))
	}
	return lines
}

func sdkBucket(h Host, w *wire) *sdks3.Client {
	return sdks3.NewFromConfig(h.settings, func(o *sdks3.Options) {
		o.HTTPClient, o.UsePathStyle, o.RetryMaxAttempts = w, o.BaseEndpoint != nil, 1
		o.RequestChecksumCalculation = aws.RequestChecksumCalculationWhenRequired
		o.ResponseChecksumValidation = aws.ResponseChecksumValidationWhenRequired
	})
}

const oddKey = "upload/a b+c%2F/../é?#&=(1)*'.pdf"

func TestAddressesAreTheSDKs(t *testing.T) {
	profile := filepath.Join(t.TempDir(), "config")
	const text = "[default]\nendpoint_url=http://127.0.0.1:3\nservices=s\n[services s]\ndynamodb=\n endpoint_url=http://127.0.0.1:4\n"
	equal(t, os.WriteFile(profile, []byte(text), 0o600), nil)
	const all, own = "ENDPOINT_URL=http://127.0.0.1:1/", "ENDPOINT_URL_S3=http://127.0.0.1:2/base"
	const fips, dual = "USE_FIPS_ENDPOINT=true", "USE_DUALSTACK_ENDPOINT=true"
	cases := [][]string{
		{all}, {own}, {all, own}, {all, own, "IGNORE_CONFIGURED_ENDPOINT_URLS=true"}, {"ENDPOINT_URL_S3="},
		{"CONFIG_FILE=" + profile}, {"CONFIG_FILE=" + profile, all}, {"REGION=cn-north-1"}, {"REGION=cn-north-1", dual},
	}
	for _, name := range []string{"us-east-1", "ca-central-1", "us-gov-west-1", "eusc-de-east-1", "us-iso-east-1"} {
		region := "REGION=" + name
		cases = append(cases, []string{region}, []string{region, fips}, []string{region, dual}, []string{region, fips, dual})
	}
	for _, settings := range cases {
		t.Run(fmt.Sprint(settings), func(t *testing.T) {
			h, ctx, ours, theirs := load(t, settings...), t.Context(), &wire{}, &wire{}
			client := must(h.Client(ctx, DynamoDB, Effort{Attempts: 1}))
			client.http = ours
			_ = client.Ask(ctx, "ListTables", nil, nil)
			sdk := h.settings.Copy()
			sdk.HTTPClient, sdk.RetryMaxAttempts = theirs, 1
			_, _ = dynamodb.NewFromConfig(sdk).ListTables(ctx, nil)
			for _, name := range []string{"files", "my.files"} {
				bucket := must(h.Bucket(ctx, name, Effort{Attempts: 1}))
				bucket.client.http = ours
				_ = bucket.Delete(ctx, oddKey)
				_, _ = bucket.List(ctx, oddKey)
				_, _ = sdkBucket(h, theirs).DeleteObject(ctx, &sdks3.DeleteObjectInput{Bucket: &name, Key: new(oddKey)})
				_, _ = sdkBucket(h, theirs).ListObjectsV2(ctx, &sdks3.ListObjectsV2Input{Bucket: &name, Prefix: new(oddKey)})
			}
			equal(t, len(ours.sent), 5)
			equal(t, ours.lines(), theirs.lines())
		})
	}
}

func TestSignaturesAreTheSDKs(t *testing.T) {
	for _, setting := range []string{"SESSION_TOKEN=", "SESSION_TOKEN=a+b/c=", "ENDPOINT_URL=http://127.0.0.1:1"} {
		h, ctx := load(t, setting), t.Context()
		bucket, sdk := must(h.Bucket(ctx, "files", Effort{})), sdks3.NewPresignClient(sdkBucket(h, &wire{}))
		signAt := func(date string) {
			bucket.client.now = func() time.Time { return must(time.Parse("20060102T150405Z", date)) }
		}
		link := must(sdk.PresignGetObject(ctx, &sdks3.GetObjectInput{
			Bucket: new("files"), Key: new(oddKey), ResponseContentDisposition: new(oddKey),
		}, sdks3.WithPresignExpires(time.Minute)))
		signAt(must(url.Parse(link.URL)).Query().Get("X-Amz-Date"))
		query := url.Values{"x-id": {"GetObject"}, "response-content-disposition": {oddKey}}
		equal(t, must(bucket.SignedURL(ctx, oddKey, query, time.Minute)), link.URL)

		const redirect, next = "success_action_redirect", "https://example.com/next"
		conditions := []any{
			[]any{"starts-with", "$key", "upload/"}, []any{"content-length-range", 0, 9}, map[string]string{redirect: next},
		}
		form := must(sdk.PresignPostObject(ctx, &sdks3.PutObjectInput{Bucket: new("files"), Key: new("upload/a")},
			func(o *sdks3.PresignPostOptions) { o.Expires, o.Conditions = time.Minute, conditions }))
		signAt(form.Values["X-Amz-Date"])
		form.Values["key"], form.Values[redirect] = "upload/${filename}", next
		address, fields, err := bucket.SignedForm(ctx, FormTerms{"upload/", 9, next, time.Minute})
		equal(t, []any{address, fields, err}, []any{form.URL, form.Values, nil})
	}
}

func TestRetries(t *testing.T) {
	const refused = `400{"__type":"com.amazonaws.dynamodb.v20120810#ConditionalCheckFailedException","message":"no"}`
	const throttled = `400{"__type":"ThrottlingException"}`
	for want, answers := range map[string][]string{
		"1 ConditionalCheckFailedException false": {refused},
		"2 ConditionalCheckFailedException false": {throttled, refused},
		"2 ConditionalCheckFailedException true":  {"", refused},
		"2  true":                                 {"502<html>", "503"},
	} {
		client, w := must(load(t).Client(t.Context(), DynamoDB, Effort{Attempts: 2})), &wire{answers: answers}
		client.http = w
		err := client.Ask(t.Context(), "PutItem", nil, nil)
		failure, _ := errors.AsType[*Error](err)
		equal(t, fmt.Sprintf("%d %s %t", len(w.sent), Code(err), failure.MayBeDone), want)
	}
}

func TestAnUploadMayFailInsideASuccess(t *testing.T) {
	bucket := must(load(t).Bucket(t.Context(), "files", Effort{Attempts: 1}))
	bucket.client.http = &wire{answers: []string{"200 <Error><Code>InternalError</Code></Error>"}}
	equal(t, Code((&Upload{bucket: bucket, key: "a"}).Complete(t.Context())), "InternalError")
}
