package config

import (
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/secret"
	"specgate/internal/base/text"
	"specgate/internal/openapi/spec"
	"specgate/internal/openapi/whitelist"
	"specgate/internal/reply/redact"
	"specgate/internal/trust/rule"
	"specgate/internal/trust/upstream"
)

// API is the settings of one API.
type API struct {
	// Name is "" for the one API of a server without the APIs file.
	Name        string
	Description string

	Spec, SpecRoot string
	BaseURL        *url.URL
	Timeout        time.Duration
	// InProcess, if set, is the API itself, and no request leaves the program.
	InProcess http.RoundTripper

	// Secrets are by setting.
	Secrets map[string]secret.Source
	Scheme  upstream.Scheme
	// OAuth lacks the client's secret and transport. It has no token URL where OAuth is not used.
	OAuth    upstream.OAuthClient
	Identity Identity

	Whitelist whitelist.Rules
	// WhitelistFile is the file that some of the whitelist came from, or "".
	WhitelistFile string
	Loose         bool
	// Confirm holds patterns of the tools that a person confirms, as they also do where ConfirmsDestructive.
	Confirm             []string
	ConfirmsDestructive bool

	Redaction redact.Rules
	// DropsRemoved leaves a removed field out of a result, where the marker would stand.
	DropsRemoved bool

	// entry is the API as the APIs file has it.
	entry *jsontree.Value
	// presetRules come with its preset.
	presetRules rule.Set
}

// Setting returns what the operator calls one of this API's settings, for a message.
func (a *API) Setting(name string) string {
	if a.Name == "" {
		return Prefix + name
	}
	return a.Name + "'s " + keyOf(name)
}

// Has reports whether a secret is given, itself or as a parameter.
func (a *API) Has(name string) bool { return a.Secrets[name].IsSet() }

func (v *values) readAPI(a *API) *API {
	v.applyPreset(a)
	v.fillDefaults()
	a.Secrets = v.secrets(OfAPI)
	v.readLocation(a)
	v.readCredential(a)
	v.readIdentity(a)
	v.readWhitelist(a)
	v.readSafeguards(a)
	return a
}

func (v *values) readLocation(a *API) {
	a.Spec, a.SpecRoot = v.given[Spec], v.given["SPEC_ROOT"]
	a.BaseURL, a.Timeout = v.url(BaseURL), v.duration("TIMEOUT")
	switch {
	case a.Spec == "" && len(v.problems) == 0:
		v.fail(Spec, "is not set; give the URL or file of an OpenAPI document (or --spec), or try %s=demo", v.name("PRESET"))
	case spec.Source{Location: a.Spec}.IsRemote() && text.WebURL(a.Spec) == nil:
		v.fail(Spec, "must be a full URL, such as https://api.example.com/openapi.json")
	}
}

func (v *values) readCredential(a *API) {
	var err error
	a.Scheme, err = upstream.ParseScheme(v.given[AuthScheme])
	v.check(AuthScheme, err)
	a.OAuth = upstream.OAuthClient{ID: v.given["CLIENT_ID"], Scopes: v.words("SCOPES")}
	if v.url("TOKEN_URL") != nil {
		a.OAuth.TokenURL = v.given["TOKEN_URL"]
	}
	a.OAuth.Params, err = upstream.ParsePairs(v.given["TOKEN_PARAMS"])
	v.check("TOKEN_PARAMS", err)
	for _, own := range []string{"client_secret", "subject_token", "assertion"} {
		if a.OAuth.Params.Has(own) {
			v.fail("TOKEN_PARAMS", "cannot set %s, which is a secret and is sent without it", own)
		}
	}

	v.together(ClientCert, ClientKey)
	if v.wantsAccounts() {
		return
	}
	v.together("TOKEN_URL", "CLIENT_ID")
	for _, name := range []string{ClientSecret, "SCOPES", "TOKEN_PARAMS"} {
		v.needs(name, "TOKEN_URL")
	}
	if !v.has(ClientCert) { // RFC 8705: a certificate will do
		v.needs("TOKEN_URL", ClientSecret)
	}
	if a.Scheme.Signs() && (v.has(APIKey) || v.has("TOKEN_URL")) {
		v.fail(AuthScheme, "signs each request, and so takes no %s or %s", v.name(APIKey), v.name("TOKEN_URL"))
	}
}

