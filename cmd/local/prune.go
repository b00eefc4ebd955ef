package main

import (
	"context"
	"flag"
	"slices"

	"specgate/internal/base/text"
	"specgate/internal/config"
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
