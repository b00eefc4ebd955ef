package config

import (
	"os"
	"path/filepath"
	"strings"

	"specgate/internal/base/text"
	"specgate/internal/openapi/spec"
)

// readPaths turns each setting that names a file or a folder into its path.
func (v *values) readPaths() {
	for _, setting := range table() {
		written := v.given[setting.Name]
		switch {
		case !setting.Path || written == "":
		case isUnescapedPath(written):
			v.fail(setting.Name, `is %q; it seems to be a Windows path whose \ was read as an escape, `+
				`so in JSON write each as \\ or as /`, text.Clip(written, 200))
		default:
			path, err := PathOf(written)
			v.check(setting.Name, err)
			v.given[setting.Name] = path
		}
	}
}

// PathOf reads a file: URL, and a ~ too, since a client's configuration passes through no shell.
// Any other text stays as it is.
func PathOf(written string) (string, error) {
	if rest, isHome := strings.CutPrefix(filepath.ToSlash(written)+"/", "~/"); isHome {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	return spec.FileName(written), nil
}

// IsPath reports whether the value of a Path setting is one, and neither a URL nor a document's own text.
func IsPath(value string) bool {
	return value != "" && !isDocument(value) && !spec.Source{Location: value}.IsRemote()
}

func isDocument(value string) bool {
	return strings.Contains(value, "\n") || strings.HasPrefix(value, "- ") || strings.IndexAny(value, "[{") == 0
}

// readDocument returns a setting's own text, or else that of the file which it names.
func readDocument(value string) ([]byte, error) {
	if isDocument(value) {
		return []byte(value), nil
	}
	return os.ReadFile(value)
}

// isUnescapedPath knows a Windows path in which a client's JSON took \t or \n for an escape. A document that is
// given as text has a colon after its first key.
func isUnescapedPath(value string) bool {
	const escapes = "\b\f\n\r\t"
	if len(value) > 1 && value[1] == ':' {
		value = value[len("c:"):]
	}
	return strings.ContainsAny(value, escapes) && !strings.ContainsAny(value, ":{[<")
}
