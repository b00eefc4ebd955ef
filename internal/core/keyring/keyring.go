// Package keyring makes callers, credentials and keys from the secrets, and makes them anew when one is rotated.
package keyring

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"specgate/internal/base/secret"
	"specgate/internal/base/text"
	"specgate/internal/config"
	"specgate/internal/reply/redact"
	"specgate/internal/trust/access"
)

// Keyring is all that is made from the secrets. When one is rotated, it is made anew.
type Keyring struct {
	Callers access.Callers
	// Redactor knows the secrets of every API, since one API may hold another's.
	Redactor *redact.Redactor

	source      *Source
	secrets     *secret.Set
	credentials map[*config.API]*Credentials
	// faults say why an API has no credentials.
	faults map[*config.API]error
}

// newKeyring falls back on the older keyring, which may be nil, for each part whose parameters are faulty but still
// there. So a slip in one secret never holds up the revocation of another.
func newKeyring(s *Source, secrets *secret.Set, older *Keyring) (*Keyring, error) {
	k := &Keyring{
		source: s, secrets: secrets, credentials: map[*config.API]*Credentials{}, faults: map[*config.API]error{},
	}
	switch err := k.readCallers(); {
	case err != nil && older == nil:
		return nil, err
	case err != nil:
		s.options.Log.Error("the secrets are faulty", "error", err, "serving_older_values", true)
		k.Callers = s.withAdmitted(older.Callers.StillIn(secrets.Values[config.Callers], secrets.Values[config.AccessKey]))
	}
	known := k.Callers.Secrets()
	if err := k.fitRules(older); err != nil {
		return nil, err
	}
	for _, a := range s.options.APIs {
		values := map[string]secret.Value{}
		for setting := range a.Secrets {
			values[setting] = secrets.Values[secretKey(a, setting)]
		}
		made, err := newCredentials(k, a, values)
		if err != nil && !errors.Is(err, secret.ErrMissing) && older != nil && older.credentials[a] != nil {
			s.options.Log.Error("the secrets are faulty", "api", a.Name, "error", err, "serving_older_values", true)
			made, err = newCredentials(k, a, older.credentials[a].values)
		}
		if err != nil && (a.Name == "" || s.IsFixed()) {
			return nil, err
		}
		if err != nil {
			k.faults[a] = err
			continue
		}
		k.credentials[a], known = made, append(known, made.secrets()...)
	}
	k.Redactor = redact.New(nil, nil).With(known...)
	return k, nil
}

func (k *Keyring) readCallers() error {
	accessKey := k.secrets.Values[config.AccessKey]
	if err := checkOneLine(config.Prefix+config.AccessKey, accessKey); err != nil {
		return err
	}
	callers, err := access.NewCallers(k.secrets.Values[config.Callers], accessKey)
	callers = k.source.withAdmitted(callers)
	for i := 0; err == nil && i < len(callers); i++ {
		err = k.source.checkCaller(callers[i])
	}
	if err != nil {
		return config.Errorf("%s%s is wrong: %w", config.Prefix, config.Callers, err)
	}
	k.Callers = callers
	return nil
}

// withAdmitted adds the caller that a setting lets in by its header.
func (s *Source) withAdmitted(callers access.Callers) access.Callers {
	header := s.options.AdmittingHeader
	if header == "" {
		return callers
	}
	return append(callers, &access.Caller{Name: strings.ToLower(header), Header: header})
}

// checkCaller refuses a key that is for no API, and a header that some API would not judge.
func (s *Source) checkCaller(caller *access.Caller) error {
	var names []string
	for _, a := range s.options.APIs {
		names = append(names, a.Name)
		if caller.IsUnchecked() && a.Identity.Header != caller.Header {
			return fmt.Errorf("%q admits anyone with the header %s, so every API must take its credential from it; "+
				"set %s to client:%[2]s", caller.Name, caller.Header, a.Setting("IDENTITY"))
		}
	}
	for name := range caller.APIKeys {
		switch {
		case slices.Contains(names, name):
		case name == "":
			return fmt.Errorf(`the apiKey of %q names no API; write "apiKeys": {%q: "..."}`, caller.Name, names[0])
		case names[0] == "":
			return fmt.Errorf("the apiKeys of %q are for several APIs; with one, write apiKey", caller.Name)
		default:
			return fmt.Errorf("the apiKeys of %q name %q, which is no API; they are %s",
				caller.Name, text.Clip(name, 12), strings.Join(names, ", "))
		}
	}
	return nil
}

func checkOneLine(setting string, key secret.Value) error {
	if strings.ContainsFunc(key.Reveal(), unicode.IsControl) {
		return config.Errorf("%s holds a line break or control character; give the key alone, on one line", setting)
	}
	return nil
}

func revealed(values map[string]secret.Value) []string {
	var texts []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		texts = append(texts, values[name].Reveal())
	}
	return texts
}

// Of returns an API's credentials, or why it has none.
func (k *Keyring) Of(a *config.API) (*Credentials, error) { return k.credentials[a], k.faults[a] }
