package script

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"specgate/internal/base/text"
)

// outOfMemory is the engine's own message.
const outOfMemory = "out of memory"

// thrown is an error that a script did not catch.
type thrown struct{ Name, Message, Stack string }

// explain says what went wrong, where, and how to mend it.
func (s *session) explain(body []byte) error {
	var t thrown
	if json.Unmarshal(body, &t) != nil {
		return errBroken
	}
	if t.Message == outOfMemory {
		return fmt.Errorf("the script went past the limit of %d MiB of memory; "+
			"filter in the API, or pass _fields to keep only what you need", s.Heap>>20)
	}
	message := text.Line(t.Message)
	if t.Name != "" && t.Name != "Error" {
		message = text.Clip(text.Line(t.Name), 40) + ": " + message
	}
	lines := strings.Split(s.code, "\n")
	source := ""
	if number := min(t.line(), len(lines)); number > 0 {
		source = lines[number-1]
		message = fmt.Sprintf("line %d: %s", number, message)
	}
	if hint := t.hint(source); hint != "" {
		message += "; " + hint
	}
	return errors.New(message)
}

// line returns the innermost line of the script's own code, or 0.
func (t thrown) line() int {
	// The engine puts this many lines before a function's body.
	const header = 2
	place := regexp.MustCompile(`<input>:(\d+)`).FindStringSubmatch(t.Stack)
	if place == nil {
		return 0
	}
	number, _ := strconv.Atoi(place[1])
	return number - header
}

// hint knows the usual slips, by the error and the line that it was thrown at.
func (t thrown) hint(source string) string {
	const typeScript = `(const|let|var)\s+[\w$\]\[{}, ]+:\s*\S|[(,]\s*\w+\??:\s*[\w\[\]<>, |]+\)\s*(=>|[:{])|` +
		`\)\s*:\s*\w+.*(=>|\{)|\sas\s+\w|^\s*(interface|type|enum)\s+\w|\w<[\w\[\], ]+>\(|[\w)\]]![.;,)\[]`
	const noModules = "there are no modules: the code is the body of an async function, with call, all and sleep at hand"
	for _, slip := range []struct{ error, source, hint string }{
		{`^SyntaxError`, `\b(import|export)\b`, noModules},
		{`load module|dynamic import`, ``, noModules},
		{`^SyntaxError`, typeScript, "write plain JavaScript, without TypeScript's types"},
		{`^SyntaxError`, `\bawait\b`, "if this await is inside a function of your own, mark that function async"},
		{`'(fetch|XMLHttpRequest|axios)' is not defined`, ``, `reach the API with call("operation_name", {...})`},
		{`'(setTimeout|setInterval)' is not defined`, ``, "wait with `await sleep(milliseconds)`"},
		{`'(require|process|Buffer|Deno|window|URL|Blob|crypto)' is not defined`,
			``, "there is only standard JavaScript, with call, all, sleep and console.log"},
		{`is not defined`, `await\s+[\w.]+\(`, `an operation is called by name: call("operation_name", {...})`},
		{`\b(call|all|sleep|read|file|csv) is not initialized`, ``,
			"your variable hides the function of that name; rename it"},
		{`^TypeError.*(?i:bigint)`, ``, "an integer past 2^53 is a BigInt; use String(x), or Number(x) to compute"},
		{`stack overflow`, ``, "use a loop in place of deep recursion"},
		{`cannot read property|not a function|not iterable`, ``,
			"check the reply's shape in describe_operation's `returns`, or return a sample of it"},
	} {
		if matches(slip.error, t.Name+": "+t.Message) && matches(slip.source, source) {
			return slip.hint
		}
	}
	return ""
}

func matches(pattern, s string) bool { return regexp.MustCompile(pattern).MatchString(s) }

// withoutFence takes code out of a Markdown block, and keeps its line numbers.
func withoutFence(code string) string {
	trimmed := strings.TrimSpace(code)
	opening, _, hasLines := strings.Cut(trimmed, "\n")
	if !hasLines || !strings.HasPrefix(opening, "```") || !strings.HasSuffix(trimmed, "```") {
		return code
	}
	return strings.TrimSuffix(trimmed[len(opening):], "```")
}
