//go:build moto

package file

import (
	"bytes"
	"html"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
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
	kit.UseAWSAt(t, front.URL)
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
