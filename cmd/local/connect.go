package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"specgate/internal/base/text"
	"specgate/internal/config"
)

var connectCommand = command{
	name:     "connect",
	operands: "claude-desktop|claude-code|codex|cursor|gemini|opencode|qwen|vscode",
	summary:  "Print a client's configuration, with the current settings and placeholders for secrets.",
	examples: []string{
		"specgate connect claude-desktop --preset demo",
		"specgate connect claude-code --spec openapi.yaml > .mcp.json",
		"specgate connect codex --spec openapi.yaml >> ~/.codex/config.toml",
		"specgate connect vscode --url https://mcp.example.com/mcp",
	},
	define: func(flags *flag.FlagSet) action {
		address := flags.String("url", "", "connect to the server running at this `URL`, instead of starting one over stdio")
		return func(_ context.Context, in *invocation) error { return connect(in, *address) }
	},
}

// connection is how a client reaches the server: by a command, or else at a URL.
type connection struct {
	command string
	args    []string
	// env holds the variables whose values may be written down.
	env map[string]string
	// secrets name the variables that the person supplies. For a URL, the one is the access key.
	secrets []string
	// desktop names the variables that are set here, and by which the server finds its store and opens a browser.
	desktop []string
	url     string
}

const accessKeyVariable = config.Prefix + config.AccessKey

// connect keeps standard output to the configuration alone, so that it can be redirected into the client's file.
func connect(in *invocation, address string) (err error) {
	format, known := clientFormats[strings.ToLower(in.operand(0))]
	if !known {
		clients := strings.Join(slices.Sorted(maps.Keys(clientFormats)), ", ")
		return config.Errorf("%q is not a client; use one of %s", text.Clip(in.operand(0), 40), clients)
	}
	var c connection
	if address == "" {
		c, err = localConnection(in)
	} else {
		c, err = remoteConnection(address)
	}
	if err != nil {
		return err
	}
	if c.url != "" && format.stdioOnly {
		c = format.bridge(c, givenVariables(in))
	}
	fmt.Fprintf(in.stderr, "Add this to %s.\n", format.file)
	if c.secrets != nil {
		fmt.Fprintf(in.stderr, format.advice+"\n", strings.Join(c.secrets, ", "))
	}
	return format.print(in.stdout, format, c)
}

func localConnection(in *invocation) (c connection, err error) {
	c.env, c.secrets, err = stdioEnvironment(in)
	if err != nil {
		return c, err
	}
	given := givenVariables(in)
	c.carryNetwork(given, certificateVariables)
	c.desktop = slices.DeleteFunc(slices.Clone(desktopVariables), func(name string) bool { return given[name] == "" })
	c.args = []string{}
	c.command, err = os.Executable()
	return c, err
}

func remoteConnection(address string) (connection, error) {
	u := text.WebURL(strings.TrimSpace(address))
	if u == nil || u.User != nil || u.RawQuery != "" {
		return connection{}, config.Errorf("--url must be a full URL with no password or query, " +
			"such as https://mcp.example.com/mcp")
	}
	u.Path = cmp.Or(strings.TrimRight(u.Path, "/"), "/mcp")
	return connection{url: u.String(), secrets: []string{accessKeyVariable}}, nil
}

// Clients start a server with few of the shell's variables, or none.
var (
	proxyVariables       = []string{"HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "https_proxy", "http_proxy", "no_proxy"}
	certificateVariables = []string{"SSL_CERT_FILE", "SSL_CERT_DIR", "AWS_CA_BUNDLE"}
	desktopVariables     = []string{
		"BROWSER", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_CONFIG_HOME",
		"XDG_RUNTIME_DIR",
	}
)

// carryNetwork adds the proxy's variables, and those that name certificates. A proxy with a password is a secret.
func (c *connection) carryNetwork(given map[string]string, certificates []string) {
	for _, name := range proxyVariables {
		if strings.Contains(given[name], "@") {
			c.secrets = append(c.secrets, name)
		} else if given[name] != "" {
			c.env[name] = given[name]
		}
	}
	for _, name := range certificates {
		paths := filepath.SplitList(given[name])
		for i, path := range paths {
			whole, _ := filepath.Abs(path) // fails only with no working folder
			paths[i] = cmp.Or(whole, path)
		}
		if len(paths) > 0 {
			c.env[name] = strings.Join(paths, string(filepath.ListSeparator))
		}
	}
}
