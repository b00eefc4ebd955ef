package account

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"specgate/internal/base/status"
	"specgate/internal/base/text"
	"specgate/internal/trust/upstream"
)

// providerTimeout ends a request well within a lease.
const providerTimeout = 10 * time.Second

// Provider is where people connect an API's account, and how specgate is known there.
type Provider struct {
	upstream.OAuthClient
	AuthorizeURL, RefreshURL string
}

// Failure is a token endpoint's answer with no token. It holds nothing of the reply but its status and error code.
type Failure struct {
	// status is 0 where no answer came.
	status int
	code   string
}

func (f Failure) Error() string {
	if f.status == 0 {
		return "the provider's token endpoint gave no token, or could not be reached"
	}
	return strings.TrimSpace("the provider's token endpoint answered " + status.Text(f.status) + " " + f.code)
}

// isRefusal tells a provider that says no from an outage. GitHub says it with a 200, and a proxy's 404 has no code.
func (f Failure) isRefusal() bool {
	isPassing := slices.Contains([]string{"server_error", "temporarily_unavailable", "slow_down"}, f.code)
	if isPassing || f.status >= http.StatusInternalServerError || f.status == http.StatusTooManyRequests {
		return false
	}
	return f.code != "" || f.status == http.StatusBadRequest || f.status == http.StatusUnauthorized
}

// endsAccount leaves out a refusal of specgate's own client, which the operator can mend.
func (f Failure) endsAccount() bool {
	return f.isRefusal() && f.code != "invalid_client" && f.code != "incorrect_client_credentials"
}

func (p *Provider) httpClient() *http.Client {
	return &http.Client{
		Transport: p.Transport, Timeout: providerTimeout,
		// A redirect would carry the secrets elsewhere.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// ask sends one request. The library's own search for a style would send a code or a refresh token twice.
func (p *Provider) ask(ctx context.Context, address string, grant url.Values, inHeader bool) (*oauth2.Token, *Failure) {
	fields := url.Values{}
	maps.Copy(fields, p.Params)
	maps.Copy(fields, grant)
	client := clientcredentials.Config{
		TokenURL: address, ClientID: p.ID, ClientSecret: p.Secret.Reveal(), EndpointParams: fields,
		AuthStyle: oauth2.AuthStyleInParams,
	}
	if inHeader {
		client.AuthStyle = oauth2.AuthStyleInHeader
	}
	token, err := client.Token(context.WithValue(ctx, oauth2.HTTPClient, p.httpClient()))
	if answer, is := errors.AsType[*oauth2.RetrieveError](err); is {
		return nil, &Failure{answer.Response.StatusCode, text.Clip(text.Line(answer.ErrorCode), 40)}
	}
	if err != nil {
		return nil, &Failure{}
	}
	return token, nil
}

// redeem also learns how the provider takes the client's secret: in the header, as all should, or in the form.
func (p *Provider) redeem(ctx context.Context, trip connecting, code string) (_ *oauth2.Token, inHeader bool, _ error) {
	grant := url.Values{
		"grant_type": {"authorization_code"}, "code": {code}, "code_verifier": {trip.Verifier}, "redirect_uri": {trip.Back},
	}
	inHeader = p.Secret.IsSet()
	token, failure := p.ask(ctx, p.TokenURL, grant, inHeader)
	if failure == nil {
		return token, inHeader, nil
	}
	if inHeader && failure.isRefusal() && failure.code != "invalid_grant" {
		if token, second := p.ask(ctx, p.TokenURL, grant, false); second == nil {
			return token, false, nil
		}
	}
	return nil, false, *failure
}

func (p *Provider) refresh(ctx context.Context, account record) (*oauth2.Token, *Failure) {
	grant := url.Values{"grant_type": {"refresh_token"}, "refresh_token": {account.Refresh}}
	return p.ask(ctx, p.RefreshURL, grant, account.InHeader)
}

// IsSafe reports whether tokens may be sent to an address that a spec or a provider has named.
func IsSafe(address string) bool {
	u := text.WebURL(address)
	return u != nil && u.User == nil && (u.Scheme == "https" || text.IsLoopback(u.Hostname()))
}
