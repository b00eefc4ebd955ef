package config

import (
	"errors"
	"os"
	"path/filepath"
)

func (v *values) readFiles(s *Settings) {
	switch {
	case !v.has(Files):
		return
	case s.HTTP:
		s.Warnings = append(s.Warnings, Prefix+Files+" has no use over HTTP, where no path is read")
		return
	}
	folder, err := filepath.Abs(v.given[Files])
	if info, missing := os.Stat(folder); err == nil && (missing != nil || !info.IsDir()) {
		err = errors.New("give a folder that exists")
	}
	s.Files = folder
	v.check(Files, err)
}
