// Package gateway wires the parts of specgate into a server. Session.Run, in the package call, is the path
// that every call takes.
//
// Settings, flags, routes, tool names and arguments stay compatible from one
// release to the next, and so do whitelist files, pruned specs and callers lists.
package gateway

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"specgate/internal/base/cores"
	"specgate/internal/base/secret"
	"specgate/internal/base/store"
	"specgate/internal/config"
	"specgate/internal/core/api"
	"specgate/internal/core/call"
	"specgate/internal/core/plan"
	"specgate/internal/core/surface"
	"specgate/internal/gateway/inspect"
	"specgate/internal/server/notify"
	"specgate/internal/server/page"
	"specgate/internal/server/serve"
)

// Version is set by the build.
var Version = "dev"

// Options are what a Gateway takes from its host.
type Options struct {
	// Log receives warnings and one line for each call. Nil discards them.
	Log *slog.Logger
	// Stdin holds the spec where the setting is "-".
	Stdin io.Reader
	// ReadParameters supplies the _PARAMETER secrets. Nil means SSM.
	ReadParameters secret.Reader
	// Offline is for listing and pruning, which need not know where the API is.
	Offline bool
	// Subcommand is for a run that starts no server, and so need not count the risky tools.
	Subcommand bool
	// Serverless is for a host that runs only during requests, and limits a reply's size.
	Serverless bool
	// Cores is told of the requests that Serve takes. It may be nil.
	Cores *cores.Governor
}

// Gateway is a whole server. It is safe for concurrent use.
type Gateway struct {
	*serve.Server
	// Store is never nil, though it may be unset.
	Store    *store.Store
	Page     *page.Page
	Plans    *plan.Desk
	settings *config.Settings
	registry *api.Registry
	surface  *surface.Surface
}

// New checks what can be checked without the network, and begins to fetch the remote specs.
// A config.Error means that the settings are wrong.
func New(ctx context.Context, settings *config.Settings, options Options) (*Gateway, error) {
	log := options.Log
	if log == nil {
		log = slog.New(slog.DiscardHandler)
	}
	kept := newStore(settings.Store, options, log)
	if !kept.IsSet() {
		if err := settings.CheckRulesWithoutStore(); err != nil {
			return nil, err
		}
	}
	if err := settings.CheckAccounts(kept.IsSet() || options.Offline); err != nil {
		return nil, err
	}
	if options.ReadParameters == nil {
		options.ReadParameters = secret.SSM()
	}
	for _, warning := range settings.Warnings {
		log.Warn(warning)
	}
	registry, err := api.NewRegistry(ctx, settings, api.Options{
		Log: log, UserAgent: "specgate/" + Version, Stdin: options.Stdin, ReadParameters: options.ReadParameters,
		Reserved: surface.Reserved(settings), Offline: options.Offline, Serverless: options.Serverless,
		Subcommand: options.Subcommand,
	})
	if err != nil {
		return nil, err
	}
	plans := plan.NewDesk(kept, registry, log)
	if settings.Notify.IsSet() {
		pageURL := settings.PublicURL.String() + serve.PagePath
		plans.Notify = notify.New(settings.Notify, options.ReadParameters, pageURL, log).Tell
	}
	runner := call.NewRunner(settings, kept, log)
	runner.Files.Serverless = options.Serverless
	people := page.New(settings, page.Parts{Plans: plans, Runner: runner, Registry: registry, Store: kept, Log: log})
	tools := surface.New(settings, surface.Parts{Registry: registry, Runner: runner, Plans: plans, Page: people})
	server := serve.New(settings, serve.Parts{
		Registry: registry, Surface: tools, Page: people, Metrics: runner.Metrics, Log: log,
		Version: Version, Serverless: options.Serverless, Cores: options.Cores,
	})
	people.Door = server.Door()
	return &Gateway{
		Server: server, Store: kept, Page: people, Plans: plans, settings: settings, registry: registry, surface: tools,
	}, nil
}

// AllPlans returns the plans in a store, whichever API they are for. They can be decided on, and not sent.
func AllPlans(settings config.StoreSettings, log *slog.Logger) *plan.Desk {
	return plan.NewDesk(newStore(settings, Options{}, log), nil, log)
}

// newStore gives a function no store by default, since its folders are neither shared nor kept.
func newStore(settings config.StoreSettings, options Options, log *slog.Logger) *store.Store {
	if options.Serverless && settings.IsDefault {
		return store.New(store.Options{})
	}
	return store.New(store.Options{
		Location: settings.Location, Key: settings.Key, ReadParameters: options.ReadParameters, Log: log,
	})
}

// Operator returns the tools of whoever runs the program, once the specs have loaded or failed to.
// It fails only if no API has tools.
func (g *Gateway) Operator(ctx context.Context) (*inspect.Operator, error) {
	return g.OperatorOf(ctx, "")
}

// OperatorOf is Operator for one who wants only the named tool, and need not wait for other APIs.
func (g *Gateway) OperatorOf(ctx context.Context, name string) (*inspect.Operator, error) {
	keys, err := g.registry.Keyring(ctx)
	if err != nil {
		return nil, err
	}
	g.registry.Finish(ctx, name)
	view := g.surface.View(keys, g.registry.Operator)
	if view.Directory.Catalogs != nil || name != "" && g.settings.HasNamedAPIs() {
		return &inspect.Operator{View: view, Settings: g.settings, Plans: g.Plans}, nil
	}
	var failures []error
	for _, absent := range view.Directory.Absent {
		failure := view.Directory.WhyAbsent(absent)
		if absent.Name != "" {
			failure = fmt.Errorf("%s: %w", absent.Name, failure)
		}
		failures = append(failures, failure)
	}
	return nil, errors.Join(failures...)
}
