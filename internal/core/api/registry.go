package api

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"slices"
	"sync"
	"time"

	"specgate/internal/base/secret"
	"specgate/internal/config"
	"specgate/internal/core/keyring"
	"specgate/internal/trust/access"
)

// Options are what a Registry takes from its host.
type Options struct {
	Log       *slog.Logger
	UserAgent string
	// Stdin holds the spec where the setting is "-".
	Stdin          io.Reader
	ReadParameters secret.Reader
	// Reserved names are given to no operation.
	Reserved []string
	// Offline is for listing and pruning, which need not know where the API is.
	Offline bool
	// Subcommand is for a run that starts no server, and so need not count the risky tools.
	Subcommand bool
	// Serverless is for a host that runs only during requests.
	Serverless bool
}

// Registry holds a server's APIs and its secrets. It is safe for concurrent use.
type Registry struct {
	APIs []*API
	// Operator is the caller who runs the program.
	Operator *access.Caller

	settings *config.Settings
	options  Options
	log      *slog.Logger
	keys     *keyring.Source

	mu sync.Mutex
	// directories are the current one, and the last, whose requests may still be running.
	directories [2]*Directory
	ruleCheck   ruleCheck
}

// NewRegistry loads the specs that are at hand, and begins to fetch the others.
// A config.Error means that the settings are wrong.
func NewRegistry(ctx context.Context, settings *config.Settings, options Options) (*Registry, error) {
	r := &Registry{settings: settings, options: options, log: options.Log}
	r.keys = keyring.NewSource(keyring.Options{
		APIs: settings.APIs, Secrets: settings.Secrets, Rules: settings.Rules, AdmittingHeader: settings.AdmittingHeader,
		ReadParameters: options.ReadParameters, UserAgent: options.UserAgent, Log: r.log,
	})
	r.Operator = r.keys.Operator
	for _, own := range settings.APIs {
		r.APIs = append(r.APIs, newAPI(r, own))
	}
	if r.keys.IsFixed() {
		if _, err := r.Keyring(ctx); err != nil {
			return nil, err
		}
	}
	var local sync.WaitGroup
	faults := make([]error, len(r.APIs))
	for i, a := range r.APIs {
		if a.Source().IsRemote() {
			a.loader.begin(ctx)
		} else {
			local.Go(func() { a.loader.catalog, faults[i] = a.load(ctx) })
		}
	}
	local.Wait()
	return r, cmp.Or(errors.Join(faults...), r.checkAllConfirmed(), r.checkRules())
}

// Keyring returns what is made from the current secrets.
func (r *Registry) Keyring(ctx context.Context) (*keyring.Keyring, error) { return r.keys.Current(ctx) }

// Directory returns the operations of the specs that have loaded by now.
func (r *Registry) Directory(keys *keyring.Keyring) *Directory {
	r.mu.Lock()
	defer r.mu.Unlock()
	catalogs := r.catalogs()
	for _, d := range r.directories {
		if d != nil && d.Keyring == keys && slices.Equal(d.madeFrom, catalogs) {
			return d
		}
	}
	r.directories = [2]*Directory{newDirectory(r, keys, catalogs), r.directories[0]}
	return r.directories[0]
}

const (
	// patience keeps a client's wait for a spec under five seconds.
	patience = 4500 * time.Millisecond
	// glance is the wait for an API that has failed or stalled before, when others can serve.
	glance = 250 * time.Millisecond
)

// Retry begins another attempt at each spec that is due for one.
func (r *Registry) Retry(ctx context.Context) {
	for _, a := range r.APIs {
		a.loader.begin(ctx)
	}
}

// Await gives the specs that are loading a few seconds. Name is that of the tool that is wanted, or "".
func (r *Registry) Await(ctx context.Context, name string) {
	r.Retry(ctx)
	now, othersServe := time.Now(), slices.ContainsFunc(r.catalogs(), func(c *Catalog) bool { return c != nil })
	for _, a := range r.APIs {
		attempt := a.loader.begin(ctx)
		if attempt == nil {
			continue
		}
		isNeeded := !othersServe || a.Owns(name)
		from, wait := attempt.began, patience
		if !isNeeded && (!attempt.isFirst || now.Sub(from) > patience) {
			wait = glance
		}
		if r.options.Serverless && (isNeeded || wait == glance) { // the attempt was frozen until now
			from = now
		}
		waiting, cancel := context.WithDeadline(ctx, from.Add(wait))
		attempt.await(waiting)
		cancel()
	}
}

// Finish waits until the attempt at each spec has ended. If name is one API's tool, it waits for that API alone.
func (r *Registry) Finish(ctx context.Context, name string) {
	isOwned := slices.ContainsFunc(r.APIs, func(a *API) bool { return a.Owns(name) })
	for _, a := range r.APIs {
		if !isOwned || a.Owns(name) {
			a.loader.begin(ctx).await(ctx)
		}
	}
}

// catalogs returns each API's catalog, or nil where it has none yet.
func (r *Registry) catalogs() []*Catalog {
	catalogs := make([]*Catalog, len(r.APIs))
	for i, a := range r.APIs {
		catalogs[i], _ = a.loader.outcome()
	}
	return catalogs
}
