package config

import (
	"slices"
	"strings"
)

// Prefix begins the name of every setting's variable.
const Prefix = "SPECGATE_"

// These turn a secret's name into that of the setting which says where it is kept.
const (
	parameterSuffix = "_PARAMETER"
	envSuffix       = "_ENV" // only in the APIs file
)

// The secret settings.
const (
	APIKey       = "API_KEY"
	Headers      = "HEADERS"
	Query        = "QUERY"
	ClientSecret = "CLIENT_SECRET"
	ClientCert   = "CLIENT_CERT"
	ClientKey    = "CLIENT_KEY"
	CACert       = "CA_CERT"
	AccessKey    = "ACCESS_KEY"
	Callers      = "CALLERS"
	StoreKey     = "STORE_KEY"
	NotifyURL    = "NOTIFY_URL"
)

// The other settings that messages elsewhere name.
const (
	Spec       = "SPEC"
	BaseURL    = "BASE_URL"
	AuthScheme = "AUTH_SCHEME"
	Checks     = "CHECKS"
	Confirm    = "CONFIRM"
	Rules      = "RULES"
	Store      = "STORE"
	Files      = "FILES"
)

// Scope says what a setting is about.
type Scope int

// The scopes.
const (
	OfServer Scope = iota
	// OfHTTP is the server's, and has no use on stdio.
	OfHTTP
	// OfAPI is a key in the APIs file, and is refused as a variable beside it.
	OfAPI
	// OfEveryAPI applies to all APIs as a variable, and to one as a key.
	OfEveryAPI
)

// Setting is one variable, without its prefix.
type Setting struct {
	Name    string
	Help    string
	Default string
	Scope   Scope
	Secret  bool
	// List says that commas or line breaks part its values, and Lines that only line breaks do.
	List, Lines bool
	// Path says that it may name a file or a folder.
	Path bool
}

// Flag returns the setting's name on the command line, where secrets have none.
func (s Setting) Flag() string { return strings.ToLower(strings.ReplaceAll(s.Name, "_", "-")) }

func (s Setting) isKey() bool { return s.Scope == OfAPI || s.Scope == OfEveryAPI }

