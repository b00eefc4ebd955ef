package upstream

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/url"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

// logsIn reports whether the client's id and secret are a user's name and password, as the parameters can say.
func (c OAuthClient) logsIn() bool {
	return c.Params.Get("grant_type") == "password" && !c.Params.Has("password")
}

// asLogin turns a request for a token into a password login (RFC 6749, 4.3). The second style is for the many logins
// that take the same fields only as JSON.
func asLogin(config *clientcredentials.Config, client *http.Client) {
	config.EndpointParams.Set("username", config.ClientID)
	config.EndpointParams.Set("password", config.ClientSecret)
	if config.AuthStyle == oauth2.AuthStyleInParams {
		client.Transport = postingJSON(client.Transport, config.EndpointParams)
	}
	config.ClientID, config.ClientSecret, config.AuthStyle = "", "", oauth2.AuthStyleInParams
}

func postingJSON(next http.RoundTripper, params url.Values) http.RoundTripper {
	fields := map[string]string{}
	for name := range params {
		fields[name] = params.Get(name)
	}
	delete(fields, "grant_type") // which is OAuth's, and some logins refuse
	body, _ := json.Marshal(fields)
	return roundTripFunc(func(req *http.Request) (*http.Response, error) {
		req = req.Clone(req.Context())
		req.Header.Set("Content-Type", "application/json")
		req.Body, req.GetBody, req.ContentLength = io.NopCloser(bytes.NewReader(body)), nil, int64(len(body))
		return next.RoundTrip(req)
	})
}
