//go:build bench

package main

import (
	"cmp"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"slices"
	"time"

	"go.yaml.in/yaml/v4"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/test/kit"
)

// contender is a server with its figures.
type contender struct {
	name         string
	start        func() *process
	times, peaks []float64
	cpu          []float64
}

var keyed = []string{"SPECGATE_API_KEY=" + key, "FASTMCP_CHECK_FOR_UPDATES=off"}

func overStdio(command ...string) func() *process {
	return func() *process { return start(keyed, command...) }
}

func (b *bench) specgate(spec string, flags ...string) []string {
	command := []string{binary, "--spec", spec, "--base-url", b.api.url, "--whitelist", "*", "--tags", "issues"}
	return append(command, flags...)
}

func (b *bench) pruned() string {
	return b.write("pruned.json", must(exec.Command(binary, b.specgate(githubSpec, "prune")[1:]...).Output()))
}

func isListIssues(name string) bool { return text.Fold(name) == text.Fold(listIssues) }

// measureStarts takes turns, so that a busy moment falls on every contender alike.
func measureStarts(contenders []*contender) {
	for range *starts {
		for _, c := range contenders {
			p := c.start()
			names, elapsed := p.list()
			c.times, c.peaks = append(c.times, elapsed), append(c.peaks, p.peakMiB())
			c.findListIssues(names)
			p.stop()
		}
	}
}

// findListIssues also keeps a short list from passing for a quick start.
func (c *contender) findListIssues(names []string) string {
	i := slices.IndexFunc(names, isListIssues)
	if len(names) != 61 || i < 0 {
		log.Panicf("%s does not list the 61 tools: %q", c.name, names)
	}
	return names[i]
}

// measureCalls adds a round of each contender's own processor time for a call, once it is warm.
// The turns are short, since a shared host's speed changes within seconds.
func measureCalls(contenders []*contender, callsEach int) {
	const callsInTurn = 50
	processes, tools := make([]*process, len(contenders)), make([]string, len(contenders))
	before := make([]time.Duration, len(contenders))
	for i, c := range contenders {
		processes[i] = c.start()
		names, _ := processes[i].list()
		tools[i] = c.findListIssues(names)
		processes[i].callTimes(tools[i], callsEach/4)
	}
	for i, p := range processes {
		before[i] = p.cpu()
	}
	turns := max(1, callsEach/callsInTurn)
	for range turns {
		for i, p := range processes {
			p.callTimes(tools[i], callsInTurn)
		}
	}
	for i, c := range contenders {
		c.cpu = append(c.cpu, milliseconds(processes[i].cpu()-before[i])/float64(turns*callsInTurn))
		processes[i].stop()
	}
}

func measureRounds(contenders []*contender, callsEach int) {
	const rounds = 3
	for range rounds {
		measureCalls(contenders, callsEach)
	}
}

func (b *bench) nodePeer(spec string) *contender {
	return &contender{name: "`@ivotoby/openapi-mcp-server`", start: overStdio(
		"node", ".cache/peers/node_modules/.bin/openapi-mcp-server", "--openapi-spec", spec,
		"--api-base-url", b.api.url, "--tag", "issues", "--disable-abbreviation",
	)}
}

func times(c *contender) []float64 { return c.times }
func peaks(c *contender) []float64 { return c.peaks }
func cpu(c *contender) []float64   { return c.cpu }

// beside gives a contender's median and, unless it is a peer, the best peer's divided by it.
func (c *contender) beside(peers []*contender, figures func(*contender) []float64, format string) string {
	own, best := median(figures(c)), math.Inf(1)
	if slices.Contains(peers, c) {
		return fmt.Sprintf(format, own)
	}
	for _, peer := range peers {
		best = min(best, median(figures(peer)))
	}
	return fmt.Sprintf(format+" (%.2f)", own, best/own)
}

// compare measures all, among whom are the peers. The first is specgate.
func (b *bench) compare(all, peers []*contender) {
	measureStarts(all)
	measureRounds(all, *calls/2)
	b.table("Server", "Exec to tool list", "Peak memory by then", "CPU per call")
	for _, c := range all {
		b.row("%s | %s | %s | %s", c.name,
			c.beside(peers, times, "%.1f ms"), c.beside(peers, peaks, "%.1f MiB"), c.beside(peers, cpu, "%.2f ms"))
	}
	var ratios []float64
	for round, own := range all[0].cpu {
		ratios = append(ratios, slices.MinFunc(peers, byCPU).cpu[round]/own)
	}
	b.note("Round by round, the ratio for CPU runs from %.2f to %.2f.", slices.Min(ratios), slices.Max(ratios))
}

func (b *bench) peers() {
	peers := []*contender{b.nodePeer(githubSpec)}
	if *slow {
		peers = append(peers, &contender{name: "`fastmcp`", start: overStdio(
			".cache/peers/venv/bin/python", "test/bench/peers/fastmcp_server.py", githubSpec, b.api.url, "issues",
		)})
	}
	all := append([]*contender{
		{name: "specgate", start: overStdio(b.specgate(githubSpec)...)},
		{name: "specgate, from a pruned spec", start: overStdio(b.specgate(b.pruned())...)},
	}, peers...)
	b.compare(all, peers)
	var floor []float64
	for range *starts {
		p := start(nil, binary, "--version")
		must(p.out.ReadBytes('\n'))
		floor = append(floor, milliseconds(time.Since(p.began)))
		p.stop()
	}
	b.note("Exec and the libraries' init take %.1f ms.", median(floor))
}

func byCPU(a, b *contender) int { return cmp.Compare(median(a.cpu), median(b.cpu)) }

func (b *bench) yaml() {
	doc := must(jsontree.Parse(must(os.ReadFile(githubSpec))))
	spec := b.write("github.yaml", must(yaml.Dump(kit.YAMLNode(doc, jsontree.MaxDepth))))
	b.compareStarts("%.0f ms", &contender{name: "specgate", start: overStdio(b.specgate(spec)...)}, b.nodePeer(spec))
}

func (b *bench) compareStarts(timeFormat string, own, peer *contender) {
	all, peers := []*contender{own, peer}, []*contender{peer}
	measureStarts(all)
	b.table("Server", "Exec to tool list", "Peak memory by then")
	for _, c := range all {
		b.row("%s | %s | %s", c.name, c.beside(peers, times, timeFormat), c.beside(peers, peaks, "%.1f MiB"))
	}
}

// earlier shows what a change costs whoever only reads one API.
func (b *bench) earlier() {
	if *baseline == "" {
		return
	}
	command := b.specgate(githubSpec)
	uncache(*baseline)
	peer := &contender{name: "The last release", start: overStdio(append([]string{*baseline}, command[1:]...)...)}
	b.compare([]*contender{{name: "specgate", start: overStdio(command...)}, peer}, []*contender{peer})
}
