package page

import (
	"slices"
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"specgate/internal/base/text"
	"specgate/internal/trust/access"
)

// ways are those of signing in that a server has.
type ways struct {
	key, token, issuer bool
	headers            []string
}

func (p *Page) waysIn(v *visit) (ways, error) {
	keys, err := p.parts.Registry.Keyring(v.r.Context())
	if err != nil {
		return ways{}, err
	}
	return ways{
		key:    slices.ContainsFunc(keys.Callers, (*access.Caller).HasKey),
		token:  slices.ContainsFunc(keys.Callers, (*access.Caller).IsUnchecked),
		issuer: p.settings.SignIn.PageClientID != "", headers: p.headersAskedFor(),
	}, nil
}

func (p *Page) beginSignIn(v *visit) error { return p.showSignIn(v, nil) }

// showSignIn shows the form, under the refusal of the last try if there was one.
func (p *Page) showSignIn(v *visit, refusal *deadEnd) error {
	if !p.parts.Store.IsSet() {
		return errNoStore
	}
	offered, err := p.waysIn(v)
	isTyped := offered.key || offered.token
	switch {
	case err != nil:
		return err
	case !isTyped && !offered.issuer:
		return errNoIssuerClient
	case !isTyped && len(offered.headers) == 0 && refusal == nil:
		return p.leaveForIssuer(v)
	}
	toBucket := p.parts.Runner.Files.UsesBucket() && strings.HasPrefix(v.next(), "/files/")
	frame := view{title: "Sign in", leaves: offered.issuer || toBucket}
	content := []g.Node{lead("A link alone lets nobody in. Sign in as your assistant does, and you will be led back.")}
	if refusal != nil {
		frame.status = refusal.status
		content[0] = notice(bad, h.Role("alert"), h.Strong(g.Text(refusal.title)), h.P(g.Text(refusal.advice)))
	}
	if offered.issuer {
		content = append(content, v.issuerForm(offered.headers))
	}
	if isTyped {
		content = append(content, v.keyForm(offered))
	}
	return v.show(frame, content...)
}

func (v *visit) keyForm(offered ways) g.Node {
	const help = "What your assistant's settings for this server have after “Bearer”."
	class := "main"
	if offered.issuer {
		class = "plain"
	}
	return v.form(signInPath(v.next()), h.Class("card"),
		g.If(offered.key, secretField("own", keyField, "Key", help, g.If(!offered.token, h.Required()))),
		headerFields(offered.headers, "header"),
		actions(submit("Sign in", class)),
	)
}

func headerFields(names []string, form string) g.Node {
	return g.Map(names, func(name string) g.Node {
		return secretField(form, name, name, "Your own token, if your assistant sends one in this header.")
	})
}

func (p *Page) signOut(v *visit) error {
	signInCookie.clear(v)
	again := actions(v.linkButton("Sign in again", signInPath(v.next())))
	if err := p.endSignIn(v); err != nil {
		p.log.Error("a sign-in could not be ended", "error", text.Clip(err.Error(), 400))
		return v.show(view{title: "You are signed out in this browser only"},
			lead("The server could not note it, so a copy of this sign-in would work for up to 12 hours."), again)
	}
	return v.show(view{title: "You are signed out"}, lead("What waits for you is kept until you come back."), again)
}
