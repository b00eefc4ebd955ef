package call

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"unicode/utf8"

	"specgate/internal/base/text"
	"specgate/internal/core/file"
	"specgate/internal/reply/redact"
	"specgate/internal/reply/result"
	"specgate/internal/trust/rule"
	"specgate/internal/trust/upstream"
)

// A file holds only what the model could have read. Text is redacted whole before it is kept. Only a reply that is sure
// to be binary streams past that, and it is not kept if a credential is in it.

// download is what a reply needs to become a file.
type download struct {
	// streamed is set if the body went straight to the store.
	streamed *file.File
	// raw is the body as it came, if a file was asked for and nothing is to be taken out of it.
	raw []byte
}

// KeepNoFile is for the gate of a call whose reply nobody has asked for.
func (p *Prepared) KeepNoFile() { p.keepsFiles = false }

// CanGiveFiles returns why a file could not reach the person, or nil.
func (s *Session) CanGiveFiles(ctx context.Context) error {
	if _, err := s.Store.Sealer(ctx); err != nil {
		return err
	}
	if s.Files.HasDownloads() {
		return nil
	}
	_, err := s.Link("/files")
	return err
}

var errCredential = errors.New("the API's reply is withheld: it is a file that holds one of this server's credentials")

// divert takes a large reply that is sure to be binary straight to the store. Any other is read whole, and redacted.
func (s *Session) divert(ctx context.Context, p *Prepared) upstream.Diversion {
	isJudgedByReply := func(sieve *rule.Sieve) bool {
		return !sieve.IsIdle() && (sieve.IsOnRecord() || sieve.RestsOnReply())
	}
	if !p.keepsFiles || slices.ContainsFunc(p.ruling.sieves, isJudgedByReply) {
		return nil
	}
	return func(reply *upstream.Response, head []byte, body io.Reader, length int64) (bool, error) {
		redactor := p.redactor.With(reply.Sent...)
		start := asBinary(ctx, redactor, reply, head)
		if canKeep := start != nil && s.CanGiveFiles(ctx) == nil; !canKeep {
			return false, nil
		}
		f := p.fileFor(start)
		f.Size = length
		f, err := s.Shelf().Put(ctx, f, file.Watch(body, redactor.BytesHoldCredential, errCredential))
		if err == nil {
			p.download.streamed = &f
		}
		return true, err
	}
}

// asBinary returns the start of a reply as redaction sees it, if it would leave any body that begins so as it is.
func asBinary(ctx context.Context, redactor *redact.Redactor, reply *upstream.Response, head []byte) *redact.Reply {
	if isText(withoutLastRune(head)) {
		return nil
	}
	start := redactor.Clean(ctx, redact.Answer{Status: reply.Status, Header: reply.Header, Body: head})
	if start.Kind != redact.Binary {
		return nil
	}
	return start
}

func isText(data []byte) bool { return utf8.Valid(data) && bytes.IndexByte(data, 0) < 0 }

// withoutLastRune leaves out a character that may have been cut.
func withoutLastRune(data []byte) []byte {
	end := len(data) - 1
	for end > max(len(data)-utf8.UTFMax, 0) && !utf8.RuneStart(data[end]) {
		end--
	}
	return data[:max(end, 0)]
}

// fileFor names a reply as the API does, or else by the end of its path.
func (p *Prepared) fileFor(reply *redact.Reply) file.File {
	name := cmp.Or(reply.FileName, text.UnescapePath(path.Base(p.ShownPath())))
	f := file.Named(name, p.redactor.Mask(reply.MediaType, ""))
	f.From, f.API = p.Operation.WholeName, p.Operation.API.Name
	return f
}

// noteDownload keeps what a reply needs to become a file.
func (p *Prepared) noteDownload(reply *upstream.Response, clean *redact.Reply) {
	if streamed := p.download.streamed; streamed != nil {
		clean.Kind, clean.MediaType = redact.Binary, streamed.Type
	}
	if p.wantsFile && clean.Removed == 0 && len(p.values.Fields) == 0 && p.ruling.sieves == nil {
		p.download.raw = reply.Body
	}
}

