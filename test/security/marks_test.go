package security

import (
	"net/http"
	"testing"

	"specgate/test/kit"
)

func TestAMarkedFieldIsRemovedFromARecordThatIsNoJSON(t *testing.T) {
	t.Parallel()
	for mediaType, body := range map[string]string{
		"application/xml":                   "<user><name>Ada</name><login><motto>oakleaf</motto></login></user>",
		"text/xml":                          `<user name="Ada" motto="oakleaf"/>`,
		"application/yaml":                  "name: Ada\nlogin:\n  motto: oakleaf\n",
		"text/csv":                          "name,motto\nAda,oakleaf\n",
		"application/x-www-form-urlencoded": "name=Ada&motto=oakleaf",
		"text/event-stream":                 `data: {"name":"Ada","login":{"motto":"oakleaf"}}` + "\n\n",
	} {
		setup := kit.Setup{
			Spec: kit.Spec(`{"/me":{"get":{"operationId":"me","responses":{"200":{"content":{"` + mediaType + `":{"schema":{
				"properties":{"name":{},"login":{"properties":{"motto":{"type":"string","format":"password"}}}}}}}}}}}}`),
			API: kit.Answer(http.StatusOK, mediaType, body),
		}
		shown := kit.Start(t, setup).OK("me", "").Text
		kit.Contains(t, shown, "Ada")
		kit.Lacks(t, shown, "oakleaf")
		setup.Env = kit.Env{"KEEP": "motto"}
		kit.Contains(t, kit.Start(t, setup).OK("me", "").Text, "oakleaf")
	}
}
