package call

// Anybody can make up a header's token, and each is a new person with room of their own in the store. So nothing is
// stored for one until the API has accepted it.

import (
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"specgate/internal/core/api"
)

const (
	acceptedFor  = 10 * time.Minute
	mostAccepted = 4096
)

// acceptances hold when the API last accepted each header's token. They are safe for concurrent use.
type acceptances struct {
	mu sync.Mutex
	at *simplelru.LRU[string, time.Time]
}

func (a *acceptances) add(id string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.at == nil {
		a.at, _ = simplelru.NewLRU[string, time.Time](mostAccepted, nil) // the size is positive
	}
	a.at.Add(id, time.Now().Round(0)) // by the wall clock, since a frozen function's own stands still
}

func (a *acceptances) has(id string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.at == nil {
		return false
	}
	at, _ := a.at.Get(id)
	return time.Since(at) < acceptedFor
}

func (s *Session) noteAcceptance(op *api.Operation, outcome *Outcome) {
	if s.Principal.Caller.IsUnchecked() && outcome != nil && outcome.OK() && !op.MayBeOpen() {
		s.accepted.add(s.Principal.ID())
	}
}

func (s *Session) isVouched() bool {
	return !s.Principal.Caller.IsUnchecked() || s.accepted.has(s.Principal.ID())
}

// mayKeepReply reports whether a good reply of an operation may be stored. It is its own proof, unless anybody gets it.
func (s *Session) mayKeepReply(op *api.Operation) bool { return s.isVouched() || !op.MayBeOpen() }

// Vouch must pass before anything is stored for a call. For a header's token it may read: the call's own record,
// or else something harmless. With no call, p is nil.
func (s *Session) Vouch(ctx context.Context, p *Prepared) error {
	if s.isVouched() {
		return nil
	}
	const notKept = "nothing was sent: this call must be kept for the person, and nothing is kept for a token " +
		"until the API has accepted it. "
	var outcome *Outcome
	var err error
	if p != nil {
		if reader := s.Reader(p.Operation); reader != nil && reader != p.Operation && !reader.MayBeOpen() {
			outcome, err = s.Run(ctx, reader, s.ArgumentsFor(p, reader), OnlyReads)
		}
	}
	if !s.isVouched() && (outcome == nil || outcome.Reply.Status != http.StatusUnauthorized) {
		guarded := slices.DeleteFunc(slices.Clone(s.Grant.Operations), (*api.Operation).MayBeOpen)
		if probe := api.ChooseProbe(guarded); probe != nil {
			outcome, err = s.Run(ctx, probe, nil, OnlyReads)
		}
	}
	switch {
	case s.isVouched():
		return nil
	case outcome != nil && outcome.Reply.Status == http.StatusUnauthorized:
		return refuse(NoIdentity, notKept+"It answers 401 Unauthorized; sign in again, or renew your token")
	case KindOf(err) == RateLimited:
		return err
	default:
		return refuse(NoIdentity, notKept+"First make any read that succeeds, then call again")
	}
}
