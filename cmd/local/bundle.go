package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/config"
	"specgate/internal/core/api"
	"specgate/internal/openapi/spec"
)

// The files of a bundle. With several APIs, the first two follow each API's name and a dot.
const (
	bundledSpec      = "openapi.json"
	bundledWhitelist = "whitelist.yaml"
	bundledAPIs      = "apis.yaml"
	bundledRules     = "rules.yaml"
)

// writeBundle writes nothing unless every API can be pruned.
func writeBundle(directory *api.Directory, rulesFile, folder string) (err error) {
	if directory.Absent != nil {
		_, err := directory.CatalogOf(directory.Absent[0].Name)
		return err
	}
	files, list := map[string][]byte{}, ""
	for _, catalog := range directory.Catalogs {
		entry, err := bundleAPI(directory, catalog, files)
		if err != nil {
			return err
		}
		if catalog.API.Name != "" {
			list += fmt.Sprintf("- %s\n", entry)
		}
	}
	files[bundledAPIs], files[bundledRules] = []byte(list), nil
	if rulesFile != "" {
		if files[bundledRules], err = os.ReadFile(rulesFile); err != nil {
			return err
		}
	}
	if err := checkReplaceable(folder, files); err != nil {
		return err
	}
	if err := os.MkdirAll(folder, 0o755); err != nil { //nolint:gosec // the function's user reads it
		return err
	}
	for name, content := range files {
		if err := replaceFile(filepath.Join(folder, name), content); err != nil {
			return err
		}
	}
	return nil
}

// bundleAPI adds one API's files, and returns its entry for the APIs file.
func bundleAPI(directory *api.Directory, catalog *api.Catalog, files map[string][]byte) (*jsontree.Value, error) {
	a, specFile, whitelistFile := catalog.API, bundledSpec, bundledWhitelist
	if a.Name != "" {
		specFile, whitelistFile = a.Name+"."+specFile, a.Name+"."+whitelistFile
	}
	pruned, err := directory.Prune(catalog)
	if err != nil {
		return nil, err
	}
	files[specFile], files[whitelistFile] = pruned, nil
	if a.WhitelistFile == "" {
		return a.BundledEntry(specFile, ""), nil
	}
	files[whitelistFile], err = os.ReadFile(a.WhitelistFile)
	return a.BundledEntry(specFile, whitelistFile), err
}

// checkReplaceable refuses to overwrite or remove what no earlier bundle left, such as the spec that is being pruned.
// A bundle is known by its pruned spec.
func checkReplaceable(folder string, files map[string][]byte) error {
	entries, _ := os.ReadDir(folder) // it may not exist yet
	isBundle := slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return strings.HasSuffix(entry.Name(), bundledSpec) && isPruned(filepath.Join(folder, entry.Name()))
	})
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(folder, name)
		old, _ := os.ReadFile(path) // what is not there cannot be lost
		isOurs := isBundle && (!strings.HasSuffix(name, bundledSpec) || isPruned(path))
		if len(old) > 0 && !isOurs && !bytes.Equal(old, files[name]) {
			return config.Errorf("%s is no part of an earlier bundle, and would be lost; "+
				"move it, or give --out another folder", path)
		}
	}
	return nil
}

func isPruned(path string) bool {
	content, _ := os.ReadFile(path)
	return spec.IsPruned(content)
}

// replaceFile sets aside a file that has no content now, since it would be taken for this bundle's. It is not removed,
// since a person may have written it.
func replaceFile(name string, content []byte) error {
	if len(content) > 0 {
		return os.WriteFile(name, content, 0o644) //nolint:gosec // it holds no secret
	}
	if err := os.Rename(name, name+".old"); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
