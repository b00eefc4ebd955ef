package keyring

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"specgate/internal/base/seal"
	"specgate/internal/base/secret"
	"specgate/internal/config"
	"specgate/internal/openapi/spec"
	"specgate/internal/trust/access"
	"specgate/internal/trust/upstream"
)

// Credentials are one API's part of a Keyring.
type Credentials struct {
	api    *config.API
	keys   *Keyring
	values map[string]secret.Value // by setting

	extras     upstream.Extras
	transports upstream.Transports
	// shared is the operator's credential, and personal the one for a person who signed in. Either may be nil.
	shared, personal upstream.Credential
	// SendsSecret says that something in a request may be secret. Any header may be.
	SendsSecret bool
}

func newCredentials(k *Keyring, a *config.API, values map[string]secret.Value) (*Credentials, error) {
	for setting, value := range values {
		if !value.IsSet() {
			return nil, secret.Missing(a.Secrets[setting].Parameter)
		}
	}
	c := &Credentials{api: a, keys: k, values: values}
	err := errors.Join(checkOneLine(a.Setting(config.APIKey), values[config.APIKey]), c.readExtras(), c.makeTransports())
	if err != nil {
		return nil, err
	}
	c.chooseSources()
	hasOwnKey := func(caller *access.Caller) bool { return caller.APIKeys[a.Name].IsSet() }
	c.SendsSecret = c.shared != nil || c.personal != nil || !c.extras.IsEmpty() || a.Has(config.ClientCert) ||
		a.Identity.Account || a.Identity.Header != "" || len(a.Identity.Claims) > 0 ||
		slices.ContainsFunc(k.Callers, hasOwnKey)
	return c, nil
}

func (c *Credentials) readExtras() (err error) {
	c.extras.Headers, err = upstream.ParseHeaders(c.values[config.Headers].Reveal())
	if err != nil {
		return config.Errorf("%s is wrong: %w", c.api.Setting(config.Headers), err)
	}
	c.extras.Query, err = upstream.ParsePairs(c.values[config.Query].Reveal())
	if err != nil {
		return config.Errorf("%s is wrong: %w", c.api.Setting(config.Query), err)
	}
	return nil
}

func (c *Credentials) makeTransports() (err error) {
	a := c.api
	if a.InProcess != nil {
		c.transports = upstream.Transports{Identified: a.InProcess, Anonymous: a.InProcess}
		return nil
	}
	certificate, key := c.values[config.ClientCert], c.values[config.ClientKey]
	c.transports, err = upstream.NewTransports(certificate, key, c.values[config.CACert])
	switch {
	case errors.Is(err, upstream.ErrAuthorities):
		return config.Errorf("%s %w", a.Setting(config.CACert), err)
	case err != nil:
		return config.Errorf("%s and %s %w", a.Setting(config.ClientCert), a.Setting(config.ClientKey), err)
	default:
		return nil
	}
}

// OAuthClient returns how specgate is known to the API's token endpoint.
func (c *Credentials) OAuthClient() upstream.OAuthClient {
	oauth := c.api.OAuth
	oauth.Log = c.keys.source.options.Log.With("api", c.api.Name)
	oauth.Secret, oauth.Transport = c.values[config.ClientSecret], c.transports.Identified
	return oauth
}

// chooseSources is where a new kind of Credential is chosen.
func (c *Credentials) chooseSources() {
	oauth := c.OAuthClient()
	switch {
	case c.api.Scheme.Signs():
		c.shared = upstream.NewSigV4(c.api.Scheme)
	case c.values[config.APIKey].IsSet():
		c.shared = upstream.Key{Value: c.values[config.APIKey]}
	case oauth.TokenURL != "" && !c.api.Identity.Account:
		c.shared = upstream.NewClientCredentials(oauth)
	}
	if grant := c.api.Identity.Grant; grant != nil {
		c.personal = upstream.NewPersonalTokens(oauth, grant)
	}
}

