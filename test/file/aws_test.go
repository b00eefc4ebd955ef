//go:build moto

package file

import (
	"bytes"
	"html"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"testing"

	"specgate/internal/gateway"
	"specgate/test/kit"
	"specgate/test/moto"
)

func TestAWSFormThatIsSentAgainReplacesNoChosenFile(t *testing.T) {
	server, stack := moto.Start(t), moto.Stack{Table: "uploads", Bucket: "uploads"}
	server.Create(t, stack)
	front := httptest.NewServer(server.Role(t, stack, ""))
	t.Cleanup(front.Close)
	for variable, value := range map[string]string{
		"ENDPOINT_URL": front.URL, "REGION": "us-east-1", "ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test",
		"EC2_METADATA_DISABLED": "true", "CONFIG_FILE": os.DevNull, "SHARED_CREDENTIALS_FILE": os.DevNull,
	} {
		t.Setenv("AWS_"+variable, value)
	}
	s := kit.Start(t, kit.Setup{
		Spec: archiveSpec, API: archive, Env: kit.Env{"STORE": "dynamodb:uploads,s3:uploads"},
		Options: gateway.Options{Serverless: true},
	})
	asking := attaching(`{"ask":"the contract"}`)
	form := s.Visit(kit.Link(t, s.Call("attach", asking).Text))
	send := func(name string, size int64) string {
		var body bytes.Buffer
		parts := multipart.NewWriter(&body)
		for _, field := range regexp.MustCompile(`type="hidden" name="(.*?)" value="(.*?)"`).FindAllStringSubmatch(form.Body, -1) {
			_ = parts.WriteField(field[1], html.UnescapeString(field[2]))
		}
		part, _ := parts.CreateFormFile("file", name)
		_, _ = io.Copy(part, noise(size))
		_ = parts.Close()
		bucket := server.URL.String() + "/" + stack.Bucket
		return form.Browser.Send(http.MethodPost, bucket, &body, "Content-Type", parts.FormDataContentType()).Text
	}
	kit.Contains(t, send("contract.pdf", 100), "has arrived", "contract.pdf")
	send("contract.pdf", 200)
	kit.Contains(t, send("other.pdf", 300), "contract.pdf")
	kit.Equal(t, s.OK("attach", asking).Text, arrived("contract.pdf application/pdf", noise(100)))
}
