package page

import (
	"errors"
	"net/http"
	"net/url"

	"specgate/internal/base/text"
)

// maxForm has room for a few long tokens.
const maxForm = 32 << 10

// guard is the one way to a route.
func (p *Page) guard(to route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		setSafetyHeaders(w.Header())
		public := p.Door.PublicURL(r)
		if p.desk != nil {
			public = &url.URL{Scheme: "http", Host: r.Host}
		}
		v := &visit{w: w, r: r, public: public, atDesk: p.desk != nil}
		if err := p.admit(v, to); err != nil {
			p.explain(v, err)
		}
	})
}

func setSafetyHeaders(header http.Header) {
	header.Set("Cache-Control", "no-store")
	header.Set("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Referrer-Policy", "same-origin") // with no-referrer, the page's own forms would send Origin: null
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("X-Frame-Options", "DENY")
	header.Set("X-Robots-Tag", "noindex")
}

func (p *Page) admit(v *visit, to route) error {
	if !p.Door.IsOwnHost(v.r) {
		return errForeignHost
	}
	if v.r.Method == http.MethodPost {
		if err := p.admitForm(v, to.maxBody); err != nil {
			return err
		}
	}
	if to.open {
		return to.serve(v)
	}
	if p.desk != nil && v.r.URL.Query().Has("once") {
		return p.desk.enter(v)
	}
	err := p.recognize(v, to)
	if errors.Is(err, errStranger) {
		return v.goTo(signInPath(v.back()))
	}
	if err != nil {
		return err
	}
	return to.serve(v)
}

// admitForm lets a request with neither header pass, since every browser sends one, and nothing else can be tricked.
func (p *Page) admitForm(v *visit, maxBody int64) error {
	origin, site := v.r.Header.Get("Origin"), v.r.Header.Get("Sec-Fetch-Site")
	if origin != "" && !p.Door.IsOwnOrigin(v.r, origin) || site == "cross-site" || site == "same-site" {
		return errForeignForm
	}
	if maxBody > 0 {
		v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxBody)
		return nil
	}
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxForm)
	if v.r.ParseForm() != nil {
		return errBadForm
	}
	return nil
}

// errStranger says that the person has yet to sign in.
var errStranger = errors.New("nobody is signed in")

// recognize sets the visit's person.
func (p *Page) recognize(v *visit, to route) error {
	switch {
	case p.desk != nil:
		return p.desk.recognize(v)
	case to.bearer && p.bringsCredentials(v.r.Header):
		return p.tryCredentials(v, v.r.Header)
	default:
		_, err := p.recognizeByCookie(v)
		return err
	}
}

// explain shows a dead end. Any other error's text is for the operator alone.
func (p *Page) explain(v *visit, err error) {
	end, isForPerson := errors.AsType[*deadEnd](err)
	if !isForPerson {
		p.log.Error("the page failed", "route", v.r.Pattern, "error", text.Clip(err.Error(), 400))
		end = errFailed
	}
	end.show(v)
}
