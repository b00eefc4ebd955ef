package config

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/openapi/spec"
	"specgate/internal/openapi/whitelist"
)

// readAPIs reads the APIs file.
func (v *values) readAPIs() []*API {
	for _, setting := range Table() {
		if setting.Scope == OfAPI && v.given[setting.Name] != "" {
			v.fail(setting.Name, "is about one API, and cannot stand beside %s; unset it, and give that API the key %s",
				v.name("APIS"), keysOf(setting)[0])
		}
	}
	list, folder, err := openAPIs(v.given["APIS"])
	if v.given["APIS"] == "[{" {
		v.fail("APIS", `was cut at its first quote, as SAM does; give it inner quotes: Apis='[{"name": ...}]'`)
		return nil
	}
	if err != nil {
		v.fail("APIS", "cannot be read: %w", err)
		return nil
	}
	if len(list.Items()) == 0 {
		v.fail("APIS", `must be a list of at least one API, such as "- {name: tickets, spec: tickets.yaml}"`)
	}
	var apis []*API
	for i, entry := range list.Items() {
		name, err := nameOf(entry, apis)
		if err != nil {
			v.fail("APIS", "is wrong at API %d: %w", i+1, err)
			continue
		}
		a := &API{Name: name, entry: entry}
		own := v.valuesOf(a, folder)
		if len(own.problems) == 0 {
			own.readAPI(a)
		}
		apis, v.problems = append(apis, a), append(v.problems, own.problems...)
	}
	return apis
}

// openAPIs returns the list, and the folder that its files are relative to.
func openAPIs(setting string) (list *jsontree.Value, folder string, err error) {
	if IsPath(setting) {
		folder = filepath.Dir(setting)
	}
	data, err := readDocument(setting)
	if err == nil {
		list, err = whitelist.ReadYAML(data)
	}
	return list, folder, err
}

func field(entry *jsontree.Value, key string) *jsontree.Value {
	for _, member := range entry.Members() {
		if text.Fold(member.Name) == text.Fold(key) {
			return member.Value
		}
	}
	return nil
}

func nameOf(entry *jsontree.Value, earlier []*API) (string, error) {
	name := strings.TrimSpace(field(entry, "name").Text())
	switch {
	case !regexp.MustCompile(`^[a-z][a-z0-9]{0,11}$`).MatchString(name):
		return "", fmt.Errorf("its name is %q; give it one of 1 to 12 small letters and digits, a letter first",
			text.Clip(name, 40))
	case slices.ContainsFunc(earlier, func(a *API) bool { return a.Name == name }):
		return "", fmt.Errorf("two APIs are named %s; rename one", name)
	default:
		return name, nil
	}
}

// keysOf returns the keys that may stand for a setting in the APIs file.
func keysOf(setting Setting) []string {
	if setting.Secret {
		return []string{keyOf(setting.Name + envSuffix), keyOf(setting.Name + parameterSuffix)}
	}
	return []string{keyOf(setting.Name)}
}

// valuesOf returns an entry's keys as settings, above the variables that apply to every API.
func (v *values) valuesOf(a *API, folder string) *values {
	own := &values{environment: v.environment, given: map[string]string{}, api: a, whole: v.whole}
	seen := map[string]bool{}
	for _, member := range a.entry.Members() {
		key := text.Fold(member.Name)
		switch {
		case seen[key]:
			own.failEntry("has the key %s twice; keep one", text.Line(member.Name))
		case key == "name":
		case key == "description":
			a.Description = text.Line(member.Value.Text())
		default:
			own.readKey(member)
		}
		seen[key] = true
	}
	own.locateFiles(folder)
	for _, setting := range table() {
		shared := v.given[setting.Name]
		if setting.Scope == OfEveryAPI && shared != "" && (setting.List || own.given[setting.Name] == "") {
			own.given[setting.Name] = strings.TrimSpace(shared + "\n" + own.given[setting.Name])
		}
	}
	return own
}

func (v *values) failEntry(format string, args ...any) {
	v.problems = append(v.problems, fmt.Errorf("%sAPIS: %s %w", Prefix, v.api.Name, fmt.Errorf(format, args...)))
}

