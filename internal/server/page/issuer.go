package page

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"net/http"

	"golang.org/x/oauth2"
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"specgate/internal/base/text"
	"specgate/internal/server/signin"
)

// CallbackPath is where, below /page, a browser comes back from the issuer.
const CallbackPath = "/callback"

// departure is what a browser keeps while it is at the issuer. The server keeps nothing for a stranger.
type departure struct {
	State, Verifier, Next string
	// Headers are those that the person typed before they left.
	Headers http.Header
}

func (d departure) trip(v *visit) signin.Trip {
	return signin.Trip{Public: v.public, Back: v.absolute(CallbackPath), State: d.State, Verifier: d.Verifier}
}

var errNoIssuerClient = &deadEnd{
	status: http.StatusNotFound, title: "Signing in is not set up here", label: "Try again",
	advice: "Ask whoever runs specgate to set SPECGATE_PAGE_CLIENT_ID. The command specgate check tells them how.",
}

func (v *visit) issuerForm(headers []string) g.Node {
	const label = "Continue with single sign-on"
	path := withNext("/signin/issuer", v.next())
	if len(headers) == 0 {
		return actions(v.linkButton(label, path))
	}
	return v.form(path, h.Class("card"), headerFields(headers, "issuer"), actions(submit(label, "main")))
}

func (p *Page) leaveForIssuer(v *visit) error {
	if p.settings.SignIn.PageClientID == "" {
		return errNoIssuerClient
	}
	leaving := departure{rand.Text(), oauth2.GenerateVerifier(), v.next(), p.typedHeaders(v)}
	address, err := p.Door.Issuer().SignInURL(v.r.Context(), leaving.trip(v))
	if err != nil {
		return err
	}
	if err := p.writeCookie(v, departureCookie, leaving); err != nil {
		return err
	}
	return v.leaveFor(address)
}

func (p *Page) returnFromIssuer(v *visit) error {
	var left departure
	query := v.r.URL.Query()
	err := p.readCookie(v, departureCookie, &left)
	if err != nil && !errors.Is(err, errStranger) {
		return err
	}
	again := func(status int, title, advice string) error {
		return &deadEnd{status: status, title: title, advice: advice, label: "Sign in again", path: signInPath(left.Next)}
	}
	if err != nil || p.Door.Issuer() == nil || !isSame(query.Get("state"), left.State) {
		return again(http.StatusBadRequest, "That sign-in cannot be finished",
			"It took too long, was used already, or began in another browser. Start again here, with cookies allowed.")
	}
	departureCookie.clear(v)
	if isOwn, err := p.Door.Issuer().IsAnswerOfIssuer(v.r.Context(), query); !isOwn {
		p.log.Error("a sign-in on the page came back without the issuer's own iss", "error", err)
		return again(http.StatusBadGateway, "That answer is not the sign-in service's",
			"Try again. If that does not help, whoever runs specgate will find the cause in its log.")
	}
	if query.Get("code") == "" {
		return again(http.StatusForbidden, "You were not signed in", "The sign-in service answered “"+
			text.Clip(text.Line(query.Get("error")), 40)+"”. Try again, or ask whoever runs specgate for access.")
	}
	token, err := p.Door.Issuer().Redeem(v.r.Context(), left.trip(v), query.Get("code"))
	if err != nil {
		p.log.Error("a sign-in on the page failed", "error", text.Clip(err.Error(), 300))
		return again(http.StatusBadGateway, "The sign-in service did not confirm it",
			"Try again. If that does not help, whoever runs specgate will find the cause in its log.")
	}
	left.Headers.Set("Authorization", "Bearer "+token.Reveal())
	who, status := p.Door.Identify(v.r.Context(), left.Headers)
	if status == http.StatusServiceUnavailable {
		return again(status, "Your sign-in cannot be checked just now", "Try again in a moment.")
	}
	if who == nil || !who.Token.IsSet() {
		p.log.Warn("the issuer's token for the page is refused; SPECGATE_PAGE_CLIENT_ID must get the audience " +
			"and claims that MCP clients get")
		return again(http.StatusForbidden, "This account has no access here",
			"Sign in with the account that your assistant uses, or ask whoever runs specgate for access.")
	}
	v.who = who
	if err := p.keepSignIn(v, left.Headers); err != nil {
		return err
	}
	return v.goTo(left.Next)
}

func isSame(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}