// keepFile is the last step of a call, after redaction and the fences.
func (s *Session) keepFile(ctx context.Context, p *Prepared, outcome *Outcome, err error) (*Outcome, error) {
	if err == nil {
		s.endAsks(ctx, p, outcome)
	}
	streamed := p.download.streamed
	if err != nil || !p.keepsFiles || !outcome.OK() || outcome.Options.Redirected || outcome.Reply.Kind == redact.Empty {
		if streamed != nil {
			_ = s.Shelf().Delete(context.WithoutCancel(ctx), *streamed) // or else when it expires
		}
		return outcome, err
	}
	reply := outcome.Reply
	switch {
	case streamed != nil:
		outcome.File, err = s.handOver(ctx, *streamed)
	case p.wantsFile:
		outcome.File, err = s.keepBody(ctx, p, outcome)
	case reply.Kind == redact.Binary:
		outcome.File = s.keepUnlessSmall(ctx, p, outcome)
	}
	if err != nil {
		// As with any reply that cannot be shown, the model learns that the call itself succeeded.
		reply.Kind, reply.Body, outcome.earlier = redact.Withheld, []byte("it could not be kept as a file: "+err.Error()), nil
	}
	return outcome, nil
}

// keepUnlessSmall leaves in the result an image, a file that fits it, and one that cannot be kept.
func (s *Session) keepUnlessSmall(ctx context.Context, p *Prepared, outcome *Outcome) *file.File {
	reply := outcome.Reply
	fits := base64.StdEncoding.EncodedLen(len(reply.Body)) <= outcome.Options.MaxCharacters
	if !fits && !result.IsImage(reply.MediaType, len(reply.Body)) && s.CanGiveFiles(ctx) == nil {
		if kept, err := s.keepBody(ctx, p, outcome); err == nil {
			return kept
		}
	}
	f := p.fileFor(reply)
	f.Size = int64(len(reply.Body))
	return &f
}

func (s *Session) keepBody(ctx context.Context, p *Prepared, outcome *Outcome) (*file.File, error) {
	body := p.download.raw
	if body == nil {
		body = outcome.Body()
	}
	return s.MakeFile(ctx, p.fileFor(outcome.Reply), body)
}

// MakeFile keeps content for the person, and hands it over.
func (s *Session) MakeFile(ctx context.Context, f file.File, content []byte) (*file.File, error) {
	f.Size, f.MayHoldMarker = int64(len(content)), redact.Count(content) > 0
	f, err := s.Shelf().Put(ctx, f, bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	return s.handOver(ctx, f)
}

// handOver gives a file the path or the URL at which its person finds it.
func (s *Session) handOver(ctx context.Context, f file.File) (_ *file.File, err error) {
	if s.Files.HasDownloads() {
		f.Path, err = s.Shelf().Download(ctx, f)
	} else {
		f.URL, err = s.Link("/files/" + f.Handle)
	}
	if err != nil {
		_ = s.Shelf().Delete(context.WithoutCancel(ctx), f) // or else when it expires
		return nil, err
	}
	return &f, nil
}

// fileResult begins with the file's line, which is all of it if the file is kept.
func (o *Outcome) fileResult() result.Result {
	var shown result.Result
	if o.File.Handle == "" {
		if shown, _ = result.Render(o.Reply, o.Options); shown.IsError {
			return shown
		}
	}
	notes := o.Notes()
	if o.Reply.Removed > 0 {
		notes = append(notes, fmt.Sprintf("Secret values were removed from it: %d.", o.Reply.Removed))
	}
	shown.Text = result.WithNotes(o.File.JSON().String(), notes)
	return shown
}

// FileText returns a file's text, redacted like any reply, since a person may have given it.
func (s *Session) FileText(ctx context.Context, handle string, limit int64) (string, error) {
	f, err := s.Shelf().Find(ctx, handle)
	if err != nil {
		return "", err
	}
	if f.Size > limit {
		return "", fmt.Errorf("%s is larger than the %d MiB that a script can read", f.Name, limit>>20)
	}
	content, err := s.Shelf().ReadAll(ctx, f)
	if err != nil {
		return "", err
	}
	if !isText(content) {
		return "", fmt.Errorf("%s is not text in UTF-8; its handle can still be passed to an upload", f.Name)
	}
	header := http.Header{"Content-Type": {"text/plain; charset=utf-8"}}
	if f.Type == "text/csv" || f.Type == "text/tab-separated-values" {
		header.Set("Content-Type", f.Type+"; charset=utf-8")
	}
	redactor := s.Grant.Directory.Redactor.With(s.Principal.Secrets()...)
	switch clean := redactor.Clean(ctx, redact.Answer{Status: http.StatusOK, Header: header, Body: content}); {
	case clean.Kind == redact.Withheld:
		return "", fmt.Errorf("%s is withheld: %s", f.Name, clean.Body)
	case clean.Removed > 0:
		content, _ = redact.Settle(clean.Body, false)
	}
	return string(bytes.TrimPrefix(content, []byte("\ufeff"))), nil
}
