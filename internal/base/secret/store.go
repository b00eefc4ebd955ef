package secret

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"specgate/internal/base/pace"
	"specgate/internal/base/text"
)

const (
	maxAge = 5 * time.Minute
	// pause follows a failed read while older values serve, and is the longest between reads that are in vain.
	pause       = 10 * time.Second
	readTimeout = 5 * time.Second
	// outageTrust is how long older values serve after a failed read, without a wait for the next.
	outageTrust = 3 * pause
)

// Reader returns the values of named parameters. It leaves out those that do not exist. With ErrRefused, it
// still returns those that it could read.
type Reader func(ctx context.Context, names []string) (map[string]string, error)

// Source says where one secret comes from: it is given, or it is a parameter.
type Source struct {
	Given     Value
	Parameter string
	// Dispensable lets the other secrets serve while this parameter is missing.
	Dispensable bool
}

// IsSet reports whether there is a secret.
func (s Source) IsSet() bool { return s.Given.IsSet() || s.Parameter != "" }

// Set is the secrets at one time. A Store gives the same *Set until a value changes.
type Set struct {
	Values map[string]Value
	// Version is higher in a later Set.
	Version int
}

// Store keeps secrets fresh. It is safe for concurrent use.
type Store struct {
	sources    map[string]Source
	parameters []string
	// hasDispensable says that some of the parameters could serve without the others.
	hasDispensable bool
	read           Reader
	log            *slog.Logger

	mu       sync.Mutex
	current  *Set
	versions int
	// These are by the wall clock, since a frozen function's own may stand still. From trustedUntil on, no request
	// gets the current Set before a read has ended, or a revoked key would pass.
	nextRead, trustedUntil time.Time
	// reading is closed when the read under way ends. It is nil between reads.
	reading chan struct{}
	// failure says why there is no current Set.
	failure error
	// cold paces the reads while there is no Set, and forced those that Refresh asks for.
	cold, forced pace.Backoff
}

// NewStore returns a Store of the secrets from these sources, each under the same key.
func NewStore(sources map[string]Source, read Reader, log *slog.Logger) *Store {
	s := &Store{
		sources: sources, read: read, log: log,
		cold:   pace.Backoff{Free: 2, First: time.Second, Longest: pause},
		forced: pace.Backoff{Free: 1, First: pause, Longest: pause},
	}
	given := map[string]Value{}
	for key, source := range sources {
		given[key] = source.Given
		if source.Parameter != "" {
			s.parameters = append(s.parameters, source.Parameter)
			s.hasDispensable = s.hasDispensable || source.Dispensable
		}
	}
	slices.Sort(s.parameters)
	s.parameters = slices.Compact(s.parameters)
	if s.IsFixed() {
		s.current = &Set{Values: given}
	}
	return s
}

// IsFixed reports whether every secret was given, so that none can change.
func (s *Store) IsFixed() bool { return len(s.parameters) == 0 }

// Get returns the secrets, reading them if they are old. Once any were read, it fails only if ctx ends first, or if
// one that is needed was deleted.
func (s *Store) Get(ctx context.Context) (*Set, error) {
	for {
		s.mu.Lock()
		current, failure, now := s.current, s.failure, time.Now()
		isTrusted := current != nil && (s.IsFixed() || now.Before(s.trustedUntil))
		if isTrusted && (s.IsFixed() || now.Before(s.nextRead)) || current == nil && s.cold.Left() > 0 {
			s.mu.Unlock()
			return current, failure
		}
		s.nextRead = now.Round(0).Add(pause) // so that one request waits for the read, and the others go on
		done := s.beginRead(ctx, false)
		s.mu.Unlock()
		if current == nil || isTrusted {
			return s.await(ctx, done, isTrusted)
		}
		select {
		case <-done: // That read may have begun before a freeze, so its age is looked at too.
		case <-ctx.Done():
			return nil, fmt.Errorf("reading secrets from SSM: %w", ctx.Err())
		}
	}
}

// Refresh reads the secrets again after the API has refused one of stale.
// If recent reads found nothing new, it returns the current ones.
func (s *Store) Refresh(ctx context.Context, stale *Set) (*Set, error) {
	s.mu.Lock()
	current := s.current
	if current != nil && (s.IsFixed() || current != stale || s.forced.Left() > 0) {
		s.mu.Unlock()
		return current, nil
	}
	done := s.beginRead(ctx, true)
	s.mu.Unlock()
	return s.await(ctx, done, current != nil)
}

// Discard drops secrets that turned out to be unusable, so that a later Get reads again.
func (s *Store) Discard(faulty *Set, why error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == faulty && !s.IsFixed() {
		s.current, s.failure = nil, why
		s.cold.Fail(0)
	}
}

// beginRead needs s.mu. The read outlives its first caller, since others may be waiting for it.
func (s *Store) beginRead(ctx context.Context, forced bool) <-chan struct{} {
	if s.reading == nil {
		s.reading = make(chan struct{})
		go s.reload(context.WithoutCancel(ctx), forced, s.current != nil || s.hasDispensable)
	}
	return s.reading
}

func (s *Store) await(ctx context.Context, done <-chan struct{}, hasOlder bool) (*Set, error) {
	pace.Await(ctx, done, hasOlder)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil && s.failure == nil {
		return nil, fmt.Errorf("reading secrets from SSM: %w", ctx.Err())
	}
	return s.current, s.failure
}

func (s *Store) reload(ctx context.Context, forced, partServes bool) {
	ctx, cancel := context.WithTimeout(ctx, readTimeout)
	defer cancel()
	began := time.Now().Round(0)
	read, err := s.readAll(ctx, partServes)

	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.reading)
	s.reading = nil
	before := s.current
	if err == nil || errors.Is(err, ErrRefused) {
		err = errors.Join(s.adopt(read, began), err)
	}
	if forced && s.current == before {
		s.forced.Fail(0)
	} else {
		s.forced.Reset()
	}
	if err == nil {
		return
	}
	if outage := began.Add(outageTrust); outage.After(s.trustedUntil) {
		s.trustedUntil = outage
	}
	s.log.Error("reading secrets from SSM failed", "error", err, "serving_older_values", s.current != nil)
	if s.current == nil {
		s.failure = fmt.Errorf("reading secrets from SSM: %w", err)
		s.cold.Fail(0)
	}
}

// adopt needs s.mu. It makes the current Set from the parameters that were read. One that is refused keeps its older
// value, as in an outage. One that is gone does not, since deleting a key must revoke it.
func (s *Store) adopt(read reading, began time.Time) error {
	values, age := map[string]Value{}, maxAge
	for key, source := range s.sources {
		if source.Parameter == "" {
			values[key] = source.Given
			continue
		}
		values[key] = New(text.Trim(read.values[source.Parameter]))
		if values[key].IsSet() {
			continue
		}
		age = pause
		switch isRefused := slices.Contains(read.refused, source.Parameter); {
		case isRefused && s.current != nil:
			values[key] = s.current.Values[key]
		case !source.Dispensable && isRefused:
			return nil // the refusal says why there is no Set
		case !source.Dispensable: // An empty key must not pass for "no key wanted".
			s.current = nil
			return Missing(source.Parameter)
		case !isRefused:
			s.log.Error("reading a secret from SSM failed", "error", Missing(source.Parameter))
		}
	}
	same := func(a, b Value) bool { return a.Reveal() == b.Reveal() }
	if s.current == nil || !maps.EqualFunc(values, s.current.Values, same) {
		s.versions++
		s.current = &Set{values, s.versions}
	}
	s.nextRead, s.trustedUntil, s.failure = began.Add(age), began.Add(maxAge), nil
	return nil
}
