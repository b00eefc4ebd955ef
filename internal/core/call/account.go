package call

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"specgate/internal/core/api"
	"specgate/internal/core/keyring"
	"specgate/internal/trust/account"
	"specgate/internal/trust/upstream"
)

// useAccount has a call proven by the person's own account, where its API wants that. It reads nothing yet.
func (s *Session) useAccount(p *Prepared) {
	if !p.Operation.API.Identity.Account {
		return
	}
	p.account = p.Operation.Accounts(s.Store).For(s.Principal.ID(), p.Operation.Name)
	p.Client.Credential = p.account
	reread := p.Client.Reread
	p.Client.Reread = func(ctx context.Context) (*upstream.Client, []string) {
		fresh, secrets := reread(ctx)
		if fresh != nil {
			fresh.Credential = p.account
		}
		return fresh, secrets
	}
}

// readyAccount comes before the gate, so that no approval is spent on a call that cannot be sent.
func (s *Session) readyAccount(ctx context.Context, p *Prepared) error {
	if p.account == nil {
		return nil
	}
	err := p.account.Ready(ctx)
	if _, isNeeded := errors.AsType[account.Needed](err); isNeeded {
		return s.awaitAccount(ctx, p, err)
	}
	if err != nil {
		return refuse(NoIdentity, "%w", err)
	}
	return nil
}

// judgeAccount turns an answer that only the person can mend into a wait for them. Any other it leaves as it is.
func (s *Session) judgeAccount(ctx context.Context, p *Prepared, outcome *Outcome, err error) (*Outcome, error) {
	if p.account == nil {
		return outcome, err
	}
	if failure, failed := errors.AsType[*Error](err); failed && !failure.Unsure && p.account.Lost() != nil {
		return nil, s.awaitAccount(ctx, p, p.account.Lost())
	}
	if err != nil || outcome.Options.Unsure {
		return outcome, err
	}
	isRefused := outcome.Reply.Status == http.StatusUnauthorized
	_ = p.account.Judged(ctx, !isRefused) // the store logs its failure, and the next call finds the same
	lacking := missedScopes(p.Operation, p.account.Lacking())
	switch {
	case isRefused:
		return nil, s.awaitAccount(ctx, p, account.Needed{State: account.Refused})
	case outcome.Reply.Status == http.StatusForbidden && len(lacking) > 0:
		return nil, s.awaitAccount(ctx, p, fmt.Errorf("the API answered 403 Forbidden, and the person did not grant "+
			"the scope %s; to allow this call they must connect again, and grant it", strings.Join(lacking, ", ")))
	default:
		return outcome, nil
	}
}

// predatesAccount reports whether a reply was kept before the account was given, and so may be another account's.
func (p *Prepared) predatesAccount(kept *keptReply) bool {
	return p.account != nil && kept.expiry.Add(-keptFor).Before(p.account.Since())
}

// missedScopes returns those of the scopes not granted that an operation needs.
func missedScopes(op *api.Operation, lacking []string) []string {
	if len(lacking) == 0 {
		return nil
	}
	isGranted := func(scope string) bool { return !slices.Contains(lacking, scope) }
	return slices.DeleteFunc(slices.Clone(op.Catalog.Scopes(op)), isGranted)
}

func (s *Session) awaitAccount(ctx context.Context, p *Prepared, why error) error {
	book, owner, name := p.Operation.Accounts(s.Store), s.Principal.ID(), p.Operation.API.Name
	path, err := book.Path(ctx, owner)
	if err != nil {
		return refuse(NoIdentity, "%w", err)
	}
	isAsked, err := book.IsAsked(ctx, owner)
	if err != nil {
		return refuse(NoIdentity, "%w", err)
	}
	message := why.Error()
	if !s.settings.HTTP {
		message += " (in a terminal: " + strings.TrimSpace("specgate login "+name) + ")"
	}
	since := p.account.Since()
	isGiven := func(ctx context.Context) bool {
		now, err := book.Status(ctx, owner)
		return err == nil && now.Since.After(since)
	}
	// Giving an account ends the request for it, and may have happened since this call read it.
	waiting := Waiting("Nothing was done: "+message+".", Wait{
		Path: path, IsRepeat: isAsked || isGiven(ctx), IsOver: isGiven,
		Given: func(ctx context.Context) { book.Ask(ctx, owner) },
	})
	waiting.Kind, waiting.cause = NoIdentity, keyring.ErrNoIdentity
	return waiting
}
