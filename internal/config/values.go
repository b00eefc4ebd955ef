package config

import (
	"cmp"
	"fmt"
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"specgate/internal/base/secret"
	"specgate/internal/base/text"
)

// values reads settings by kind, and collects what is wrong with them.
type values struct {
	// whole sets aside the settings that choose operations.
	whole bool
	environment
	given   map[string]string // by setting
	aliases map[string]string // by setting, the preset's variable that set it
	// api is the entry of the APIs file whose keys these are, or nil for variables.
	api      *API
	problems []error
}

// name returns what the operator calls a setting.
func (v *values) name(setting string) string {
	switch {
	case v.api == nil:
		return Prefix + setting
	case isSecret(setting):
		return keyOf(setting + envSuffix)
	default:
		return keyOf(setting)
	}
}

func (v *values) fail(setting, format string, args ...any) {
	subject := Prefix + setting
	if v.api != nil {
		subject = Prefix + "APIS: " + v.api.Setting(setting)
	}
	if alias := v.aliases[setting]; alias != "" {
		subject += " (or " + alias + ")"
	}
	v.problems = append(v.problems, fmt.Errorf("%s %w", subject, fmt.Errorf(format, args...)))
}

func (v *values) check(setting string, err error) {
	if err != nil {
		v.fail(setting, "is wrong: %w", err)
	}
}

func (v *values) has(name string) bool {
	return v.given[name] != "" || v.given[name+parameterSuffix] != ""
}

func (v *values) needs(name, other string) {
	if v.has(name) && !v.has(other) {
		v.fail(name, "also needs %s", v.name(other))
	}
}

// together fails unless both settings are given, or neither.
func (v *values) together(first, second string) {
	v.needs(first, second)
	v.needs(second, first)
}

func (v *values) fillDefaults() {
	for _, setting := range table() {
		v.given[setting.Name] = cmp.Or(v.given[setting.Name], setting.Default)
	}
}

// secrets returns where each secret of a scope comes from.
func (v *values) secrets(scope Scope) map[string]secret.Source {
	sources := map[string]secret.Source{}
	for _, setting := range table() {
		if !setting.Secret || setting.Scope != scope || !v.has(setting.Name) {
			continue
		}
		value, parameter := v.given[setting.Name], v.given[setting.Name+parameterSuffix]
		if value != "" && parameter != "" {
			v.fail(setting.Name, "and %s are both set; keep one", v.name(setting.Name+parameterSuffix))
		}
		// One API's missing parameter costs only that API.
		sources[setting.Name] = secret.Source{Given: secret.New(value), Parameter: parameter, Dispensable: v.api != nil}
	}
	return sources
}

// words returns a list whose values may also have spaces between.
func (v *values) words(name string) []string { return strings.Fields(strings.Join(v.list(name), " ")) }

func (v *values) list(name string) []string {
	var items []string
	isSeparator := func(r rune) bool { return r == ',' || r == '\n' || r == '\r' }
	for item := range strings.FieldsFuncSeq(v.given[name], isSeparator) {
		if trimmed := strings.TrimSpace(item); trimmed != "" {
			items = append(items, trimmed)
		}
	}
	if items == nil && v.given[name] != "" {
		v.fail(name, "is a list of nothing; name something, or unset it")
	}
	return items
}

// choice returns one of choices, the first if the setting is wrong.
func (v *values) choice(name string, choices ...string) string {
	i := slices.IndexFunc(choices, func(choice string) bool { return text.Fold(choice) == text.Fold(v.given[name]) })
	if i < 0 {
		v.fail(name, "is %q; use one of %s", text.Clip(v.given[name], 40), strings.Join(choices, ", "))
	}
	return choices[max(i, 0)]
}

func (v *values) number(name string, least int) int {
	n, err := strconv.Atoi(v.given[name])
	if v.given[name] != "" && (err != nil || n < least) {
		v.fail(name, "is %q; give a whole number of at least %d, in digits alone", text.Clip(v.given[name], 40), least)
	}
	return n
}

func (v *values) duration(name string) time.Duration {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(v.given[name], " ", "")))
	if err != nil || d <= 0 {
		v.fail(name, "is %q; give a time with its unit, such as 30s or 2m", text.Clip(v.given[name], 40))
	}
	return d
}

// url returns the setting without a last slash, or nil. Its errors leave out the value, which may hold a password.
func (v *values) url(name string) *url.URL {
	if v.given[name] == "" {
		return nil
	}
	switch u := text.WebURL(v.given[name]); {
	case u == nil:
		v.fail(name, "must be a full URL that begins with https:// or http://")
	case u.User != nil:
		v.fail(name, "must not hold a user or password; give them as %s=user:password", v.name(APIKey))
	case u.RawQuery != "" && name != "TOKEN_URL" && name != "AUTHORIZE_URL" || u.Fragment != "":
		v.fail(name, "must not hold a query or fragment; for a key in the query, set %s=query:name", v.name(AuthScheme))
	default:
		path, rawPath := strings.TrimRight(u.Path, "/"), strings.TrimRight(u.RawPath, "/")
		return &url.URL{Scheme: u.Scheme, Host: u.Host, Path: path, RawPath: rawPath}
	}
	return nil
}

func (v *values) address(name string) string {
	address := v.given[name]
	if _, err := strconv.Atoi(address); err == nil {
		address = "127.0.0.1:" + address
	}
	_, port, _ := net.SplitHostPort(address)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		v.fail(name, "is %q; give a host and port, such as 127.0.0.1:3200", text.Clip(v.given[name], 60))
	}
	return address
}

// origins returns each origin as a browser spells it.
func (v *values) origins(name string) []string {
	var origins []string
	for _, written := range v.list(name) {
		u, err := url.Parse(strings.ToLower(strings.TrimRight(written, "/")))
		if err != nil || u.Host == "" || u.Scheme == "" || u.Path != "" || u.User != nil || strings.Contains(written, "*") {
			v.fail(name, "holds %q; list each origin in full and with no path, such as https://app.example.com",
				text.Clip(written, 80))
			continue
		}
		usualPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
		origins = append(origins, u.Scheme+"://"+strings.TrimSuffix(u.Host, usualPort))
	}
	return origins
}