func (v *values) readKey(member jsontree.Member) {
	key, known := text.Fold(member.Name), []string{"name", "description"}
	for _, setting := range table() {
		names := func(suffix string) bool { return key == text.Fold(setting.Name+suffix) }
		switch {
		case !setting.isKey() && names(""):
			v.failEntry("has the key %s, which is about the whole server; set %s%s", keyOf(setting.Name), Prefix, setting.Name)
		case setting.Secret && names(""):
			v.fail(setting.Name, "is a secret, and must not be written here; name where it is kept, with %s",
				strings.Join(keysOf(setting), " or "))
		case setting.isKey() && setting.Secret && names(envSuffix):
			v.readNamedVariable(setting.Name, strings.TrimSpace(member.Value.Text()))
		case setting.isKey() && setting.Secret && names(parameterSuffix):
			v.readValue(Setting{Name: setting.Name + parameterSuffix}, member.Value)
		case names(""):
			v.readValue(setting, member.Value)
		case setting.isKey():
			known = append(known, keysOf(setting)...)
			continue
		default:
			continue
		}
		return
	}
	nearest := text.Nearest(member.Name, slices.Values(known), 1)[0]
	v.failEntry("has the unknown key %q; did you mean %s?", text.Clip(member.Name, 40), nearest)
}

func (v *values) readNamedVariable(setting, variable string) {
	v.given[setting] = v.other[variable]
	v.named[variable] = true
	switch {
	case v.given[setting] != "":
	case regexp.MustCompile(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$|^[A-Z]+$`).MatchString(variable):
		v.fail(setting+envSuffix, "names the variable %s, which is not set", variable)
	default: // it may be the secret itself
		v.fail(setting+envSuffix, "must be the name of a variable that is set, such as TICKETS_TOKEN")
	}
}

// readValue takes a list or a map wherever a variable would hold its lines.
func (v *values) readValue(setting Setting, value *jsontree.Value) {
	var lines []string
	switch {
	case setting.Name == "WHITELIST":
		entries, err := whitelist.ParseList(value)
		if err != nil {
			v.fail(setting.Name, "is wrong: %w", err)
		}
		v.api.Whitelist.Entries = entries
		return
	case setting.Name == Spec && value.Kind() == jsontree.Object:
		lines = []string{value.String()}
	case setting.List || setting.Lines:
		lines = linesOf(setting, value)
	case !value.IsContainer():
		lines = []string{value.Written()}
	}
	v.given[setting.Name] = clean(setting.Name, strings.Join(lines, "\n"))
	if v.given[setting.Name] == "" {
		v.fail(setting.Name, "is empty, or not of the kind that it takes; give it a text, or remove it")
	}
}

func linesOf(setting Setting, value *jsontree.Value) []string {
	if !value.IsContainer() {
		return []string{value.Written()}
	}
	var lines []string
	for _, item := range value.Items() {
		lines = append(lines, linesOf(setting, item)...)
	}
	for _, member := range value.Members() {
		written := member.Value.Written()
		if claim := member.Value.Members(); len(claim) == 1 { // to YAML, a bare {email} is a map
			written = "{" + claim[0].Name + "}"
		}
		if setting.Name == "TOKEN_PARAMS" {
			lines = append(lines, member.Name+"="+written)
		} else {
			lines = append(lines, member.Name+": "+written)
		}
	}
	return lines
}

func (v *values) locateFiles(folder string) {
	if v.given[Spec] == "-" {
		v.fail(Spec, "cannot be standard input here; give a file or URL")
	}
	v.readPaths()
	for _, setting := range table() {
		path := v.given[setting.Name]
		source := spec.Source{Location: path}
		if setting.Path && path != "" && !source.IsRemote() && !source.IsInline() && !filepath.IsAbs(path) {
			v.given[setting.Name] = filepath.Join(folder, path)
		}
	}
}

// BundledEntry returns the API's entry for an APIs file that lies beside these two files. The whitelist's may be "".
func (a *API) BundledEntry(specFile, whitelistFile string) *jsontree.Value {
	entry := jsontree.NewObject()
	for _, member := range a.entry.Members() {
		if !slices.Contains([]string{"spec", "specroot", "whitelistfile"}, text.Fold(member.Name)) {
			entry.Add(member.Name, member.Value)
		}
	}
	if text.Fold(field(a.entry, "preset").Text()) != "demo" { // which brings its own
		entry.Add("spec", jsontree.NewString(specFile))
	}
	if whitelistFile != "" {
		entry.Add("whitelistFile", jsontree.NewString(whitelistFile))
	}
	return entry
}
