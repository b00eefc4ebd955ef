package keyring

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"sync"

	"specgate/internal/base/secret"
	"specgate/internal/config"
	"specgate/internal/trust/access"
	"specgate/internal/trust/rule"
)

// Options are what a Source is made from.
type Options struct {
	APIs []*config.API
	// Secrets are the server's own: the access key and the callers.
	Secrets map[string]secret.Source
	// Rules must fit the callers.
	Rules rule.Set
	// AdmittingHeader lets in a request that has it, or is "".
	AdmittingHeader string
	ReadParameters  secret.Reader
	UserAgent       string
	Log             *slog.Logger
}

// Source gives the Keyring of the current secrets. It is safe for concurrent use.
type Source struct {
	// Operator is the caller who runs the program.
	Operator *access.Caller

	options Options
	secrets *secret.Store

	mu      sync.Mutex
	keys    *Keyring
	refused *secret.Set // the last secrets that made no keyring
	refusal error
}

// NewSource reads no secret yet.
func NewSource(options Options) *Source {
	sources := maps.Clone(options.Secrets)
	for _, a := range options.APIs {
		for setting, source := range a.Secrets {
			sources[secretKey(a, setting)] = source
		}
	}
	return &Source{
		Operator: &access.Caller{Name: access.DefaultName},
		options:  options, secrets: secret.NewStore(sources, options.ReadParameters, options.Log),
	}
}

// IsFixed reports whether every secret was given itself, so that none can be rotated.
func (s *Source) IsFixed() bool { return s.secrets.IsFixed() }

func secretKey(a *config.API, setting string) string { return a.Name + "/" + setting }

// Current returns what is made from the current secrets.
func (s *Source) Current(ctx context.Context) (*Keyring, error) {
	secrets, err := s.secrets.Get(ctx)
	if errors.Is(err, secret.ErrMissing) { // or else a faulty value in its place would bring the deleted one back
		s.mu.Lock()
		defer s.mu.Unlock()
		s.keys = nil
	}
	if err != nil {
		return nil, err
	}
	return s.keyringOf(secrets)
}

// keyringOf makes a keyring once for each version of the secrets.
func (s *Source) keyringOf(secrets *secret.Set) (*Keyring, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	isNewer := s.keys == nil || s.keys.secrets.Version < secrets.Version
	if isNewer && s.refused != secrets {
		s.renewKeyring(secrets)
	}
	if s.keys == nil {
		s.secrets.Discard(secrets, s.refusal)
		return nil, s.refusal
	}
	return s.keys, nil
}

func (s *Source) renewKeyring(secrets *secret.Set) {
	keys, err := newKeyring(s, secrets, s.keys)
	if err == nil {
		s.keys = keys
		return
	}
	s.refused, s.refusal = secrets, err
	if !s.secrets.IsFixed() {
		s.options.Log.Error("the secrets are faulty", "error", err, "serving_older_values", s.keys != nil)
	}
}
