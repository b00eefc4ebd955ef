package file

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"specgate/internal/reply/redact"
)

// An API gets the very bytes that were named, or no whole body. A kept file never changes. One at a path is measured
// when it is named, and held to that digest as it is sent.

// Upload is a file that a call sends.
type Upload struct {
	File
	// source is its handle, or its path after "./".
	source string
	open   func(context.Context) (io.ReadCloser, error)
}

// String stands for the file in a call's arguments. A person can read it, and it names this very content: whatever
// is bound to those arguments, as an approval or a plan is, is bound to the digest.
func (u Upload) String() string {
	return fmt.Sprintf("%s (%s, %d bytes, sha256 %s) from %s", u.Name, u.Type, u.Size, u.Digest, u.source)
}

var pinnedForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([^/]*) \((\S+), \d+ bytes, sha256 [0-9a-f]{64}\) from (file_\w+|\./.+)$`)
})

// isPinned reports whether a text is an Upload's String.
func isPinned(s string) bool {
	const longest = 5000
	return len(s) < longest && strings.Contains(s, " bytes, sha256 ") && pinnedForm().MatchString(s)
}

var (
	errChanged = errors.New("the file has changed since it was named, so it is not sent")
	errMarker  = errors.New("the file holds the marker of a removed secret, which would replace that secret")
)

// repin finds the file that an Upload's String names.
func (s Shelf) repin(ctx context.Context, pinned string) (u Upload, err error) {
	parts := pinnedForm().FindStringSubmatch(pinned)
	if IsHandle(parts[3]) {
		u, err = s.byHandle(ctx, parts[3])
	} else {
		u, err = s.byPath(ctx, parts[3])
	}
	if u = u.renamed(parts[1], parts[2]); err == nil && u.String() != pinned {
		err = errChanged
	}
	return u, err
}

func (u Upload) renamed(name, mediaType string) Upload {
	if name != "" || mediaType != "" {
		named := Named(cmp.Or(name, u.Name), cmp.Or(mediaType, u.Type))
		u.Name, u.Type = cmp.Or(cleanName(name), u.Name), named.Type
	}
	return u
}

func (s Shelf) byHandle(ctx context.Context, handle string) (Upload, error) {
	f, err := s.Find(ctx, handle)
	u := Upload{f, handle, func(ctx context.Context) (io.ReadCloser, error) { return s.Open(ctx, f) }}
	if err == nil && f.MayHoldMarker {
		_, _, err = u.measure(ctx)
	}
	return u, err
}

func (s Shelf) byPath(ctx context.Context, path string) (u Upload, err error) {
	path = s.relative(path)
	u.File, u.source = Named(filepath.Base(path), ""), "./"+filepath.ToSlash(path)
	u.open = func(context.Context) (io.ReadCloser, error) {
		opened, err := s.openPath(path)
		if err != nil {
			return nil, err
		}
		if info, err := opened.Stat(); err != nil || info.Size() > MaxSize {
			return nil, errors.Join(ErrTooLarge, opened.Close())
		}
		return opened, nil
	}
	if u.Size, u.Digest, err = u.measure(ctx); err != nil {
		return u, err
	}
	open, size, digest := u.open, u.Size, u.Digest
	u.open = func(ctx context.Context) (io.ReadCloser, error) {
		content, err := open(ctx)
		return &unchanged{content, sha256.New(), size, digest}, err
	}
	return u, nil
}

// measure reads the whole file, and refuses one that holds the marker.
func (u Upload) measure(ctx context.Context) (size int64, digest string, err error) {
	content, err := u.open(ctx)
	if err != nil {
		return 0, "", err
	}
	defer content.Close()
	sum := sha256.New()
	holdsMarker := func(data []byte) bool { return bytes.Contains(data, []byte(redact.Marker[:len(redact.Marker)-1])) }
	size, err = io.Copy(sum, Watch(io.LimitReader(content, MaxSize), holdsMarker, errMarker))
	return size, hex.EncodeToString(sum.Sum(nil)), err
}

// unchanged keeps back the last bytes of a file that differs from what was measured, so that no API gets it whole.
type unchanged struct {
	io.ReadCloser
	sum    hash.Hash
	left   int64
	digest string
}

func (c *unchanged) Read(p []byte) (int, error) {
	if c.left == 0 {
		return 0, io.EOF
	}
	n, err := c.ReadCloser.Read(p[:min(int64(len(p)), c.left)])
	c.sum.Write(p[:n])
	left := c.left - int64(n)
	if left > 0 && err != nil || left == 0 && hex.EncodeToString(c.sum.Sum(nil)) != c.digest {
		return 0, errChanged
	}
	c.left = left
	return n, nil
}
