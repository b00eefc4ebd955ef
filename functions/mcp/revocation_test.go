package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"specgate/internal/base/secret"
	"specgate/internal/config/demo"
	"specgate/internal/gateway"
	"specgate/test/kit"
)

func TestARevokedKeyDoesNotPassWhileASlowSSMIsRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var key atomic.Value
		key.Store("first")
		f := coldStart(t, kit.Env{"PRESET": "demo", "ACCESS_KEY_PARAMETER": "/access"}, gateway.Options{
			ReadParameters: func(context.Context, []string) (map[string]string, error) {
				time.Sleep(3 * time.Second)
				if key.Load() == "" {
					return nil, errors.New("throttled")
				}
				return map[string]string{"/access": key.Load().(string)}, nil
			},
		})
		revoke := func(old, next string) {
			key.Store(next)
			time.Sleep(time.Hour)
			for range 5 {
				go func() { kit.Equal(t, f.post(old, ping).StatusCode, http.StatusUnauthorized) }()
			}
			kit.Equal(t, f.post(next, ping).StatusCode, http.StatusOK)
			synctest.Wait()
		}
		revoke("first", "second")

		// An outage that was seen before a freeze says nothing of SSM after it.
		key.Store("")
		time.Sleep(time.Hour)
		kit.Equal(t, f.post("second", ping).StatusCode, http.StatusOK)
		revoke("second", "third")
	})
}

func TestAParameterThatIsDeniedCostsOnlyItsOwnAPI(t *testing.T) {
	ssm := newSSM(t, map[string]string{"/access": "k", "/open": demo.Key, "/shut": demo.Key})
	ssm.denied = "/shut"
	f := coldStart(t, kit.Env{"ACCESS_KEY_PARAMETER": "/access", "APIS": `
- {name: open, preset: demo, apiKeyParameter: /open}
- {name: shut, preset: demo, apiKeyParameter: /shut}`}, gateway.Options{})
	kit.Contains(t, f.post("k", kit.CallMessage("open_list_teams", "")).Body, "Globex")
	kit.Contains(t, f.post("k", kit.CallMessage("shut_list_teams", "")).Body, `"isError":true`)
}

func TestADeletedParameterStopsWorkingOnAWarmInstance(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		values, denied := map[string]string{"/access": "k", "/one": demo.Key, "/two": demo.Key}, ""
		read := func(_ context.Context, names []string) (map[string]string, error) {
			if slices.Contains(names, denied) {
				return nil, secret.ErrRefused
			}
			found := maps.Clone(values)
			maps.DeleteFunc(found, func(name, _ string) bool { return !slices.Contains(names, name) })
			return found, nil
		}
		f := coldStart(t, kit.Env{"ACCESS_KEY_PARAMETER": "/access", "APIS": `
- {name: one, preset: demo, apiKeyParameter: /one}
- {name: two, preset: demo, apiKeyParameter: /two}`}, gateway.Options{ReadParameters: read})
		teams := func(api string) string { return f.post("k", kit.CallMessage(api+"_list_teams", "")).Body }
		later := func() { time.Sleep(5 * time.Minute) }
		kit.Contains(t, teams("two"), "Globex")

		delete(values, "/two")
		denied = "/one"
		later()
		kit.Contains(t, teams("two"), `"isError":true`)
		kit.Contains(t, teams("one"), "Globex")

		delete(values, "/access")
		later()
		kit.Equal(t, f.post("k", ping).StatusCode, http.StatusServiceUnavailable)
		values["/access"], denied = "two\nlines", ""
		later()
		kit.Equal(t, f.post("k", ping).StatusCode, http.StatusServiceUnavailable)

		values["/access"], values["/two"] = "k", demo.Key
		later()
		kit.Contains(t, teams("two"), "Globex")
	})
}

func TestADeniedColdStartAsksForNoNameAlone(t *testing.T) {
	ssm := newSSM(t, nil)
	ssm.denied = "/api"
	env := kit.Env{"PRESET": "demo", "ACCESS_KEY_PARAMETER": "/access", "API_KEY_PARAMETER": "/api"}
	kit.Equal(t, coldStart(t, env, gateway.Options{}).post("k", ping).StatusCode, http.StatusServiceUnavailable)
	kit.Lacks(t, fmt.Sprint(ssm.reads), "[/api]", "[/access]")
	kit.Contains(t, fmt.Sprint(ssm.reads), "[/access /api]")
}
