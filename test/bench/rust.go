//go:build bench

package main

import (
	"net/http"
	"strings"
)

// rust compares over HTTP, which is the only transport of that peer. The peer holds the end of each answer back until
// the client acknowledges the start, which an ordinary one does after 40 ms. So the calls are measured both ways.
func (b *bench) rust() {
	own, peer := b.besideRust(quickClient)
	b.compareStarts("%.1f ms", own, peer)

	b.table("CPU per call", own.name, peer.name)
	measure := func(condition string, client *http.Client) {
		own, peer := b.besideRust(client)
		measureRounds([]*contender{own, peer}, *calls/2)
		peers := []*contender{peer}
		b.row("%s | %s | %s", condition, own.beside(peers, cpu, "%.2f ms"), peer.beside(peers, cpu, "%.2f ms"))
	}
	measure("With an ordinary client", client)
	measure("With one that acknowledges at once", quickClient)
	defer b.api.setItems(30)
	b.api.reply.Store(unlikeIssues(30))
	measure("The same, where no long text comes twice", quickClient)
}

// besideRust gives the peer a session, without which its calls cost a hundred times more.
func (b *bench) besideRust(client *http.Client) (own, peer *contender) {
	own = &contender{name: "specgate", start: func() *process {
		p, _ := startHTTP(nil, b.specgate(githubSpec)...)
		p.client = client
		return p
	}}
	peer = &contender{name: "`rmcp-openapi-server`", start: func() *process {
		address := freeAddress()
		_, port, _ := strings.Cut(address, ":")
		// It logs to its output, which goes nowhere, as specgate's log does.
		p := start(nil, "sh", "-c", `exec "$0" "$@" >/dev/null`, *rustPeer, githubSpec,
			"--base-url", b.api.url, "--port", port, "--tags", "issues", "--stateful")
		p.client, p.arguments = client, `{"state":"open"}` // it leaves out parameters given by $ref, as owner and repo are
		return p.awaitAt(address)
	}}
	return own, peer
}
