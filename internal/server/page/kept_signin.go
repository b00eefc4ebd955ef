package page

// A sign-in is its cookie, and has a record in the store only where it needs one: to say that it was ended, so that
// no copy of the cookie goes on, or to hold credentials that are too long for a request's headers. Those are sealed
// under a secret that only the cookie has.

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"

	"specgate/internal/base/seal"
	"specgate/internal/base/store"
	"specgate/internal/core/call"
)

// The bytes that credentials may have in a cookie while the store could take them, and at all.
const (
	shortSignIn   = 1500
	longestSignIn = 11 << 10
)

// signIn is what the cookie holds.
type signIn struct {
	Owner, Secret string
	// Credentials are nil where the record has them.
	Credentials http.Header
}

// signInRecord has no credentials once the person has signed out.
type signInRecord struct{ Sealed []byte }

func (s signIn) sealer() seal.Sealer { return seal.New("sign-in", s.Secret) }

func (s signIn) key() store.Key {
	return store.Key{Owner: s.Owner, Kind: "sign-in", ID: s.sealer().Sign("id")}
}

func (p *Page) putSignIn(v *visit, s signIn, record signInRecord) error {
	_, err := store.Update(v.r.Context(), p.parts.Store, s.key(), signInLasts, func(kept *signInRecord, _ bool) error {
		*kept = record
		return nil
	})
	return err
}

// keepSignIn gives the browser of the visit's person its cookie.
func (p *Page) keepSignIn(v *visit, credentials http.Header) error {
	s := signIn{v.who.ID(), rand.Text(), credentials}
	plain, _ := json.Marshal(credentials) // it holds only texts
	if len(plain) > longestSignIn {
		return errLongSignIn
	}
	if len(plain) > shortSignIn && p.mayStoreFor(v) {
		s.Credentials = nil
		if err := p.putSignIn(v, s, signInRecord{s.sealer().Seal(plain)}); err != nil {
			return err
		}
	}
	return p.writeCookie(v, signInCookie, s)
}

// readSignIn returns the browser's sign-in with its credentials, or errStranger.
func (p *Page) readSignIn(v *visit) (s signIn, err error) {
	if err := p.readCookie(v, signInCookie, &s); err != nil {
		return s, err
	}
	record, err := store.Load[signInRecord](v.r.Context(), p.parts.Store, s.key())
	switch isAbsent := errors.Is(err, store.ErrNotFound); {
	case isAbsent && s.Credentials != nil:
		return s, nil
	case err != nil && !isAbsent:
		return s, err
	}
	plain, err := s.sealer().Open(record.Sealed)
	if err != nil {
		return s, errStranger
	}
	return s, json.Unmarshal(plain, &s.Credentials)
}

// endSignIn makes every copy of the browser's cookie useless.
func (p *Page) endSignIn(v *visit) error {
	defer func() { v.who = nil }()
	s, err := p.recognizeByCookie(v)
	switch {
	case errors.Is(err, errStranger):
		return nil
	case err != nil:
		return err
	case !p.mayStoreFor(v):
		return nil
	}
	return p.putSignIn(v, s, signInRecord{})
}

// mayStoreFor is false for a header's token that the API has not accepted.
func (p *Page) mayStoreFor(v *visit) bool {
	if !p.parts.Store.IsSet() || !v.who.Caller.IsUnchecked() {
		return p.parts.Store.IsSet()
	}
	grant, err := p.grantOf(v)
	session := &call.Session{Runner: p.parts.Runner, Grant: grant, Principal: v.who, Trace: call.NewTrace("", "")}
	return err == nil && session.Vouch(v.r.Context(), nil) == nil
}
