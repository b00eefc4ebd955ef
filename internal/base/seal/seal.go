// Package seal is the one signer and cipher. What is signed or sealed has a scope: texts that say what it is good
// for. It verifies or opens only under the same key and the same scope.
package seal

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"io"

	"github.com/minio/sio"

	"specgate/internal/base/secret"
)

// ErrBroken says that something was altered, or made under another key or for another scope.
var ErrBroken = errors.New("it was altered, or sealed under another key")

// Sealer holds a key, which it never prints. The zero Sealer has none, and verifies and opens nothing.
type Sealer struct{ key secret.Value }

// New derives a key for one purpose from secrets.
func New(purpose string, material ...string) Sealer {
	return Sealer{secret.New(string(Sealer{}.mac(purpose, material)))}
}

// IsSet reports whether there is a key.
func (s Sealer) IsSet() bool { return s.key.IsSet() }

// For derives a key that shares nothing with that of another purpose.
func (s Sealer) For(purpose ...string) Sealer {
	if !s.IsSet() {
		return s
	}
	return Sealer{secret.New(string(s.mac("derive", purpose)))}
}

// mac puts its length before each part, so that no two lists give one input.
func (s Sealer) mac(use string, parts []string) []byte {
	input := appendPart(make([]byte, 0, 256), use)
	for _, part := range parts {
		input = appendPart(input, part)
	}
	mac := hmac.New(sha256.New, []byte(s.key.Reveal()))
	mac.Write(input)
	return mac.Sum(nil)
}

func appendPart(input []byte, part string) []byte {
	return append(binary.AppendUvarint(input, uint64(len(part))), part...)
}

// Sign returns 43 characters that are safe in a URL, and the same for the same parts.
func (s Sealer) Sign(parts ...string) string {
	return base64.RawURLEncoding.EncodeToString(s.mac("sign", parts))
}

// Verify reports whether Sign gives this signature.
func (s Sealer) Verify(signature string, parts ...string) bool {
	return s.IsSet() && hmac.Equal([]byte(signature), []byte(s.Sign(parts...)))
}

func (s Sealer) block(use string, scope []string) cipher.Block {
	block, _ := aes.NewCipher(s.mac(use, scope)) // the key has a valid size
	return block
}

func (s Sealer) gcm(scope []string) cipher.AEAD {
	gcm, _ := cipher.NewGCMWithRandomNonce(s.block("seal", scope)) // the block is AES
	return gcm
}

// Seal hides and signs, with AES-256-GCM.
func (s Sealer) Seal(plain []byte, scope ...string) []byte {
	return s.gcm(scope).Seal(nil, nil, plain, nil) //nolint:gosec // this GCM draws its own nonce
}

// Open returns what Seal was given, or ErrBroken.
func (s Sealer) Open(sealed []byte, scope ...string) ([]byte, error) {
	plain, err := s.gcm(scope).Open(nil, nil, sealed, nil)
	if err != nil || !s.IsSet() {
		return nil, ErrBroken
	}
	return plain, nil
}

// tagSize keeps a token short, since a model may have to repeat it.
const tagSize = 12

// Token is Seal for a cursor or a cookie: it is safe in a URL, and the same for the same input.
func (s Sealer) Token(plain []byte, scope ...string) string {
	s = s.For(scope...)
	tag := s.tag(plain)
	return base64.RawURLEncoding.EncodeToString(append(tag, s.scramble(tag, plain)...))
}

// OpenToken returns what Token was given, or ErrBroken.
func (s Sealer) OpenToken(token string, scope ...string) ([]byte, error) {
	s = s.For(scope...)
	data, err := base64.RawURLEncoding.Strict().DecodeString(token)
	if err != nil || len(data) < tagSize || !s.IsSet() {
		return nil, ErrBroken
	}
	plain := s.scramble(data[:tagSize], data[tagSize:])
	if !hmac.Equal(data[:tagSize], s.tag(plain)) {
		return nil, ErrBroken
	}
	return plain, nil
}

func (s Sealer) tag(plain []byte) []byte { return s.mac("tag", []string{string(plain)})[:tagSize] }

// scramble hides data, or shows it again. The tag serves as the nonce, as in RFC 5297.
func (s Sealer) scramble(tag, data []byte) []byte {
	nonce, out := make([]byte, aes.BlockSize), make([]byte, len(data))
	copy(nonce, tag)
	cipher.NewCTR(s.block("token", nil), nonce).XORKeyStream(out, data)
	return out
}

// SealStream is Seal in flat memory. No two streams may have one scope.
func (s Sealer) SealStream(plain io.Reader, scope ...string) (io.Reader, error) {
	// A first byte, since an empty stream would have nothing to verify.
	return sio.EncryptReader(io.MultiReader(bytes.NewReader([]byte{0}), plain), s.stream(scope))
}

// OpenStream gives only bytes that are verified, and io.EOF only at the true end.
func (s Sealer) OpenStream(sealed io.Reader, scope ...string) (io.Reader, error) {
	plain, err := sio.DecryptReader(sealed, s.stream(scope))
	if err == nil {
		_, err = io.ReadFull(plain, make([]byte, 1))
	}
	if err != nil || !s.IsSet() {
		return nil, ErrBroken
	}
	return plain, nil
}

func (s Sealer) stream(scope []string) sio.Config {
	return sio.Config{MinVersion: sio.Version20, MaxVersion: sio.Version20, Key: s.mac("stream", scope)}
}
