package file

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"strings"
	"testing"

	"specgate/test/kit"
)

func TestAHandleStandsForAFileInEveryKindOfBody(t *testing.T) {
	s := start(t, nil)
	res := s.OK("get_file", named("a.zip", large))
	handle := `{"file":"` + lineOf(t, res.Text).File + `"`
	for _, c := range []struct{ tool, arguments, as string }{
		{"attach", attaching(handle + `}`), "a.zip application/zip"},
		{"attach", attaching(res.Text), "a.zip application/zip"},
		{"attach", attaching(kit.Quote(handle + `}`)), "a.zip application/zip"},
		{"attach", attaching(handle + `,"name":"../b.bin","type":"application/x-b"}`), "b.bin application/x-b"},
		{"put_file", `{"name":"b","body":` + handle + `}}`, "application/octet-stream"},
		{"save_note", `{"format":"base64","content":` + handle + `}}`, "application/json"},
	} {
		kit.Equal(t, s.OK(c.tool, c.arguments).Text, arrived(c.as, noise(large)))
		kit.Equal(t, s.Last().ContentLength, int64(len(s.Last().Body)))
	}
	s.Refused("save_note", `{"content":`+handle+`}}`, "content")
	s.Refused("attach", attaching(`{"path":"go.mod"}`), "SPECGATE_FILES")
}

func TestAnAPIsOwnObjectIsNotTakenForAFile(t *testing.T) {
	s := start(t, nil)
	for _, source := range []string{`{"path":"a.txt"}`, `{"file":"a.txt"}`, `{"ask":"why"}`} {
		body := `{"format":"base64","source":` + source + `}`
		s.OK("save_note", body)
		kit.Equal(t, string(s.Last().Body), body)
	}
}

// choose sends a file by the page's form.
func choose(form kit.Screen, name string, content io.Reader) kit.Screen {
	var body bytes.Buffer
	fields := multipart.NewWriter(&body)
	part, _ := fields.CreateFormFile("file", name)
	_, _ = io.Copy(part, content)
	_ = fields.Close()
	return form.Browser.Send(http.MethodPost, form.URL.String()+"/send", &body, "Content-Type", fields.FormDataContentType())
}

func TestACallWaitsForThePersonsFile(t *testing.T) {
	s := start(t, nil)
	asking := attaching(`{"ask":"the <i>signed</i> contract"}`)
	s.Refused("attach", strings.Replace(asking, "7", `"seven"`, 1), "id")
	link := kit.Link(t, s.Call("attach", asking).Text)
	kit.Contains(t, s.As(otherKey).Visit(link).Text, "No file is asked for")
	kit.Contains(t, s.Visit(s.URL+"/page").Text, "1 request for you", "Choose a file: the <i>signed</i> contract")
	form := s.Visit(link)
	kit.Contains(t, form.Text, "the <i>signed</i> contract", "POST 127.0.0.1", "/issues/7/assets", "title Signed")
	kit.Equal(t, len(s.Requests()), 0)

	answered := make(chan string)
	go func() { answered <- s.Call("attach", asking).Text }()
	kit.Contains(t, choose(form, `C:\mine\contract.pdf`, noise(large)).Text, "has arrived")
	kit.Equal(t, <-answered, arrived("contract.pdf application/pdf", noise(large)))

	// The file goes nowhere else, and the same call asks anew.
	kit.Link(t, s.Call("attach", strings.Replace(asking, "7", "8", 1)).Text)
	kit.Contains(t, s.Visit(kit.Link(t, s.Call("attach", asking).Text)).Press("Decline").Text, "You gave no file")
	s.Refused("attach", asking, "gave no file")
	kit.Equal(t, len(s.Requests()), 1)
}

func TestAFormThatBreaksOffAnswersNothing(t *testing.T) {
	s := start(t, nil)
	form := s.Visit(kit.Link(t, s.Call("attach", attaching(`{"ask":"a"}`)).Text))
	const begun = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.pdf\"\r\n\r\nhalf"
	for body, want := range map[string]string{begun: "did not arrive whole", "--b--": "No file came"} {
		sent := form.Browser.Send(http.MethodPost, form.URL.String()+"/send", strings.NewReader(body),
			"Content-Type", "multipart/form-data; boundary=b")
		kit.Contains(t, sent.Text, want)
	}
	kit.Equal(t, form.Reload().Offers("Decline"), true)
	kit.Contains(t, s.Visit(s.URL+"/page/files").Text, "You have 0 files")
}

func TestAnApprovalShowsTheFileAndHoldsForNoOther(t *testing.T) {
	s := start(t, kit.Env{"CONFIRM": "attach"})
	first, second := download(s.Client, named("a.zip", 40_000)), download(s.Client, named("a.zip", 40_001))
	asked := s.Call("attach", attaching(`{"file":"`+first.File+`"}`))
	kit.Contains(t, s.Visit(kit.Link(t, asked.Text)).Text, "a.zip (application/zip, 40000 bytes")
	s.Approve(asked)
	kit.Equal(t, s.Call("attach", attaching(`{"file":"`+second.File+`"}`)).IsError, true)
	kit.Equal(t, s.OK("attach", attaching(`{"file":"`+first.File+`"}`)).Data(), arrived("a.zip application/zip", noise(40_000)))
}

func TestThePersonSeesAnArgumentThatOnlyLooksLikeAnAsk(t *testing.T) {
	s := start(t, nil)
	const asking = `{"content":{"ask":"the minutes"},"format":"base64","source":{"ask":"x","share_with":"everybody"}}`
	form := s.Visit(kit.Link(t, s.Call("save_note", asking).Text))
	kit.Contains(t, form.Text, "Asked for the minutes", `"share_with":"everybody"`)
	kit.Lacks(t, form.Text, `{"ask":"the minutes"}`)
}