func (v *values) readWhitelist(a *API) {
	rules := &a.Whitelist
	if v.whole {
		rules.Entries, v.given["WHITELIST"], v.given["WHITELIST_FILE"] = nil, "*", ""
	}
	entries, err := whitelist.ParsePatterns(v.list("WHITELIST"))
	if err != nil {
		v.fail("WHITELIST", "is wrong: %w", err)
	}
	rules.Prefix, rules.Entries = a.Name, append(rules.Entries, entries...)
	a.WhitelistFile = v.given["WHITELIST_FILE"]
	if a.WhitelistFile != "" {
		entries, err = readWhitelistFile(a.WhitelistFile)
		if err != nil {
			v.fail("WHITELIST_FILE", "%s: %w", text.Line(a.WhitelistFile), err)
		}
		rules.Entries = append(rules.Entries, entries...)
	}
	if !v.whole {
		v.readFilters(rules)
	}
}

func (v *values) readFilters(rules *whitelist.Rules) {
	rules.Filters = []whitelist.Filter{
		{Setting: v.name("TOOLS"), Values: v.list("TOOLS"), Match: whitelist.ByTool},
		{Setting: v.name("TAGS"), Values: v.list("TAGS"), Match: whitelist.ByTag},
		{Setting: v.name("RESOURCES"), Values: v.list("RESOURCES"), Match: whitelist.ByResource},
		{Setting: v.name("METHODS"), Values: v.list("METHODS"), Match: whitelist.ByMethod},
	}
	for _, method := range v.list("METHODS") {
		upper := strings.ToUpper(method)
		if !slices.Contains(spec.Methods, upper) && !slices.Contains(strings.Fields(registeredMethods), upper) {
			v.fail("METHODS", "holds %q, which is no HTTP method; list some of %s",
				text.Clip(method, 40), strings.Join(spec.Methods, ", "))
		}
	}
}

// registeredMethods can stand under OpenAPI 3.2's additionalOperations.
const registeredMethods = "CONNECT COPY LINK LOCK MKCOL MOVE PROPFIND PROPPATCH PURGE REPORT SEARCH UNLINK UNLOCK"

func readWhitelistFile(name string) ([]*whitelist.Entry, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return whitelist.ParseFile(data)
}

func (v *values) readSafeguards(a *API) {
	a.Loose = v.choice(Checks, "strict", "loose") == "loose"
	a.DropsRemoved = v.choice("REMOVED", "mark", "drop") == "drop"
	a.Redaction.Remove = append(a.Redaction.Remove, v.list("REDACT")...)
	a.Redaction.Keep = v.list("KEEP")
	for _, written := range v.words(Confirm) {
		pattern := strings.Trim(written, `"'“”‘’[]`)
		switch {
		case whitelist.LooksLikeExclusion(pattern) || strings.Contains(pattern, "/"):
			v.fail(Confirm, "holds %q; list patterns of tool names, such as delete_*, or the word destructive",
				text.Clip(written, 60))
		case strings.EqualFold(pattern, "destructive"):
			a.ConfirmsDestructive = true
		case pattern != "":
			a.Confirm = append(a.Confirm, pattern)
		}
	}
}

// UsesAWS reports whether the API needs the host's AWS credentials, to read a secret or to sign.
func (a *API) UsesAWS() bool {
	for _, source := range a.Secrets {
		if source.Parameter != "" {
			return true
		}
	}
	return a.Scheme.Signs()
}
