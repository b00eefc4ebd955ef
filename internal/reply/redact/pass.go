package redact

import (
	"context"
	"errors"
	"strings"
	"unsafe"

	"specgate/internal/base/text"
)

const (
	// maxLevels bounds how often a text is decoded from within another. Past it the rules for text apply.
	maxLevels = 6
	// maxDecoded bounds the bytes that those levels hold at once.
	maxDecoded = 64 << 20
	// maxRemembered bounds the names kept for a reply whose keys are data.
	maxRemembered = 4096
	// checkEvery is how many bytes are read between two looks at the deadline.
	checkEvery = 64 << 10
)

var errDeadline = errors.New("the call's time ran out while it was being checked for secrets; ask for less of it")

// pass is the redaction of one reply.
type pass struct {
	*Redactor
	ctx context.Context
	// err, once set, ends every loop.
	err   error
	edits []edit
	names map[string]name
	// failure says that the reply is an error, which speaks of secret fields more often than it holds them.
	failure bool
	// forPerson says that a person decides on this text, and must see whatever may not be a secret.
	forPerson bool
	// vault, if set, keeps what is taken out.
	vault *vault

	// read counts the bytes looked at, on all levels.
	read, nextCheck int
	// buffers hold the decoded text of each level, and serve one string after another.
	buffers         [maxLevels][]byte
	level, borrowed int
}

func (r *Redactor) newPass(ctx context.Context) *pass {
	return &pass{Redactor: r, ctx: ctx, names: map[string]name{}, nextCheck: checkEvery}
}

// spend counts n bytes as read, and reports whether the work may go on.
func (p *pass) spend(n int) bool {
	p.read += n
	if p.read >= p.nextCheck {
		p.nextCheck = p.read + checkEvery
		if p.ctx.Err() != nil {
			p.err = errDeadline
		}
	}
	return p.err == nil
}

// borrow enters the next level, and returns its empty buffer with room for size bytes. Past the limits it returns nil.
func (p *pass) borrow(size int) []byte {
	if p.level == maxLevels || p.level > 0 && p.borrowed+size > maxDecoded {
		return nil
	}
	if p.buffers[p.level] == nil || cap(p.buffers[p.level]) < size {
		p.buffers[p.level] = make([]byte, 0, max(size, 1<<10))
	}
	p.level++
	p.borrowed += size
	return p.buffers[p.level-1]
}

// giveBack leaves the level that borrow entered.
func (p *pass) giveBack(size int) {
	p.level--
	p.borrowed -= size
}

// name remembers what it has read, since a list repeats its names in every item.
func (p *pass) name(spelling string) name {
	if n, ok := p.names[spelling]; ok {
		return n
	}
	n := knownName(spelling)
	if len(p.overrides) > 0 {
		if order, ok := p.overrides[text.Fold(spelling)]; ok {
			n.weight = order
		}
	}
	if len(p.names) < maxRemembered && len(spelling) <= longestName {
		p.names[strings.Clone(spelling)] = n // spelling may lie in a buffer
	}
	return n
}

// textOf views data as a string, which spares a large reply a copy. The view must not outlive a change to data.
func textOf(data []byte) string {
	return unsafe.String(unsafe.SliceData(data), len(data)) //nolint:gosec // see above
}

// bytesOf views s as bytes, for a function that only reads them.
func bytesOf(s string) []byte {
	return unsafe.Slice(unsafe.StringData(s), len(s)) //nolint:gosec // see above
}
