//go:build bench

package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// process is a server under measurement.
type process struct {
	cmd   *exec.Cmd
	began time.Time
	in    io.WriteCloser
	out   *bufio.Reader
	id    int
	// url is where it takes messages, or "" if it reads them from its input.
	url, session string
	client       *http.Client
	// arguments, if set, stand in for listArguments.
	arguments string
}

func start(env []string, command ...string) *process {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), env...)
	p := &process{cmd: cmd, client: client}
	p.in, p.out = must(cmd.StdinPipe()), bufio.NewReaderSize(must(cmd.StdoutPipe()), 1<<20)
	p.began = time.Now()
	check(cmd.Start())
	return p
}

// uncache has a program read from the disk at its first start, as the peers' were. The kernel keeps a file that was
// just written in larger pieces, and maps each whole, which adds up to 8 MiB to what looks like the program's memory.
func uncache(program string) {
	file := must(os.Open(program))
	defer file.Close()
	check(file.Sync())
	check(unix.Fadvise(int(file.Fd()), 0, 0, unix.FADV_DONTNEED))
}

func (p *process) stop() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

func message(id int, method, params string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`, id, method, params)
}

func callParams(name, arguments string) string {
	return fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments)
}

func (p *process) ask(method, params string) []byte {
	p.id++
	if p.url != "" {
		return p.post(message(p.id, method, params))
	}
	fmt.Fprintln(p.in, message(p.id, method, params))
	return must(p.out.ReadBytes('\n'))
}

// post returns the answer, which may have come as the one event of a stream.
func (p *process) post(message string) []byte {
	req := newRequest(http.MethodPost, p.url, message)
	if p.session != "" {
		req.Header.Set("Mcp-Session-Id", p.session)
	}
	resp, err := p.client.Do(req)
	check(err)
	defer resp.Body.Close()
	p.session = cmp.Or(p.session, resp.Header.Get("Mcp-Session-Id"))
	answer := must(io.ReadAll(resp.Body))
	return answer[max(0, bytes.IndexByte(answer, '{')) : bytes.LastIndexByte(answer, '}')+1]
}

// list shakes hands, and returns the tools' names and the milliseconds from exec until they came.
func (p *process) list() (names []string, elapsed float64) {
	const clientInfo = `{"name":"bench","version":"1"}`
	p.ask("initialize", `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":`+clientInfo+`}`)
	const initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	if p.url != "" {
		p.post(initialized)
	} else {
		fmt.Fprintln(p.in, initialized)
	}
	answer := p.ask("tools/list", "{}")
	elapsed = milliseconds(time.Since(p.began))
	var list struct {
		Result struct{ Tools []struct{ Name string } }
	}
	check(json.Unmarshal(answer, &list))
	for _, tool := range list.Result.Tools {
		names = append(names, tool.Name)
	}
	return names, elapsed
}

func (p *process) call(name string) {
	expectIssues(p.ask("tools/call", callParams(name, cmp.Or(p.arguments, listArguments))))
}

func (p *process) callTimes(name string, n int) {
	for range n {
		p.call(name)
	}
}

// expectIssues keeps a quick error from passing for a quick call.
func expectIssues(answer []byte) {
	if bytes.Count(answer, []byte("Something is wrong")) < 30 {
		log.Panicf("the call did not return the issues: %.500s", answer)
	}
}

// peakMiB is 0 once the process has ended.
func (p *process) peakMiB() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.cmd.Process.Pid))
	_, rest, running := strings.Cut(string(status), "VmHWM:")
	if !running {
		return 0
	}
	return must(strconv.ParseFloat(strings.Fields(rest)[0], 64)) / 1024
}

// patience is how long a process has to end by itself.
const patience = 30 * time.Second

// watch waits for the process to end, and returns how long that took and the last peak that it saw.
// The peak that the kernel gives at the end would count this program's memory too.
func (p *process) watch() (elapsed time.Duration, peak float64) {
	began := time.Now()
	for now := p.peakMiB(); now > 0 && time.Since(began) < patience; now = p.peakMiB() {
		peak = now
		time.Sleep(time.Millisecond)
	}
	elapsed = time.Since(began)
	p.stop()
	return elapsed, peak
}

// outcome says in a word how a call ended.
func outcome(answer []byte) string {
	answer = bytes.ReplaceAll(answer, []byte(`\"`), []byte(`"`)) // a function's answer is quoted once more
	if bytes.Contains(answer, []byte(`"result":`)) && !bytes.Contains(answer, []byte(`"isError":true`)) {
		return "a result"
	}
	return "an error"
}

// cpu returns the time that all of the process's threads have run.
func (p *process) cpu() (total time.Duration) {
	for _, file := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", p.cmd.Process.Pid))) {
		nanoseconds := strings.Fields(string(must(os.ReadFile(file))))[0]
		total += time.Duration(must(strconv.ParseInt(nanoseconds, 10, 64)))
	}
	return total
}

// cpuPerCall returns milliseconds of the server's own processor time, once it is warm.
func (p *process) cpuPerCall(name string, n int) float64 {
	p.callTimes(name, n/4)
	before := p.cpu()
	p.callTimes(name, n)
	return milliseconds(p.cpu()-before) / float64(n)
}
