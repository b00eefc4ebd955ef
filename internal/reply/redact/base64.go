package redact

import (
	"bytes"
	"encoding/base64"
	"strings"
	"unicode/utf8"
)

// shortestBase64 holds "pwd=abcde".
const shortestBase64 = 12

// base64Secret finds base64 that begins at start, if it holds a private key or a text with a secret.
func (sc *scanner) base64Secret(start int) span {
	first := ahead(sc.s, start, shortestBase64)
	if start < sc.base64Until || strings.Contains(first, ".") { // as a host has
		return span{}
	}
	var buffer [shortestBase64]byte
	n, _ := encodingOf(first).Decode(buffer[:], bytesOf(first))
	head := buffer[:n]
	isKey := isDERPrivateKey(head) || strings.HasPrefix(sc.s[start:], openSSHKey)
	if n < shortestBase64/4*3 || !isKey && !isReadable(head) {
		return span{}
	}
	encoded := span{start, base64End(sc.s, start)}
	sc.base64Until = encoded.to
	if isKey && encoded.to-start >= 64 || sc.decodesToSecret(encoded.of(sc.s)) {
		return encoded
	}
	return span{}
}

// openSSHKey is "openssh-key-v1" in base64.
const openSSHKey = "b3BlbnNzaC1rZXktdjE"

func encodingOf(encoded string) *base64.Encoding {
	if strings.Contains(encoded, "-") || strings.Contains(encoded, "_") {
		return base64.RawURLEncoding
	}
	return base64.RawStdEncoding
}

// isDERPrivateKey knows a sequence that begins with a small version number, as keys do and certificates do not.
func isDERPrivateKey(head []byte) bool {
	if len(head) < 8 || head[0] != 0x30 {
		return false
	}
	inside := head[2:]
	if head[1] == 0x81 || head[1] == 0x82 {
		inside = inside[head[1]&3:]
	}
	return bytes.HasPrefix(inside, []byte{0x02, 0x01}) && inside[2] <= 3
}

// isReadable reports whether bytes may begin a text in UTF-8.
func isReadable(head []byte) bool {
	for len(head) > 0 && utf8.FullRune(head) {
		r, size := utf8.DecodeRune(head)
		if r == utf8.RuneError || r < ' ' && !strings.ContainsRune(blanks, r) {
			return false
		}
		head = head[size:]
	}
	return true
}

// base64End returns the end of the base64 at i, which may be wrapped in lines.
func base64End(s string, i int) int {
	const shortestLine = 60
	for {
		start := i
		for i < len(s) && s[i] != '.' && (isWordByte(s[i]) || s[i] == '+' || s[i] == '/') {
			i++
		}
		next := i + skip(ahead(s, i, 2), 0, "\r\n")
		if length := i - start; next == i || length < shortestLine || length > 76 || length%4 != 0 {
			return i + skip(ahead(s, i, 2), 0, "=")
		}
		i = next
	}
}

func (p *pass) decodesToSecret(encoded string) bool {
	encoding := encodingOf(encoded)
	size := encoding.DecodedLen(len(encoded))
	buffer := p.borrow(size)
	if buffer == nil {
		return true // what cannot be checked goes
	}
	defer p.giveBack(size)
	n, _ := encoding.Decode(buffer[:size], bytesOf(strings.TrimRight(encoded, "="))) // what comes before a fault counts
	decoded := textOf(buffer[:n])
	if strings.Contains(strings.TrimSpace(decoded), "\n") {
		return p.holdsSecret(decoded, inProse) // a whole file must not go for one doubtful sentence
	}
	return p.holdsSecret(decoded, inDocument)
}

// holdsSecret reports whether anything would be removed from a decoded text.
func (p *pass) holdsSecret(s string, where setting) bool {
	first := len(p.edits)
	p.findInString(s, where)
	found := len(p.edits) > first
	p.edits = p.edits[:first]
	return found
}
