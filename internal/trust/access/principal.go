package access

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/secret"
)

// Principal is who makes one request. Many people may come by one Caller.
type Principal struct {
	Caller *Caller
	// Subject names the person in the log: a token's sub, a key's caller, or a digest of an unchecked header.
	Subject string
	// Claims are verified. They are nil for an unchecked caller.
	Claims *jsontree.Value
	// Token is the verified bearer token, if the person signed in. It may be exchanged, but never passed on.
	Token secret.Value
	// Brought holds the credentials in the request's headers that an API takes, by canonical name.
	Brought map[string]secret.Value

	// decided is a digest of the claims that decide what an API sees.
	decided string
}

// KeyHolder returns the principal who presents a caller's key, or runs the program.
func KeyHolder(caller *Caller) *Principal {
	claims := jsontree.NewObject().Add("sub", jsontree.NewString(caller.Name))
	return &Principal{Caller: caller, Subject: caller.Name, Claims: claims}
}

// SignedIn returns the principal of a verified token.
func SignedIn(caller *Caller, token string, claims *jsontree.Value, deciding Deciding) *Principal {
	subject := cmp.Or(claims.Get("sub").Text(), "token:"+digest(token))
	return &Principal{
		Caller: caller, Subject: subject, Claims: claims, Token: secret.New(token), decided: deciding.digestOf(claims),
	}
}

// Unchecked returns the principal who only has a caller's header.
func Unchecked(caller *Caller, header http.Header) *Principal {
	return &Principal{Caller: caller, Subject: "header:" + digest(Brought(header, caller.Header).Reveal())}
}

func digest(s string) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:12])
}

// Brought returns the credential in a request's header.
func Brought(header http.Header, name string) secret.Value {
	return secret.New(strings.TrimSpace(header.Get(name)))
}

// Bring notes the credentials that the request has in the named headers.
func (p *Principal) Bring(header http.Header, names []string) {
	for _, name := range names {
		if value := Brought(header, name); value.IsSet() {
			if p.Brought == nil {
				p.Brought = map[string]secret.Value{}
			}
			p.Brought[name] = value
		}
	}
}

// ID is whom all that is kept belongs to, on every instance: an issuer, a subject and a caller, with every claim and
// header that decides what an API sees.
func (p *Principal) ID() string {
	brought := map[string]string{}
	for name, value := range p.Brought {
		brought[name] = digest(value.Reveal())
	}
	return fmt.Sprint(p.verifiedID(), p.decided, brought)
}

// Person is wider than ID: an issuer and a subject, whatever their caller and claims, or a key's caller. Totals count
// by it, and it says whose own a request is. For an unchecked caller it is only a header, which can be had anew.
func (p *Principal) Person() string {
	issuer, subject := p.Claims.Get("iss").Text(), p.Claims.Get("sub").Text()
	switch {
	case p.Caller.IsUnchecked():
		return p.Subject
	case !p.Token.IsSet():
		return fmt.Sprintf("key %q", p.Caller.Name)
	default: // all tokens that name nobody are one person, or else each new one would be another
		return fmt.Sprintf("subject %q %q", issuer, subject)
	}
}

// Allowance names the rate limit of a call to an API that takes its credential from this header, or from none.
// A header counts only where the API will judge it, or else each made-up value would be a fresh allowance.
func (p *Principal) Allowance(header string) string {
	if value := p.Brought[header]; value.IsSet() && !p.Token.IsSet() {
		return p.verifiedID() + digest(value.Reveal())
	}
	return p.verifiedID()
}

// verifiedID holds the issuer, since the tenants of a shared one may give two people one subject.
func (p *Principal) verifiedID() string {
	return fmt.Sprintf("%q %q %q", p.Caller.Name, p.Claims.Get("iss").Text(), p.Subject)
}

// Secrets returns what the person presented, none of which may reach a result.
func (p *Principal) Secrets() []string {
	secrets := []string{p.Token.Reveal()}
	for _, value := range p.Brought {
		secrets = append(secrets, value.Reveal())
	}
	return secrets
}

// Example returns somebody who comes by a caller and has only the claims that it asks for, for the operator to try.
func Example(caller *Caller) *Principal {
	p := KeyHolder(caller)
	for _, claim := range caller.claims {
		p.Claims.Set(claim.Name, claim.Value)
	}
	return p
}
