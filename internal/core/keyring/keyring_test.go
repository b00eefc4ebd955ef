package keyring

import (
	"log/slog"
	"testing"

	"specgate/internal/base/secret"
	"specgate/internal/config"
)

func TestASlipInOneSecretHoldsUpNoOtherRotation(t *testing.T) {
	api := &config.API{Secrets: map[string]secret.Source{config.APIKey: {Parameter: "/key"}}}
	source := NewSource(Options{
		APIs: []*config.API{api}, Secrets: map[string]secret.Source{}, Log: slog.New(slog.DiscardHandler),
	})
	rotate := func(older *Keyring, accessKey, callers, apiKey string) *Keyring {
		values := map[string]secret.Value{
			config.AccessKey: secret.New(accessKey), config.Callers: secret.New(callers),
			secretKey(api, config.APIKey): secret.New(apiKey),
		}
		keys, err := newKeyring(source, &secret.Set{Values: values}, older)
		if err != nil {
			t.Fatal(err)
		}
		return keys
	}
	first := rotate(nil, "first", "", "old")
	for _, c := range []struct{ callers, apiKey, wantAPIKey string }{{"", "two\nlines", "old"}, {"[", "new", "new"}} {
		keys := rotate(first, "second", c.callers, c.apiKey)
		if keys.Callers.ByKey("first") != nil {
			t.Errorf("%+v: the revoked key is let in", c)
		}
		if got := keys.credentials[api].values[config.APIKey].Reveal(); got != c.wantAPIKey {
			t.Errorf("%+v: the API's key is %q", c, got)
		}
	}
}
