package serve

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"specgate/internal/config"
)

const (
	readHeaderTimeout = 10 * time.Second
	readBodyTimeout   = 30 * time.Second
	writeTimeout      = time.Minute
)

func (s *Server) httpServer(handler http.Handler) *http.Server {
	return &http.Server{
		Handler: handler, ReadHeaderTimeout: readHeaderTimeout, ReadTimeout: readBodyTimeout,
		WriteTimeout: s.settings.Timeout + writeTimeout, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
		ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelDebug),
	}
}

// ServeMetrics serves /metrics on a listener of its own until ctx ends.
func (s *Server) ServeMetrics(ctx context.Context, listener net.Listener) {
	server := s.httpServer(s.parts.Metrics)
	context.AfterFunc(ctx, func() { _ = server.Close() })
	s.log.Info("serving metrics", "url", "http://"+listener.Addr().String()+"/metrics")
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		s.log.Error("the metrics are no longer served", "error", err)
	}
}

// Serve serves HTTP on listener until ctx ends, then lets the calls in flight finish.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	server := s.httpServer(s.parts.Cores.Watch(s))
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() { stop(server.Serve(listener)) }()
	s.log.Info("listening", "addr", listener.Addr().String(), "url", "http://"+listener.Addr().String()+mcpPath)
	if err := s.Start(ctx); config.IsError(err) {
		stop(err)
	}
	<-ctx.Done()
	cause := context.Cause(ctx)
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.settings.Timeout+time.Second)
	defer cancel()
	if server.Shutdown(draining) != nil {
		_ = server.Close() // only clients that have stopped reading are left
	}
	if _, failed := errors.AsType[*net.OpError](cause); failed || config.IsError(cause) {
		return cause
	}
	return nil
}
