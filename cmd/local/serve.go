package main

import (
	"context"
	"flag"
	"net"
	"os"
	"runtime/debug"

	"specgate/internal/base/cores"
	"specgate/internal/base/memory"
	"specgate/internal/config"
	"specgate/internal/gateway"
)

var serveCommand = command{
	name:    "serve",
	summary: "Serve the whitelisted operations of an OpenAPI document as MCP tools.",
	examples: []string{
		"specgate demo",
		"SPECGATE_API_KEY=... specgate --spec https://api.example.com/openapi.json",
		"SPECGATE_ACCESS_KEY=... specgate --spec openapi.yaml --whitelist '* /works/**, !DELETE /**' --transport http",
		"specgate --apis apis.yaml --confirm destructive",
	},
	define: func(*flag.FlagSet) action { return runServer },
}

// gcPercent spares a small spec's start any collection, and a call most of its share of one.
const gcPercent = 250

func runServer(ctx context.Context, in *invocation) error {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	memory.FitHost()
	cores.SlackenTimers()
	settings, err := config.Load(in.environ, in.flags)
	if err != nil {
		return err
	}
	if err := settings.CheckServing(); err != nil {
		return err
	}
	options := gateway.Options{Log: settings.Logger(in.stderr), Stdin: in.stdin, Cores: cores.NewGovernor()}
	g, err := gateway.New(ctx, settings, options)
	if err != nil {
		return err
	}
	if !settings.HTTP {
		return g.ServeStdio(ctx, in.stdin, in.stdout)
	}
	listener, err := listen(ctx, settings.Addr, "ADDR")
	if err != nil {
		return err
	}
	if settings.MetricsAddr != "" {
		forMetrics, err := listen(ctx, settings.MetricsAddr, "METRICS_ADDR")
		if err != nil {
			return err
		}
		go g.ServeMetrics(ctx, forMetrics)
	}
	return g.Serve(ctx, listener)
}

func listen(ctx context.Context, address, setting string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, config.Errorf("%w; set %s%s to a free address of this machine", err, config.Prefix, setting)
	}
	return listener, nil
}
