// Package amazon sends the few requests that specgate makes of DynamoDB and S3. The SDK finds the credentials,
// signs, and says what may be tried again. Its clients for the two would add a tenth to the binary, so only tests
// use them, to judge this package.
package amazon

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/retry"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// longestBackoff is the pause between attempts. The SDK's own would outlast a call.
const longestBackoff = 300 * time.Millisecond

// Service is one of AWS's.
type Service struct {
	// id names it in settings, and name in hosts and signatures.
	id, name string
}

// The services.
var (
	DynamoDB = Service{"DynamoDB", "dynamodb"}
	s3       = Service{"S3", "s3"}
)

// Host is the region, the credentials and the other settings that AWS's tools find on this machine.
type Host struct{ settings aws.Config }

// Load reads the host's settings, and asks nobody yet.
func Load(ctx context.Context) (Host, error) {
	settings, err := config.LoadDefaultConfig(ctx, config.WithHTTPClient(awshttp.NewBuildableClient()))
	return Host{settings}, err
}

// Effort bounds a request.
type Effort struct {
	Attempts int
	// Patience limits each wait for an answer to begin, and not how long a file may take. Zero is no limit.
	Patience time.Duration
}

// Client asks one service.
type Client struct {
	service  Service
	host     Host
	endpoint *url.URL
	http     aws.HTTPClient
	signer   *v4.Signer
	retries  *retry.Standard
	now      func() time.Time
}

// Client returns the client of a service.
func (h Host) Client(ctx context.Context, service Service, effort Effort) (*Client, error) {
	endpoint, err := h.endpoint(ctx, service)
	if err != nil {
		return nil, fmt.Errorf("there is no address for %s: %w", service.id, err)
	}
	return &Client{
		service: service, host: h, endpoint: endpoint, now: time.Now,
		http: h.settings.HTTPClient.(*awshttp.BuildableClient).WithTransportOptions(func(t *http.Transport) {
			t.ResponseHeaderTimeout, t.DisableCompression = effort.Patience, true
		}),
		// DynamoDB wants the escaped path escaped once more.
		signer: v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = service == s3 }),
		retries: retry.NewStandard(func(o *retry.StandardOptions) {
			o.MaxAttempts, o.MaxBackoff = effort.Attempts, longestBackoff
		}),
	}, nil
}

// Ask runs an operation of DynamoDB's.
func (c *Client) Ask(ctx context.Context, operation string, in, out any) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	target := "DynamoDB_20120810." + operation
	header := http.Header{"X-Amz-Target": {target}, "Content-Type": {"application/x-amz-json-1.0"}}
	r := request{operation, http.MethodPost, c.endpoint.JoinPath("/"), header, body}
	return c.send(ctx, r, func(response *http.Response) error {
		answer, err := readAll(response)
		if err != nil {
			return err
		}
		return json.Unmarshal(answer, out)
	})
}

type request struct {
	operation, method string
	url               *url.URL
	header            http.Header
	body              []byte
}

// send hands read the first answer that is a success. read closes its body.
func (c *Client) send(ctx context.Context, r request, read func(*http.Response) error) error {
	failure := &Error{operation: c.service.id + " " + r.operation}
	for attempt := 1; ; attempt++ {
		signed, err := c.sign(ctx, r)
		if err != nil {
			return failure.because(err)
		}
		if err = c.exchange(signed, read); err == nil {
			return nil
		}
		failure.MayBeDone = failure.MayBeDone || !provesNothingDone(err)
		if attempt >= c.retries.MaxAttempts() || ctx.Err() != nil || !c.retries.IsErrorRetryable(err) {
			return failure.because(err)
		}
		pause, _ := c.retries.RetryDelay(attempt, err) // with none, the next attempt is made at once
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return failure.because(ctx.Err())
		}
	}
}

func (c *Client) sign(ctx context.Context, r request) (*http.Request, error) {
	credentials, err := c.host.settings.Credentials.Retrieve(ctx)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, r.method, r.url.String(), bytes.NewReader(r.body))
	if err != nil {
		return nil, err
	}
	req.Header = r.header.Clone()
	sum := sha256.Sum256(r.body)
	digest := hex.EncodeToString(sum[:])
	if c.service == s3 {
		req.Header.Set("X-Amz-Content-Sha256", digest)
	}
	return req, c.signer.SignHTTP(ctx, credentials, req, digest, c.service.name, c.host.settings.Region, c.now())
}

func (c *Client) exchange(req *http.Request, read func(*http.Response) error) error {
	response, err := c.http.Do(req)
	if err != nil {
		return &smithyhttp.RequestSendError{Err: err}
	}
	if response.StatusCode/100 == 2 {
		return read(response)
	}
	answer, _ := readAll(response) // the status says enough
	return readRefusal(response.StatusCode, answer)
}

// readAll fails as a broken connection does, so that the request is tried again.
func readAll(response *http.Response) ([]byte, error) {
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	sum := response.Header.Get("X-Amz-Crc32")
	if err == nil && sum != "" && sum != strconv.FormatUint(uint64(crc32.ChecksumIEEE(answer)), 10) {
		err = errors.New("the answer does not match its checksum")
	}
	if err != nil {
		return answer, &smithyhttp.RequestSendError{Err: err}
	}
	return answer, nil
}
