package spec

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"specgate/internal/base/text"
)

// MaxSize is the most bytes that a spec's files may hold together.
const MaxSize = 128 << 20

var (
	errTooLarge      = errors.New("the spec is larger than the limit of 128 MiB")
	errOutsideOrigin = errors.New("it lies outside the spec's origin")
)

// Source says where a spec comes from.
type Source struct {
	// Location is a URL, a file, "-" for Stdin, or the document itself.
	Location string
	// Root is the folder within which a local spec's references are followed. It is the spec's own if empty.
	Root  string
	Stdin io.Reader
	// Fetch gets a URL, and returns the body with the URL that served it in the end.
	// Its error matches fs.ErrNotExist where there is no such file. Any other is taken to pass.
	Fetch func(context.Context, *url.URL) (io.ReadCloser, *url.URL, error)
}

// IsRemote reports whether the spec is fetched, and so may fail now and load later.
func (s Source) IsRemote() bool {
	scheme, _, found := strings.Cut(s.Location, "://")
	return found && (strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https"))
}

// IsInline reports whether the location is the document itself.
func (s Source) IsInline() bool {
	return strings.HasPrefix(s.Location, "{") || strings.Contains(s.Location, "\n")
}

// Open reads and indexes the spec, with the other files that hold its paths and security schemes.
func (s Source) Open(ctx context.Context) (*Document, error) {
	switch {
	case s.IsRemote():
		return s.openURL(ctx)
	case s.Location == "-":
		return s.openText(ctx, s.Stdin)
	case s.IsInline():
		return s.openText(ctx, strings.NewReader(s.Location))
	default:
		return s.openFile(ctx)
	}
}

// FileName returns the file that a path or a file: URL names.
func FileName(location string) string {
	if name, isURL := strings.CutPrefix(location, "file://"); isURL {
		return text.UnescapePath(name)
	}
	return location
}

func (s Source) openText(ctx context.Context, content io.Reader) (*Document, error) {
	location := &url.URL{Path: folderName + "-"}
	if s.Root != "" {
		return newDocument(ctx, content, location, folder(FileName(s.Root)).open)
	}
	return newDocument(ctx, content, location, func(context.Context, *url.URL) (io.ReadCloser, error) {
		return nil, errors.New("a spec given as text cannot refer to other files; give it as a file or URL")
	})
}

func (s Source) openFile(ctx context.Context) (*Document, error) {
	name := FileName(s.Location)
	content, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	root := folder(cmp.Or(FileName(s.Root), filepath.Dir(name)))
	location, err := root.locate(name)
	if err != nil {
		return nil, err
	}
	return newDocument(ctx, content, location, root.open)
}

func (s Source) openURL(ctx context.Context) (*Document, error) {
	location, err := url.Parse(s.Location)
	if err != nil {
		return nil, errors.New("its URL is malformed")
	}
	content, served, err := s.Fetch(ctx, location)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	doc, err := newDocument(ctx, content, served, func(ctx context.Context, other *url.URL) (io.ReadCloser, error) {
		return s.fetchWithin(ctx, served, other)
	})
	if err != nil {
		return nil, ExplainRedirect(location, served, err)
	}
	return doc, nil
}

func (s Source) fetchWithin(ctx context.Context, origin, location *url.URL) (io.ReadCloser, error) {
	if !SameOrigin(location, origin) {
		return nil, errOutsideOrigin
	}
	content, served, err := s.Fetch(ctx, location)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, err
	case err != nil:
		return nil, passingError{err}
	case !SameOrigin(served, origin):
		_ = content.Close()
		return nil, errOutsideOrigin
	default:
		return content, nil
	}
}

// SameOrigin reports whether two URLs share scheme, host and port.
func SameOrigin(a, b *url.URL) bool {
	port := func(u *url.URL) string {
		if u.Port() == "" && u.Scheme == "https" {
			return "443"
		}
		return cmp.Or(u.Port(), "80")
	}
	return a.Scheme == b.Scheme && strings.EqualFold(a.Hostname(), b.Hostname()) && port(a) == port(b)
}
