// Package config turns the environment and flags into settings, and is the one package that knows their names.
// Every error names its fix, and none repeats a secret.
package config

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"slices"
	"strings"
	"time"

	"specgate/internal/base/secret"
	"specgate/internal/trust/rule"
)

// Mode says how operations are offered.
type Mode string

// The modes.
const (
	Auto     Mode = "auto"
	Explicit Mode = "explicit"
	Dynamic  Mode = "dynamic"
	All      Mode = "all"
)

// Scripts says what a script may call.
type Scripts string

// The choices for scripts.
const (
	AutoScripts  Scripts = "auto"
	NoScripts    Scripts = "off"
	ReadScripts  Scripts = "read"
	WriteScripts Scripts = "write"
)

// Fallback says what a client gets that cannot ask its person to confirm.
type Fallback string

// The fallbacks beside a refusal. With a preview, the model confirms by repeating the call.
const (
	PageFallback    Fallback = "page"
	PreviewFallback Fallback = "preview"
)

// Audit says which calls are logged with their path and arguments.
type Audit string

// The choices for the audit.
const (
	NoAudit     Audit = "off"
	AuditWrites Audit = "writes"
	AuditAll    Audit = "all"
)

// Settings are the server's. They are checked, except for what needs a spec or the secrets' values.
type Settings struct {
	// APIs has one API with no name, unless the APIs file is used.
	APIs []*API
	// Secrets are the access key and the callers.
	Secrets map[string]secret.Source

	Mode     Mode
	Scripts  Scripts
	Fallback Fallback
	// Undo keeps every direct write as a plan.
	Undo      bool
	Markdown  bool
	MaxResult int
	// Timeout is the longest of the APIs'.
	Timeout time.Duration

	Rules rule.Set
	// RulesFile is the file that the operator's rules came from, or "".
	RulesFile string
	// Notify is the webhook that hears of requests for approvers.
	Notify secret.Source

	HTTP      bool
	Addr      string
	PublicURL *url.URL
	Origins   []string
	// SignIn has no issuer where only keys are accepted.
	SignIn    SignIn
	RateLimit int
	// AdmittingHeader lets in a request that has it, as a caller's header does. RequiredHeader keeps out one that
	// lacks it. Only a preset sets them.
	AdmittingHeader, RequiredHeader string

	Store StoreSettings
	// Files is the folder whose files may be uploaded, or "".
	Files string

	LogLevel    slog.Level
	Audit       Audit
	MetricsAddr string
	// Warnings are about settings that have no effect.
	Warnings []string
}

// Error is a fault in the settings, for which a program exits with status 2.
type Error struct{ error }

func (e Error) Unwrap() error { return e.error }

// Errorf returns an Error.
func Errorf(format string, args ...any) error { return Error{fmt.Errorf(format, args...)} }

// IsError reports whether err is a fault in the settings.
func IsError(err error) bool {
	_, is := errors.AsType[Error](err)
	return is
}

// HasNamedAPIs reports whether the APIs come from the APIs file, so that each has a name.
func (s *Settings) HasNamedAPIs() bool { return s.APIs[0].Name != "" }

// Logger returns a logger of JSON lines at the level set.
func (s *Settings) Logger(w io.Writer) *slog.Logger {
	return slog.New(slog.NewJSONHandler(w, &slog.HandlerOptions{Level: s.LogLevel}))
}

// Load reads settings from environ, as os.Environ gives it. Flags, by setting, take precedence.
func Load(environ []string, flags map[string]string) (*Settings, error) {
	return gather(environ, flags).read()
}

// LoadWhole is Load with every operation of every API listed, whatever the settings choose.
func LoadWhole(environ []string, flags map[string]string) (*Settings, error) {
	v := gather(environ, flags)
	v.whole, v.given["MODE"] = true, string(Explicit)
	return v.read()
}

func (v *values) read() (*Settings, error) {
	s := &Settings{}
	v.readPaths()
	if v.problems != nil {
		return nil, Error{errors.Join(v.problems...)}
	}
	if v.has("APIS") {
		s.APIs = v.readAPIs()
	} else {
		v.adoptEverWorksVariables(s)
		s.APIs = []*API{v.readAPI(&API{})}
	}
	if err := v.checkStrangers(); err != nil {
		return nil, Error{err}
	}
	v.fillDefaults()
	s.Secrets = v.secrets(OfHTTP)
	v.readTools(s)
	v.readRules(s)
	v.readNotify(s)
	v.readServing(s)
	v.readSignIn(s)
	v.readStore(s)
	v.readFiles(s)
	v.readLog(s)
	if len(v.problems) > 0 {
		return nil, Error{errors.Join(v.problems...)}
	}
	return s, nil
}

func (v *values) readTools(s *Settings) {
	s.Mode = Mode(v.choice("MODE", "auto", "explicit", "dynamic", "all"))
	s.Scripts = Scripts(v.choice("SCRIPTS", "auto", "off", "read", "write"))
	s.Fallback = Fallback(v.choice("CONFIRM_FALLBACK", "page", "refuse", "preview"))
	s.Undo = v.choice("UNDO", "off", "on") == "on"
	s.Markdown = v.choice("FORMAT", "json", "markdown") == "markdown"
	s.MaxResult = v.number("MAX_RESULT", 500)
	for _, api := range s.APIs {
		s.Timeout = max(s.Timeout, api.Timeout)
	}
}

func (v *values) readServing(s *Settings) {
	s.HTTP = v.choice("TRANSPORT", "stdio", "streamable-http", "http") != "stdio"
	s.Addr, s.PublicURL, s.Origins = v.address("ADDR"), v.url("PUBLIC_URL"), v.origins("ORIGINS")
	if s.PublicURL != nil {
		s.PublicURL.Path = strings.TrimSuffix(s.PublicURL.Path, "/mcp")
	}
	s.RateLimit = v.number("RATE_LIMIT", 1)
}

func (v *values) readLog(s *Settings) {
	level := strings.TrimSuffix(v.choice("LOG_LEVEL", "info", "debug", "warn", "warning", "error"), "ing")
	_ = s.LogLevel.UnmarshalText([]byte(level)) // slog knows each choice
	s.Audit = Audit(v.choice("AUDIT", "off", "writes", "all"))
	if v.has("METRICS_ADDR") {
		s.MetricsAddr = v.address("METRICS_ADDR")
	}
}

// CheckServing refuses settings that can list and prune, but not serve.
func (s *Settings) CheckServing() error {
	hasWayIn := s.Secrets[AccessKey].IsSet() || s.Secrets[Callers].IsSet() || s.AdmittingHeader != ""
	needsSignIn := slices.IndexFunc(s.APIs, func(a *API) bool { return a.Identity.Grant != nil && !a.Identity.Shared })
	switch {
	case s.HTTP && !hasWayIn:
		return Errorf("HTTP is never served without a key: set %s%s to a long random text (openssl rand -hex 32), "+
			"or %[1]s%[3]s", Prefix, AccessKey, Callers)
	case !s.HTTP && s.APIs[0].Spec == "-":
		return Errorf("%sSPEC=- needs standard input, which the stdio transport uses; give a file or URL, "+
			"or set %[1]sTRANSPORT=http", Prefix)
	case s.HTTP && needsSignIn >= 0 && s.SignIn.Issuer == "":
		return Errorf("%s trades the token of a person who signed in, and so needs %sOAUTH_ISSUER",
			s.APIs[needsSignIn].Setting("IDENTITY"), Prefix)
	default:
		return nil
	}
}
