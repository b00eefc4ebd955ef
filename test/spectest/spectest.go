// Package spectest reads the specs that tests write. It stands apart from kit, which imports the whole server.
package spectest

import (
	"bytes"
	"context"

	"specgate/internal/openapi/spec"
)

// Parse indexes a spec that has no other file to refer to.
func Parse(data []byte) (*spec.Document, error) {
	return spec.Source{Location: "-", Stdin: bytes.NewReader(data)}.Open(context.Background())
}
