//go:build moto

package integration

import (
	"fmt"
	"net/http/httptest"
	"testing"

	"specgate/test/kit"
	"specgate/test/moto"
)

func TestAccountReads(t *testing.T) {
	server, stack := moto.Start(t), moto.Stack{Table: "accounts", Bucket: "accounts"}
	server.Create(t, stack)
	role := server.Role(t, stack, "")
	front := httptest.NewServer(role)
	t.Cleanup(front.Close)
	kit.UseAWSAt(t, front.URL)
	s := kit.Start(t, kit.Setup{Spec: kit.Spec(`{"/me":{"get":{"operationId":"me"}}}`), Env: kit.Env{
		"IDENTITY": "account", "CALLERS": `[{"name":"person","key":"own-key"}]`,
		"STORE": "dynamodb:accounts,s3:accounts", "STORE_KEY": "a-store-key-of-some-length-for-the-suite",
	}}).As("own-key")
	s.Visit(kit.Link(t, s.Call("me", "").Text)).Press("Connect", "key", notesKey)

	want := role.Used()
	for range 10 {
		s.OK("me", "")
		want["dynamodb:GetItem"]++
	}
	kit.Equal(t, fmt.Sprint(role.Used()), fmt.Sprint(want))
}
