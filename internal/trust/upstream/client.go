// Package upstream sends a request to the API: credentials, redirects, retries and limits.
package upstream

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"specgate/internal/base/memory"
	"specgate/internal/base/secret"
	"specgate/internal/base/status"
	"specgate/internal/openapi/spec"
	"specgate/internal/trust/access"
)

const defaultAccept = "application/json, */*;q=0.8"

// Client is one person's way to one API. It is not changed once it is made.
type Client struct {
	Transports
	UserAgent string
	// Origin is the only one that the extras, the credential and the client certificate go to. Nil means none.
	Origin *url.URL
	Extras
	Scheme    Scheme
	Principal *access.Principal
	// Credential may be nil.
	Credential Credential
	// Reread, if set, reads the secrets again. If any was rotated it returns a new client and its secrets, else nil.
	Reread func(context.Context) (*Client, []string)
}

// Terms say how one request is sent.
type Terms struct {
	Operation *spec.Operation
	// Repeatable lets the request be sent again after a fault.
	Repeatable bool
	// StopsAt are the redirects that are the answer, and so are not followed.
	StopsAt []int
	// MayFollow is asked before each other redirect is followed. Nil allows all.
	MayFollow func(next *http.Request) bool
	// Budget is where a large reply waits for its turn. Nil means no waiting.
	Budget *memory.Budget
	// Divert may be nil.
	Divert Diversion
}

// Response is the API's last answer to a call, secrets and all.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
	// Sent are the credentials that were got during the call, which the reply may echo.
	Sent []string
	// Unsure says that a write may have been carried out although this answer is no success.
	Unsure bool
	// Unfinished says that Body is only the whole lines or events of a stream that went on.
	Unfinished bool
	// Lease holds the memory that Body needs until it is cleaned.
	Lease *memory.Lease
}

// exchange is the state of one call across its attempts.
type exchange struct {
	*Client
	Terms
	replays
	// proof is what the credential last put in a request, and rejected the one that drew a 401.
	proof, rejected secret.Value
	sent            []string
	// taken says that the API took a write and pointed to its outcome.
	taken bool
}

// Do sends a request. The error says what to do next, and holds no URL; the Response is never nil.
func (c *Client) Do(req *http.Request, terms Terms) (*Response, error) {
	x := &exchange{Client: c, Terms: terms}
	reply, err := x.try(req)
	x.tellWatch(req.Context(), err)
	reply.Sent = x.sent
	reply.Unsure = x.taken || pointsToOutcome(reply.Status) || mayFollowChange(reply) ||
		errors.Is(err, errUnknownOutcome)
	return reply, err
}

// mayFollowChange reports whether a reply is a server's fault that does not say that the request was turned away.
// A bare 503 does not: it is also a proxy's word for an API that broke off, or took too long.
func mayFollowChange(reply *Response) bool {
	asksToWait := reply.Status == http.StatusServiceUnavailable && reply.Header.Get("Retry-After") != ""
	return reply.Status >= http.StatusInternalServerError && reply.Status != http.StatusNotImplemented && !asksToWait
}

// try makes attempts until one is worth reporting.
func (x *exchange) try(req *http.Request) (*Response, error) {
	ctx := req.Context()
	retries, refreshed := 0, false
	for {
		reply, err := x.read(req)
		if _, unauthorized := errors.AsType[credentialError](err); unauthorized && !x.taken {
			if refreshed || !errors.Is(err, errClientRefused) || !x.reread(ctx) {
				return reply, err
			}
			refreshed = true
			continue
		}
		if reply.Status == http.StatusUnauthorized && !refreshed && !x.taken && x.trusts(req.URL) {
			refreshed = true
			changed, err := x.refresh(req)
			if err != nil {
				return reply, fmt.Errorf("the API answered %s, and then %w", status.Text(reply.Status), err)
			}
			if changed {
				reply.Lease.Release()
				continue
			}
		}
		wait, worth := retryDelay(reply, err, retries)
		mayRepeat := x.Repeatable || errors.Is(err, errStreamRefused) && !x.taken
		if mayRepeat && worth {
			reply.Lease.Release()
			if sleep(ctx, wait) {
				retries++
				continue
			}
		}
		if err != nil {
			err = x.explain(ctx, reply, err)
		}
		return reply, err
	}
}

// refresh follows a 401, and reports whether another attempt would prove itself differently.
func (x *exchange) refresh(req *http.Request) (bool, error) {
	before := x.Extras
	x.rejected = x.proof
	x.reread(req.Context())
	_, err := x.authorized(req)
	return x.proof.Reveal() != x.rejected.Reveal() || !before.equal(x.Extras), err
}

func (x *exchange) reread(ctx context.Context) bool {
	if x.Reread == nil {
		return false
	}
	fresh, secrets := x.Reread(ctx)
	if fresh == nil {
		return false
	}
	x.Client, x.sent = fresh, append(x.sent, secrets...)
	return true
}

// send makes one round trip, with the client certificate only where credentials may go.
func (c *Client) send(req *http.Request) (*http.Response, error) {
	if c.trusts(req.URL) {
		return c.Identified.RoundTrip(req)
	}
	return c.Anonymous.RoundTrip(req)
}

func (c *Client) trusts(target *url.URL) bool {
	return c.Origin != nil && spec.SameOrigin(c.Origin, target)
}

// finished returns a copy of req with everything but the credential.
func (c *Client) finished(req *http.Request) *http.Request {
	out := req.Clone(req.Context())
	out.Header.Set("User-Agent", cmp.Or(out.Header.Get("User-Agent"), c.UserAgent))
	out.Header.Set("Accept", cmp.Or(out.Header.Get("Accept"), defaultAccept))
	if c.trusts(out.URL) {
		c.addTo(out)
	}
	if out.GetBody != nil {
		out.Body, _ = out.GetBody() // reads from memory
	}
	return out
}

// credentialError is the failure to get a credential, before anything is sent.
type credentialError struct{ error }

func (e credentialError) Unwrap() error { return e.error }

// authorized returns a copy of req as it goes out. The credential comes last, since a signature covers the rest.
func (x *exchange) authorized(req *http.Request) (*http.Request, error) {
	out := x.finished(req)
	if x.Credential != nil && x.trusts(out.URL) {
		attempt := &Attempt{Request: out, Principal: x.Principal, Rejected: x.rejected, client: x.Client, op: x.Operation}
		proof, err := x.Credential.Authorize(attempt)
		if err != nil {
			return nil, credentialError{err}
		}
		x.proof = proof
		if !slices.Contains(x.sent, proof.Reveal()) {
			x.sent = append(x.sent, proof.Reveal())
		}
	}
	hideIdempotencyKeys(out.Header)
	return out, nil
}

// Masked returns a request as it would go out, with mask for each secret. It asks for no token.
func (c *Client) Masked(req *http.Request, op *spec.Operation, mask string) (*http.Request, error) {
	masked := *c
	masked.Extras = c.masked(mask)
	out := masked.finished(req)
	if c.Credential == nil || !c.trusts(out.URL) {
		return out, nil
	}
	_, err := c.Credential.Authorize(&Attempt{Request: out, Principal: c.Principal, Mask: mask, client: c, op: op})
	return out, err
}

func addCookies(header http.Header, cookies string) {
	header.Set("Cookie", strings.TrimSuffix(cookies+"; "+header.Get("Cookie"), "; "))
}
