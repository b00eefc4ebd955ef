// Package surface is what a client sees, whatever carries it: listed tools, dynamic mode, scripts and confirmation.
package surface

import (
	"context"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"specgate/internal/base/memory"
	"specgate/internal/config"
	"specgate/internal/core/api"
	"specgate/internal/core/call"
	"specgate/internal/core/keyring"
	"specgate/internal/core/plan"
	"specgate/internal/core/script"
	"specgate/internal/core/search"
	"specgate/internal/trust/access"
)

// Surface makes each caller's View. It is safe for concurrent use.
type Surface struct {
	settings *config.Settings
	registry *api.Registry
	runner   *call.Runner
	sandbox  func() *script.Runner
	plans    *plan.Desk
	page     call.Page
	// commons are for the current directory, and the last one, whose requests may still be running.
	commons *lru.Cache[*api.Directory, *common]
}

// common is what the views of one directory share.
type common struct {
	index func() *search.Index
	// definitions holds an *mcp.Tool for each *tool.Tool, and views a *View for each *access.Caller.
	definitions, views sync.Map
}

// Parts are what a Surface is made of.
type Parts struct {
	Registry *api.Registry
	Runner   *call.Runner
	Plans    *plan.Desk
	Page     call.Page
}

// New returns the Surface of a registry's APIs.
func New(settings *config.Settings, parts Parts) *Surface {
	commons, _ := lru.New[*api.Directory, *common](2) // the size is positive
	return &Surface{
		settings: settings, registry: parts.Registry, runner: parts.Runner, plans: parts.Plans, page: parts.Page,
		commons: commons, sandbox: sync.OnceValue(func() *script.Runner { return script.NewRunner(memory.Available()) }),
	}
}

// Reserved returns the names that no operation may have.
func Reserved(settings *config.Settings) []string {
	if settings.Mode == config.All {
		return dynamicNames
	}
	return nil
}

// View is the server as one caller sees it.
type View struct {
	*api.Grant
	surface *Surface
	common  *common
	table   func() *table
}

// View returns a caller's view of the specs that have loaded by now.
func (s *Surface) View(keys *keyring.Keyring, caller *access.Caller) *View {
	directory := s.registry.Directory(keys)
	shared, known := s.commons.Get(directory)
	if !known {
		shared = &common{index: sync.OnceValue(func() *search.Index { return buildIndex(directory) })}
		if first, raced, _ := s.commons.PeekOrAdd(directory, shared); raced {
			shared = first
		}
	}
	view, known := shared.views.Load(caller)
	if !known {
		made := &View{Grant: directory.Grant(caller), surface: s, common: shared}
		made.table = sync.OnceValue(made.newTable)
		view, _ = shared.views.LoadOrStore(caller, made)
	}
	return view.(*View)
}

// Await is View after a short wait for the specs that a request needs. A list of tools has no name and no arguments.
func (s *Surface) Await(
	ctx context.Context, keys *keyring.Keyring, caller *access.Caller, name string, arguments []byte,
) *View {
	view := s.View(keys, caller)
	if view.IsComplete() {
		return view
	}
	wanted := operationName(name, arguments)
	if view.Lookup(wanted) != nil {
		s.registry.Retry(ctx)
		return view
	}
	s.registry.Await(ctx, wanted)
	return s.View(keys, caller)
}

// IsComplete reports whether every API has its tools.
func (v *View) IsComplete() bool { return v.Directory.Absent == nil }
