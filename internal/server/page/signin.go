package page

import (
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"specgate/internal/base/text"
)

const (
	signInLasts = 12 * time.Hour
	// maxWrongKeys is for a minute, from one address to one process.
	maxWrongKeys = 10
	keyField     = "key"
)

func (p *Page) signInSection() section {
	if p.desk != nil {
		return p.desk.section()
	}
	return section{routes: []route{
		{method: http.MethodGet, path: "/signin", open: true, serve: p.beginSignIn},
		{method: http.MethodPost, path: "/signin", open: true, serve: p.signInByKey},
		{method: http.MethodGet, path: "/signin/issuer", open: true, serve: p.leaveForIssuer},
		{method: http.MethodPost, path: "/signin/issuer", open: true, serve: p.leaveForIssuer},
		{method: http.MethodGet, path: CallbackPath, open: true, serve: p.returnFromIssuer},
		{method: http.MethodPost, path: "/signout", open: true, serve: p.signOut},
	}}
}

// recognizeByCookie takes the cookie's credentials through the door of /mcp again, so a sign-in ends with its key,
// its caller or its token.
func (p *Page) recognizeByCookie(v *visit) (signIn, error) {
	s, err := p.readSignIn(v)
	if err != nil {
		return s, err
	}
	who, status := p.Door.Identify(v.r.Context(), s.Credentials)
	switch {
	case status == http.StatusServiceUnavailable:
		return s, errFailed
	case who == nil:
		return s, errStranger
	}
	v.who = who
	return s, nil
}

// headersAskedFor returns those in which /mcp takes a credential, beside Authorization.
func (p *Page) headersAskedFor() []string {
	names := []string{p.settings.AdmittingHeader, p.settings.RequiredHeader}
	for _, a := range p.settings.APIs {
		names = append(names, a.Identity.Header)
	}
	for i, name := range names {
		names[i] = http.CanonicalHeaderKey(name)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

func (p *Page) bringsCredentials(header http.Header) bool {
	isBrought := func(name string) bool { return header.Get(name) != "" }
	return isBrought("Authorization") || slices.ContainsFunc(p.headersAskedFor(), isBrought)
}

func (p *Page) typedHeaders(v *visit) http.Header {
	header := http.Header{}
	for _, name := range p.headersAskedFor() {
		if value := v.field(name); value != "" {
			header.Set(name, value)
		}
	}
	return header
}

func (p *Page) signInByKey(v *visit) error {
	credentials := p.typedHeaders(v)
	if key := v.field(keyField); key != "" {
		if scheme, rest, has := strings.Cut(key, " "); has && strings.EqualFold(scheme, "Bearer") {
			key = rest // as it stands in a client's configuration
		}
		credentials.Set("Authorization", "Bearer "+key)
	}
	err := p.tryCredentials(v, credentials)
	if err == nil && v.who.Token.IsSet() { // the assistant's client holds that token, and so it proves no person
		v.who, err = nil, errWrongKey
	}
	if refusal, isTheirs := errors.AsType[*deadEnd](err); isTheirs && refusal.status < http.StatusInternalServerError {
		return p.showSignIn(v, refusal)
	}
	if err != nil {
		return err
	}
	if err := p.keepSignIn(v, credentials); err != nil {
		return err
	}
	return v.goTo(v.next())
}

var errWrongKey = &deadEnd{
	status: http.StatusUnauthorized, title: "That key is not valid", label: "Sign in", path: "/signin",
	advice: "Copy it again from your assistant's settings for this server, and fill in all that it sends. " +
		"If the key was changed, ask whoever runs specgate for the new one.",
}

// tryCredentials sets the visit's person. Past the limit it tries nothing, or else guessing could go on.
func (p *Page) tryCredentials(v *visit, credentials http.Header) error {
	wait, giveBack := p.wrongKeys.Borrow(networkOf(v.r))
	if wait > 0 {
		seconds := int(wait/time.Second) + 1
		v.w.Header().Set("Retry-After", strconv.Itoa(seconds))
		return &deadEnd{
			status: http.StatusTooManyRequests, title: "Too many wrong keys", label: "Sign in", path: "/signin",
			advice: "Wait " + text.Count(seconds, "second") + ", then try again.",
		}
	}
	who, status := p.Door.Identify(v.r.Context(), credentials)
	if who == nil && status != http.StatusServiceUnavailable {
		v.w.Header().Set("WWW-Authenticate", `Bearer realm="specgate"`)
		return errWrongKey
	}
	giveBack()
	if who == nil {
		return errFailed
	}
	v.who = who
	return nil
}

// networkOf ignores X-Forwarded-For, which anyone can write. One IPv6 customer has a whole /64.
func networkOf(r *http.Request) string {
	withPort, _ := netip.ParseAddrPort(r.RemoteAddr)
	peer := withPort.Addr().Unmap()
	network, _ := peer.Prefix(min(peer.BitLen(), 64))
	return network.String()
}
