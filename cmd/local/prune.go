package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/config"
	"specgate/internal/core/api"
)

var pruneCommand = command{
	name:     "prune",
	operands: "[API]",
	summary:  "Write the smallest spec that gives the same tools under the same settings.",
	examples: []string{
		"specgate prune --spec github.json --whitelist '*' --tags issues > issues.json",
		"specgate --spec issues.json --whitelist '*' --tags issues",
		"specgate prune --apis apis.yaml billing > billing.json",
		"specgate prune --apis apis.yaml --out bundle",
	},
	define: func(flags *flag.FlagSet) action {
		folder := flags.String("out", "",
			"write each API's spec and whitelist file, the APIs file and the rules into this `FOLDER`")
		return func(ctx context.Context, in *invocation) error { return prune(ctx, in, *folder) }
	},
}

func prune(ctx context.Context, in *invocation, folder string) error {
	view, err := in.view(ctx, true)
	if err != nil {
		return err
	}
	name := in.operand(0)
	switch {
	case folder != "" && name != "":
		return config.Errorf("--out writes every API; give it, or an API's name, and not both")
	case folder != "":
		return writeBundle(view.Directory, view.Settings.RulesFile, folder)
	}
	chosen, err := chooseAPI(view.Settings, name)
	if err != nil {
		return err
	}
	catalog, err := view.Directory.CatalogOf(chosen)
	if err != nil {
		return err
	}
	pruned, err := view.Directory.Prune(catalog)
	if err == nil {
		_, err = in.stdout.Write(pruned)
	}
	return err
}

func chooseAPI(settings *config.Settings, name string) (string, error) {
	var names []string
	for _, a := range settings.APIs {
		names = append(names, a.Name)
	}
	switch {
	case name == "" && len(names) == 1:
		return names[0], nil
	case slices.Contains(names, name):
		return name, nil
	case !settings.HasNamedAPIs():
		return "", config.Errorf("an API has a name only in %sAPIS; a spec is given with --spec", config.Prefix)
	default:
		return "", config.Errorf("name one of the APIs (%s), or write them all with --out FOLDER", text.List(names, 20))
	}
}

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

// replaceFile removes a file that has no content, since an earlier bundle's would be taken for this one's.
func replaceFile(name string, content []byte) error {
	if len(content) > 0 {
		return os.WriteFile(name, content, 0o644) //nolint:gosec // it holds no secret
	}
	if err := os.Remove(name); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