// Transports returns the API's own, which present its client certificate and trust its authorities.
func (c *Credentials) Transports() upstream.Transports { return c.transports }

// secrets returns every value that an API could echo.
func (c *Credentials) secrets() []string {
	return append(c.extras.Secrets(), c.values[config.APIKey].Reveal(), c.values[config.ClientSecret].Reveal())
}

// Slots returns the places that the server fills, none of which is the model's.
func (c *Credentials) Slots(doc *spec.Document) []spec.Slot {
	identity := upstream.Extras{Headers: c.api.Identity.Claims}
	return slices.Concat(c.api.Scheme.Slots(doc), c.extras.Slots(), identity.Slots())
}

// OwnClient returns the server's own way to the API, as nobody in particular.
func (c *Credentials) OwnClient(origin *url.URL) *upstream.Client {
	return &upstream.Client{
		Transports: c.transports, UserAgent: c.keys.source.options.UserAgent, Origin: origin,
		Extras: c.extras, Scheme: c.api.Scheme, Credential: c.shared,
	}
}

// Client returns a person's way to the API. Its error matches ErrNoIdentity.
func (c *Credentials) Client(p *access.Principal, origin *url.URL) (*upstream.Client, error) {
	credential, err := c.credentialOf(p)
	if err != nil {
		return nil, err
	}
	identity, err := fillClaims(c.api.Identity.Claims, p.Claims)
	if err != nil {
		return nil, err
	}
	client := c.OwnClient(origin)
	client.Principal, client.Credential = p, credential
	if p.Caller.IsUnchecked() {
		client.Extras = c.extras.WithoutSecrets()
	}
	if len(identity) > 0 {
		headers := http.Header{}
		maps.Copy(headers, client.Headers)
		maps.Copy(headers, identity)
		client.Headers = headers
	}
	client.Reread = func(ctx context.Context) (*upstream.Client, []string) { return c.rotated(ctx, p, origin) }
	return client, nil
}

// Reread returns the API's credentials after a rotation, or nil if there was none.
func (c *Credentials) Reread(ctx context.Context) *Credentials {
	source := c.keys.source
	secrets, err := source.secrets.Refresh(ctx, c.keys.secrets)
	if err != nil {
		return nil
	}
	fresh, err := source.keyringOf(secrets)
	if err != nil || fresh == c.keys {
		return nil
	}
	return fresh.credentials[c.api]
}

func (c *Credentials) rotated(ctx context.Context, p *access.Principal, origin *url.URL) (*upstream.Client, []string) {
	fresh := c.Reread(ctx)
	if fresh == nil {
		return nil, nil
	}
	now := *p
	if p.Caller != c.keys.source.Operator {
		now.Caller = fresh.keys.Callers.Named(p.Caller.Name)
	}
	if now.Caller == nil || now.Caller.IsUnchecked() != p.Caller.IsUnchecked() {
		return nil, nil
	}
	// A call that was checked for a caller with its own key never goes on with the shared one.
	if p.Caller.APIKeys[c.api.Name].IsSet() && !now.Caller.APIKeys[c.api.Name].IsSet() {
		return nil, nil
	}
	client, _ := fresh.Client(&now, origin) // nil where the person has lost their identity
	return client, append(fresh.secrets(), fresh.keys.Callers.Secrets()...)
}

// CursorKey is the same on every instance with these secrets, and unknown to a model.
func (c *Credentials) CursorKey(caller *access.Caller) seal.Sealer {
	material := []string{caller.APIKeys[c.api.Name].Reveal()}
	for _, setting := range []string{config.APIKey, config.Headers, config.Query, config.ClientSecret, config.ClientKey} {
		material = append(material, c.values[setting].Reveal())
	}
	if strings.Join(material, "") == "" {
		material = revealed(c.keys.secrets.Values)
	}
	return seal.New("cursor", material...)
}
