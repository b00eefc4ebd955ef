//go:build bench

// Command bench runs specgate and its peers on the same work, and prints the figures of docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	binary     = "bin/specgate"
	function   = "bin/bootstrap"
	githubSpec = ".cache/specs/github/api.github.com.json"
	graphSpec  = ".cache/specs/directory/microsoft.com/graph.json"
	key        = "bench-key-5c1e7a90"

	listIssues    = "issues_list_for_repo"
	listArguments = `{"owner":"octo","repo":"hello","state":"open"}`
)

var (
	starts   = flag.Int("starts", 15, "cold starts of each server")
	calls    = flag.Int("calls", 2000, "calls of each server")
	only     = flag.String("only", "", "the parts to run, with commas between them; all if empty")
	update   = flag.Bool("update", false, "write each part's figures into "+page)
	rustPeer = flag.String("rust", "", "the binary of rmcp-openapi-server")
	baseline = flag.String("release", "", "the last release's binary, without which the part release is left out")
	slow     = flag.Bool("fastmcp", true, "run fastmcp too, which takes most of the time of peers")
)

type bench struct {
	api     *api
	scratch string
	report  strings.Builder // of the part at hand
}

type part struct {
	name string
	run  func()
}

func main() {
	flag.Parse()
	b := &bench{api: startAPI(), scratch: must(os.MkdirTemp("", "bench"))}
	defer os.RemoveAll(b.scratch)
	check(os.Setenv("XDG_CONFIG_HOME", b.scratch)) // so that the default store is not the user's own
	uncache(binary)
	uncache(function)
	for _, p := range b.chosenParts() {
		b.report.Reset()
		p.run()
		figures := strings.TrimSpace(b.report.String())
		if figures == "" {
			continue
		}
		fmt.Printf("\n## %s\n\n%s\n", p.name, figures)
		if *update {
			updatePage(p.name, figures)
		}
	}
}

func (b *bench) chosenParts() []part {
	parts := []part{
		{"peers", b.peers}, {"yaml", b.yaml}, {"rust", b.rust}, {"release", b.earlier},
		{"latency", b.latency}, {"lambda", b.lambda}, {"scale", b.scale},
		{"search", b.search}, {"specs", b.hardSpecs}, {"arguments", b.hardArguments},
		{"replies", b.hardReplies}, {"files", b.files}, {"outages", b.outages}, {"exits", b.exits},
	}
	if *only == "" {
		return parts
	}
	var chosen []part
	for name := range strings.SplitSeq(*only, ",") {
		i := slices.IndexFunc(parts, func(p part) bool { return p.name == strings.TrimSpace(name) })
		if i < 0 {
			log.Panicf("there is no part %q; see %s", name, page)
		}
		chosen = append(chosen, parts[i])
	}
	return chosen
}

// write puts a file in the scratch folder, and returns its path.
func (b *bench) write(name string, content []byte) string {
	path := filepath.Join(b.scratch, name)
	check(os.WriteFile(path, content, 0o600))
	return path
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func percentile(samples []float64, p int) float64 {
	return slices.Sorted(slices.Values(samples))[(len(samples)-1)*p/100]
}

func median(samples []float64) float64 { return percentile(samples, 50) }

// timeEach returns the milliseconds of each of n calls, after a few to warm up.
func timeEach(n int, call func()) []float64 {
	for range min(n, 200) {
		call()
	}
	samples := make([]float64, n)
	for i := range samples {
		began := time.Now()
		call()
		samples[i] = milliseconds(time.Since(began))
	}
	return samples
}