// keyOf returns a setting's name in the APIs file: BASE_URL is baseUrl.
func keyOf(name string) string {
	words := strings.Split(strings.ToLower(name), "_")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

// Group is the settings that serve one purpose.
type Group struct {
	Purpose  string
	Settings []Setting
}

// Groups are all the settings, as the help and the manual order them.
var Groups = []Group{
	{"The API", []Setting{
		{
			Name: Spec, Scope: OfAPI, Path: true,
			Help: "the OpenAPI document: a URL, a file, - for standard input, or the text itself",
		},
		{Name: "SPEC_ROOT", Scope: OfAPI, Path: true, Help: "a folder above the spec, within which references are followed"},
		{Name: BaseURL, Scope: OfAPI, Help: "the API's URL, in place of the spec's servers"},
		{Name: "PRESET", Scope: OfAPI, Help: "ever-works or demo"},
		{Name: "APIS", Path: true, Help: "several APIs: a YAML or JSON file, or the text itself"},
		{Name: Checks, Scope: OfEveryAPI, Default: "strict", Help: "strict, or loose to let the API judge arguments"},
		{Name: "TIMEOUT", Scope: OfEveryAPI, Default: "2m", Help: "for a whole call, retries included"},
	}},
	{"Credentials for the API", []Setting{
		{Name: APIKey, Scope: OfAPI, Secret: true, Help: "the API's credential, placed as the spec says"},
		{Name: AuthScheme, Scope: OfAPI, Help: "a scheme of the spec's, header:Name, query:name or sigv4:service[:region]"},
		{Name: Headers, Scope: OfAPI, Secret: true, Help: "more headers for the API, one Name: value a line"},
		{Name: Query, Scope: OfAPI, Secret: true, Help: "more query parameters for the API, one name=value a line"},
		{Name: "TOKEN_URL", Scope: OfAPI, Help: "the API's OAuth 2 token endpoint"},
		{Name: "AUTHORIZE_URL", Scope: OfAPI, Help: "where people connect their accounts, in place of the spec's"},
		{Name: "CLIENT_ID", Scope: OfAPI, Help: "the OAuth 2 client's id"},
		{Name: ClientSecret, Scope: OfAPI, Secret: true, Help: "the OAuth 2 client's secret"},
		{Name: "SCOPES", Scope: OfAPI, List: true, Help: "the OAuth 2 scopes to ask for"},
		{Name: "TOKEN_PARAMS", Scope: OfAPI, Lines: true, Help: "more fields for a token request, one name=value a line"},
		{Name: ClientCert, Scope: OfAPI, Secret: true, Help: "PEM certificate for mutual TLS"},
		{Name: ClientKey, Scope: OfAPI, Secret: true, Help: "PEM key for mutual TLS"},
		{Name: CACert, Scope: OfAPI, Secret: true, Help: "PEM certificates of private authorities"},
		{
			Name: "IDENTITY", Scope: OfAPI, Default: "shared", List: true,
			Help: "shared, account, exchange, on-behalf-of or client:Name",
		},
		{Name: "IDENTITY_HEADERS", Scope: OfAPI, Lines: true, Help: "headers filled from claims, one Name: {claim} a line"},
	}},
	{"Tools", []Setting{
		{Name: "WHITELIST", Scope: OfAPI, List: true, Help: "operations to expose, as 'GET /works/**' (default every GET)"},
		{Name: "WHITELIST_FILE", Scope: OfAPI, Path: true, Help: "a YAML or JSON list of patterns and entries"},
		{Name: "TOOLS", Scope: OfAPI, List: true, Help: "narrow the whitelist to these tool names"},
		{Name: "TAGS", Scope: OfAPI, List: true, Help: "narrow the whitelist to these tags"},
		{Name: "RESOURCES", Scope: OfAPI, List: true, Help: "narrow the whitelist to paths with these segments"},
		{Name: "METHODS", Scope: OfAPI, List: true, Help: "narrow the whitelist to these HTTP methods"},
		{Name: "MODE", Default: "auto", Help: "explicit, dynamic, all or auto"},
		{Name: "SCRIPTS", Default: "auto", Help: "off, read, write, or auto for read in dynamic mode"},
		{Name: Confirm, Scope: OfEveryAPI, List: true, Help: "tool names that a person confirms, or the word destructive"},
		{Name: "CONFIRM_FALLBACK", Default: "page", Help: "page, refuse or preview, for a client that cannot ask"},
		{Name: Rules, Path: true, Help: "limits, fences and approvers: a YAML or JSON file, or the text itself"},
		{Name: NotifyURL, Secret: true, Help: "a chat webhook that is told when approvers are needed"},
		{Name: "UNDO", Default: "off", Help: "on keeps every direct write, so that it can be taken back"},
	}},
	{"Results", []Setting{
		{Name: "FORMAT", Default: "json", Help: "json or markdown"},
		{Name: "MAX_RESULT", Default: "40000", Help: "characters in one result"},
		{Name: "REDACT", Scope: OfEveryAPI, List: true, Help: "more field names to remove from replies"},
		{Name: "KEEP", Scope: OfEveryAPI, List: true, Help: "field names never to remove"},
		{Name: "REMOVED", Scope: OfEveryAPI, Default: "mark", Help: "mark a removed field in place, or drop it"},
	}},
	{"Serving", []Setting{
		{Name: "TRANSPORT", Default: "stdio", Help: "stdio or streamable-http (also http)"},
		{Name: "ADDR", Scope: OfHTTP, Default: "127.0.0.1:3200", Help: "where HTTP listens"},
		{Name: "PUBLIC_URL", Scope: OfHTTP, Help: "the URL that clients use, behind a proxy or custom domain"},
		{Name: "ORIGINS", Scope: OfHTTP, List: true, Help: "browser origins allowed, with CORS"},
	}},
	{"Who may call", []Setting{
		{Name: AccessKey, Scope: OfHTTP, Secret: true, Help: "the bearer key that HTTP clients present"},
		{Name: Callers, Scope: OfHTTP, Secret: true, Help: "a JSON list of callers"},
		{Name: "OAUTH_ISSUER", Scope: OfHTTP, Help: "also accept this issuer's JWTs"},
		{Name: "OAUTH_AUDIENCE", Scope: OfHTTP, List: true, Help: "the audience that those JWTs must have"},
		{Name: "OAUTH_SCOPES", Scope: OfHTTP, List: true, Help: "the scopes that clients should ask for"},
		{Name: "OAUTH_CLIENT_ID", Scope: OfHTTP, Help: "a public client, for an issuer that registers none"},
		{Name: "PAGE_CLIENT_ID", Scope: OfHTTP, Help: "a public client at the issuer, as which the page signs people in"},
		{Name: "RATE_LIMIT", Help: "calls a minute, per person and process"},
	}},
	{"What is kept", []Setting{
		{
			Name: Store, Path: true,
			Help: "a folder, dynamodb:TABLE,s3:BUCKET, memory or none (default a folder of the user's)",
		},
		{Name: StoreKey, Secret: true, Help: "seals all that is kept, in place of the key that the store makes"},
		{Name: Files, Path: true, Help: "over stdio, the folder whose files may be uploaded, and below which downloads go"},
	}},
	{"Log and metrics", []Setting{
		{Name: "LOG_LEVEL", Default: "info", Help: "debug, info, warn or error"},
		{Name: "AUDIT", Default: "off", Help: "off, or log the path and arguments of writes, or of all"},
		{Name: "METRICS_ADDR", Scope: OfHTTP, Help: "where /metrics is served for Prometheus"},
	}},
}

// table returns the settings of all groups.
func table() []Setting {
	var all []Setting
	for _, group := range Groups {
		all = append(all, group.Settings...)
	}
	return all
}

// Table returns every setting, each secret followed by its SSM parameter.
func Table() []Setting {
	var all []Setting
	for _, setting := range table() {
		all = append(all, setting)
		if setting.Secret {
			help := "the SSM parameter that holds " + Prefix + setting.Name
			all = append(all, Setting{Name: setting.Name + parameterSuffix, Scope: setting.Scope, Help: help})
		}
	}
	return all
}

func isSecret(name string) bool {
	return slices.ContainsFunc(table(), func(s Setting) bool { return s.Name == name && s.Secret })
}
