package page

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strconv"
	"time"

	"specgate/internal/base/store"
)

// sealedCookie is a value that the browser keeps and cannot read. So no instance needs to remember it.
type sealedCookie struct {
	name  string
	lasts time.Duration
}

var (
	signInCookie    = sealedCookie{"specgate", signInLasts}
	departureCookie = sealedCookie{"specgate-issuer", 15 * time.Minute}
)

// A browser drops a cookie of over 4 kB, so a value comes in pieces. A third would pass the 10 kB that API Gateway
// takes for a request's headers.
const (
	pieceSize = 3800
	maxPieces = 2
)

// envelope holds the expiry, since a copied cookie has none.
type envelope struct {
	Expires int64
	Value   json.RawMessage
}

var (
	errNoStore = &deadEnd{
		status: http.StatusNotFound, title: "This server keeps nothing for you", label: "Try again",
		advice: "The page needs a store. Ask whoever runs specgate to set SPECGATE_STORE.",
	}
	errLongSignIn = &deadEnd{
		status: http.StatusBadRequest, title: "That is too long to sign in with", label: "Sign in", path: "/signin",
		advice: "Check what you pasted, or ask whoever runs specgate for tokens with fewer claims.",
	}
)

// pieceName has the prefix by which a browser keeps a neighbouring host from planting its own sign-in here.
func (c sealedCookie) pieceName(v *visit, piece int) string {
	name := c.name
	if v.ownsSecureHost() {
		name = "__Host-" + name
	}
	if piece > 0 {
		name += "." + strconv.Itoa(piece)
	}
	return name
}

func (v *visit) ownsSecureHost() bool { return v.public.Scheme == "https" && v.public.Path == "" }

// newCookie removes one if it is not to last.
func (v *visit) newCookie(name, value string, lasts time.Duration) *http.Cookie {
	cookie := &http.Cookie{ //nolint:gosec // a browser would drop a Secure one on plain http
		Name: name, Value: value, Path: v.href(""), MaxAge: int(lasts / time.Second),
		HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: v.public.Scheme == "https",
	}
	if v.ownsSecureHost() {
		cookie.Path = "/" // as the prefix demands
	}
	if lasts == 0 {
		cookie.MaxAge = -1
	}
	return cookie
}

func (p *Page) writeCookie(v *visit, c sealedCookie, value any) error {
	sealer, err := p.parts.Store.Sealer(v.r.Context())
	if errors.Is(err, store.ErrNoStore) {
		return errNoStore
	}
	if err != nil {
		return err
	}
	inner, _ := json.Marshal(value) // each holds only texts
	plain, _ := json.Marshal(envelope{time.Now().Add(c.lasts).Unix(), inner})
	pieces := slices.Collect(slices.Chunk([]byte(sealer.Token(plain, "page", c.name)), pieceSize))
	if len(pieces) > maxPieces {
		return errLongSignIn
	}
	for i, piece := range pieces {
		http.SetCookie(v.w, v.newCookie(c.pieceName(v, i), string(piece), c.lasts))
	}
	c.clearFrom(v, len(pieces))
	return nil
}

// readCookie fails with errStranger where there is no good cookie. Without any, it leaves the store unopened.
func (p *Page) readCookie(v *visit, c sealedCookie, into any) error {
	token := ""
	for i := range maxPieces {
		if piece, err := v.r.Cookie(c.pieceName(v, i)); err == nil {
			token += piece.Value
		}
	}
	if token == "" || !p.parts.Store.IsSet() {
		return errStranger
	}
	sealer, err := p.parts.Store.Sealer(v.r.Context())
	if err != nil {
		return err
	}
	var sealed envelope
	plain, err := sealer.OpenToken(token, "page", c.name)
	if err != nil || json.Unmarshal(plain, &sealed) != nil || time.Now().Unix() >= sealed.Expires {
		return errStranger
	}
	return json.Unmarshal(sealed.Value, into)
}

func (c sealedCookie) clear(v *visit) { c.clearFrom(v, 0) }

func (c sealedCookie) clearFrom(v *visit, first int) {
	for i := first; i < maxPieces; i++ {
		if old, err := v.r.Cookie(c.pieceName(v, i)); err == nil {
			http.SetCookie(v.w, v.newCookie(old.Name, "", 0))
		}
	}
}
