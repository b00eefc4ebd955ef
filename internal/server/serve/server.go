// Package serve carries a Surface over HTTP and stdio, and holds every workaround for mcp-go.
package serve

import (
	"context"
	"log/slog"
	"net/http"
	"sync"

	"specgate/internal/base/cores"
	"specgate/internal/base/memory"
	"specgate/internal/base/metrics"
	"specgate/internal/config"
	"specgate/internal/core/api"
	"specgate/internal/core/surface"
	"specgate/internal/server/signin"
)

// Parts are what a Server is made of.
type Parts struct {
	Registry *api.Registry
	Surface  *surface.Surface
	// Page serves all below PagePath.
	Page http.Handler
	// Metrics is nil where none are served.
	Metrics *metrics.Set
	Log     *slog.Logger
	Version string
	// Serverless is for a host that runs only during requests, and limits a reply's size.
	Serverless bool
	// Cores may be nil.
	Cores *cores.Governor
}

// Server serves MCP. It is safe for concurrent use.
type Server struct {
	settings *config.Settings
	parts    Parts
	log      *slog.Logger
	provider *signin.Provider // nil without OAuth
	// broughtHeaders are the headers of a request that some API takes its credential from.
	broughtHeaders []string
	// requests is where large arguments wait for their turn.
	requests *memory.Budget
	handler  func() http.Handler
}

// New returns a Server.
func New(settings *config.Settings, parts Parts) *Server {
	s := &Server{settings: settings, parts: parts, log: parts.Log, requests: &memory.Budget{OneIn: 4}}
	s.handler = sync.OnceValue(s.newHandler)
	if settings.SignIn.Issuer != "" {
		s.provider = signin.New(settings.SignIn)
	}
	for _, a := range settings.APIs {
		if a.Identity.Header != "" {
			s.broughtHeaders = append(s.broughtHeaders, a.Identity.Header)
		}
	}
	return s
}

// Start reads the secrets, waits a little for the remote specs, and prepares the
// callers' tools. A config.Error is final; after any other the server heals by itself.
func (s *Server) Start(ctx context.Context) error {
	keys, err := s.parts.Registry.Keyring(ctx)
	if err != nil {
		return err
	}
	s.parts.Registry.Await(ctx, "")
	directory := s.parts.Registry.Directory(keys)
	// With several APIs, one whose spec has changed under its settings must not stop the others.
	if directory.Absent != nil && !s.settings.HasNamedAPIs() {
		return directory.WhyAbsent(directory.Absent[0])
	}
	for _, caller := range keys.Callers {
		if s.settings.HTTP && caller.Pins != nil { // so that the log says now what the pins hide
			directory.Grant(caller)
		}
	}
	return nil
}
