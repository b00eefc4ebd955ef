//go:build moto

package rules

import (
	"net/http/httptest"
	"testing"

	"specgate/test/kit"
	"specgate/test/moto"
)

func TestAWSKeepsATotalOverTwoInstances(t *testing.T) {
	server, stack := moto.Start(t), moto.Stack{Table: "totals", Bucket: "totals"}
	server.Create(t, stack)
	front := httptest.NewServer(server.Role(t, stack, ""))
	t.Cleanup(front.Close)
	kit.UseAWSAt(t, front.URL)
	holdsOverTwoInstances(t, "dynamodb:totals,s3:totals")
}
