package api

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"

	"specgate/internal/config"
	"specgate/internal/core/keyring"
	"specgate/internal/openapi/request"
	"specgate/internal/openapi/spec"
	"specgate/internal/openapi/tool"
	"specgate/internal/openapi/whitelist"
)

// Catalog is an API's spec with the whitelist applied. It holds no secret.
type Catalog struct {
	API *API
	Doc *spec.Document
	// Picks are the operations that are exposed.
	Picks []whitelist.Pick
	// Origin is the only one that credentials go to. It is nil only when offline.
	Origin *url.URL
	// Drift is what the whitelist names and the spec lacks.
	Drift []string
	// Incomplete names what is left out because a file of the spec is missing.
	Incomplete []string
	// Router knows every operation of the spec, exposed or not.
	Router func() *request.Router

	// wholeRouter also knows what was pruned away.
	wholeRouter func() *request.Router
	witnesses   []*spec.Operation
	// unknown are the entries of CONFIRM that no operation fits.
	unknown []string
	// nameable is what those may have meant.
	nameable []whitelist.Pick
	// flow has the endpoints at which people connect their accounts.
	flow spec.CodeFlow
}

func newCatalog(ctx context.Context, a *API, doc *spec.Document) (*Catalog, error) {
	if err := a.Scheme.Check(doc); err != nil {
		return nil, config.Errorf("%s %w", a.Setting(config.AuthScheme), err)
	}
	rules := a.Whitelist
	rules.Reserved, rules.Confirm = a.registry.options.Reserved, a.Confirm
	selection, err := rules.Select(doc)
	if err != nil {
		return nil, a.misfit(err)
	}
	c := &Catalog{
		API: a, Doc: doc, Picks: selection.Picks, Origin: a.BaseURL, Drift: selection.Dead, witnesses: selection.Witnesses,
		Router:  sync.OnceValue(func() *request.Router { return request.NewRouter(doc) }),
		unknown: selection.Unknown, nameable: selection.Nameable,
	}
	c.wholeRouter = c.Router
	if doc.IsPruned() {
		c.wholeRouter = sync.OnceValue(func() *request.Router { return request.NewRouter(doc, doc.PrunedAway()...) })
	}
	if err := c.readOtherFiles(ctx); err != nil {
		return nil, a.unusable(err)
	}
	if c.Origin == nil {
		c.Origin = c.specOrigin()
	}
	if c.Origin == nil && !a.registry.options.Offline {
		return nil, config.Errorf("%w; set %s to the API's URL", spec.ErrNoServer, a.Setting(config.BaseURL))
	}
	if err := c.findFlow(); err != nil {
		return nil, err
	}
	if err := c.checkEntries(); err != nil {
		return nil, a.misfit(err)
	}
	return c, nil
}

// readOtherFiles leaves out the operations whose arguments or secret marks a missing file might hold.
func (c *Catalog) readOtherFiles(ctx context.Context) error {
	exposed := make([]*spec.Operation, len(c.Picks))
	for i, pick := range c.Picks {
		exposed[i] = pick.Operation
	}
	dropped, err := c.Doc.Complete(ctx, exposed)
	if err != nil {
		return err
	}
	c.Incomplete = slices.Clone(c.Doc.Missing)
	for _, pick := range c.Picks {
		if why := dropped[pick.Operation]; why != nil {
			c.Incomplete = append(c.Incomplete, fmt.Sprintf("%s (%s) is left out: %v", pick.Name, pick.Operation, why))
		}
	}
	c.Picks = slices.DeleteFunc(c.Picks, func(pick whitelist.Pick) bool { return dropped[pick.Operation] != nil })
	return nil
}

// checkEntries tries the entries' pins and corrections now, so that a typo does not wait for a call.
func (c *Catalog) checkEntries() error {
	for _, pick := range c.Picks {
		if pick.Entry.Arguments == nil && pick.Entry.Paging.Parameter == "" {
			continue
		}
		t, err := tool.New(pick, tool.Policy{Credentials: c.API.Scheme.Slots(c.Doc)})
		if errors.Is(err, tool.ErrPin) {
			return err
		}
		if err == nil {
			c.Drift = append(c.Drift, t.Warnings...)
		}
	}
	return nil
}

// specOrigin returns the spec's own server or, where only its operations have one, the first of theirs.
func (c *Catalog) specOrigin() *url.URL {
	if server, err := c.Doc.Server(); err == nil {
		return server
	}
	for _, pick := range c.Picks {
		if server, err := pick.Operation.Server(); err == nil {
			return server
		}
	}
	return nil
}

func (c *Catalog) report() {
	dropped := c.Incomplete[len(c.Doc.Missing):] // the missing ones are among the warnings
	for _, warning := range slices.Concat(c.Doc.Warnings, dropped, c.Drift) {
		c.API.Log.Warn(warning)
	}
	c.API.Log.Info("spec loaded", "operations", len(c.Doc.Operations), "exposed", len(c.Picks))
	if !c.API.registry.options.Subcommand {
		c.reportRisks()
	}
}

// checkOrigin keeps whoever serves a spec from choosing where credentials go.
func (c *Catalog) checkOrigin(credentials *keyring.Credentials) error {
	a := c.API
	if a.registry.options.Offline || a.BaseURL != nil || c.Doc.URL() == nil || !credentials.SendsSecret {
		return nil
	}
	if asked, err := url.Parse(a.Spec); err == nil && spec.SameOrigin(asked, c.Origin) {
		return nil
	}
	return config.Errorf("the spec names the server %s, which is not where it was fetched from; "+
		"to send a credential there, set %s=%[1]s", c.Origin, a.Setting(config.BaseURL))
}
