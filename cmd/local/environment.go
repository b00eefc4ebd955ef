package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"specgate/internal/base/text"
	"specgate/internal/config"
	"specgate/internal/openapi/spec"
	"specgate/internal/reply/redact"
)

const (
	specVariable = config.Prefix + config.Spec
	apisVariable = config.Prefix + "APIS"
	everWorksKey = config.EverWorksKey
	exampleSpec  = "https://api.example.com/openapi.json"
)

// stdioEnvironment returns the variables that start this server from any folder, and the names of its secrets.
func stdioEnvironment(in *invocation) (env map[string]string, secrets []string, err error) {
	given := givenVariables(in)
	preset := text.Fold(given[config.Prefix+"PRESET"])
	hasEverWorksKey := given[everWorksKey]+given[everWorksKey+"_PARAMETER"] != ""
	hasKey := given[config.Prefix+config.APIKey]+given[config.Prefix+config.APIKey+"_PARAMETER"] != ""
	switch {
	case preset == "everworks" && !hasEverWorksKey && !hasKey:
		given[everWorksKey] = mask
	case preset == "" && !hasEverWorksKey && given[specVariable]+given[apisVariable] == "":
		fmt.Fprintf(in.stderr, "No spec is set, so %s stands for yours.\n", exampleSpec)
		given[specVariable] = exampleSpec
		if !hasKey && given[config.Prefix+"TOKEN_URL"] == "" {
			given[config.Prefix+config.APIKey] = mask
		}
	}
	// A client may pass on the shell's variables, and with them its transport.
	if given[config.Prefix+"TRANSPORT"]+given["MCP_TRANSPORT"] != "" {
		given[config.Prefix+"TRANSPORT"] = "stdio"
	}
	settings, err := checkVariables(given)
	if err != nil {
		return nil, nil, err
	}
	env = map[string]string{}
	carried := carriedVariables(settings, preset == "everworks" || hasEverWorksKey)
	for _, name := range slices.Sorted(maps.Keys(carried)) {
		value := given[name]
		switch {
		case value == "":
		case carried[name] || spec.Source{Location: value}.IsRemote() && redact.New(nil, nil).Prose(value) != value:
			secrets = append(secrets, name)
		case name == config.Prefix+config.Store: // whose folder may not exist yet
			env[name] = cmp.Or(settings.Store.Location.Folder, value)
		case mayBePath(name) && config.IsPath(value):
			env[name], err = absolute(value)
			if err != nil {
				return nil, nil, config.Errorf("%s cannot be used: %w", name, err)
			}
		default:
			env[name] = value
		}
	}
	return env, secrets, nil
}

// givenVariables returns the environment, with each flag as its variable.
func givenVariables(in *invocation) map[string]string {
	given := map[string]string{}
	for _, variable := range in.environ {
		name, value, _ := strings.Cut(variable, "=")
		if upper := strings.ToUpper(name); strings.HasPrefix(upper, config.Prefix) {
			name = upper
		}
		given[name] = cmp.Or(strings.TrimSpace(value), given[name])
	}
	for name, value := range in.flags {
		given[config.Prefix+name] = strings.TrimSpace(value)
	}
	return given
}

// checkVariables refuses now what the server would refuse later, in a log that few users find.
func checkVariables(given map[string]string) (*config.Settings, error) {
	var environ []string
	for name, value := range given {
		environ = append(environ, name+"="+value)
	}
	settings, err := config.Load(environ, nil)
	if err != nil {
		return nil, err
	}
	return settings, settings.CheckServing()
}

// carriedVariables returns those that a server on stdio reads, and whether each is secret.
func carriedVariables(settings *config.Settings, everWorks bool) map[string]bool {
	carried := map[string]bool{}
	for _, setting := range config.Table() {
		if setting.Scope != config.OfHTTP {
			carried[config.Prefix+setting.Name] = setting.Secret
		}
	}
	for _, name := range settings.SecretVariables() {
		carried[name] = true
	}
	if everWorks {
		maps.Copy(carried, map[string]bool{
			everWorksKey: true, everWorksKey + "_PARAMETER": false, config.EverWorksURL: false, config.EverWorksSpec: false,
			config.EverWorksPrivileged: false, config.EverWorksScope: false,
		})
	}
	if slices.ContainsFunc(settings.APIs, (*config.API).UsesAWS) || settings.Store.Location.Table != "" {
		carried["AWS_PROFILE"], carried["AWS_REGION"] = false, false
	}
	return carried
}

func mayBePath(variable string) bool {
	isIt := func(s config.Setting) bool { return s.Path && config.Prefix+s.Name == variable }
	return variable == config.EverWorksSpec || slices.ContainsFunc(config.Table(), isIt)
}

func absolute(written string) (string, error) {
	file, err := config.PathOf(written)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(file); err != nil {
		return "", err
	}
	return filepath.Abs(file)
}
