package config

import (
	"errors"

	"specgate/internal/base/secret"
	"specgate/internal/base/store"
)

// build is "image" in the container's binary, whose folders are lost with it, and which cannot know its replicas.
var build string

// IsImage reports whether this is the container's binary.
func IsImage() bool { return build == "image" }

// StoreSettings say where things are kept.
type StoreSettings struct {
	Location store.Location
	Key      secret.Source
	// IsDefault says that nobody chose the location.
	IsDefault bool
}

func (v *values) readStore(s *Settings) {
	s.Store = StoreSettings{Key: v.secrets(OfServer)[StoreKey], IsDefault: !v.has(Store)}
	switch {
	case v.has(Store):
		var err error
		s.Store.Location, err = store.ParseLocation(v.given[Store])
		v.check(Store, err)
	case IsImage():
		s.Store.Location.Memory = !s.HTTP
	default:
		s.Store.Location = store.UserFolder()
	}
}

// LoadStore reads where things are kept and nothing else, and reports whether the other settings name an API.
func LoadStore(environ []string, flags map[string]string) (_ StoreSettings, namesAPI bool, _ error) {
	v, s := gather(environ, flags), &Settings{}
	v.readPaths()
	v.readStore(s)
	if len(v.problems) > 0 {
		return s.Store, false, Error{errors.Join(v.problems...)}
	}
	return s.Store, v.has(Spec) || v.has("APIS") || v.has("PRESET"), nil
}
