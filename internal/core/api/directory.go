package api

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"specgate/internal/config"
	"specgate/internal/core/keyring"
	"specgate/internal/trust/access"
)

// Directory is the operations of every API that can be served, under one Keyring. All callers share it.
type Directory struct {
	*keyring.Keyring
	Catalogs []*Catalog
	// Operations are in the order of the APIs, and then of each spec.
	Operations []*Operation
	// Absent are the APIs that have no tools for now.
	Absent []*API
	// Drift is what the settings name across the APIs, and none of them has.
	Drift []string

	registry *Registry
	madeFrom []*Catalog
	refusals map[*API]error
	byName   map[string]*Operation
	routes   func() map[route][]*Operation
	// grants holds a func() *Grant for each *access.Caller.
	grants sync.Map
}

func newDirectory(r *Registry, k *keyring.Keyring, catalogs []*Catalog) *Directory {
	d := &Directory{
		Keyring: k, registry: r, madeFrom: catalogs, refusals: map[*API]error{}, byName: map[string]*Operation{},
	}
	for i, a := range r.APIs {
		credentials, refusal := k.Of(a.API)
		if refusal == nil && catalogs[i] != nil {
			c := catalogs[i]
			refusal = cmp.Or(c.checkOrigin(credentials), r.checkConfirmed(c, catalogs), r.ruleFaults(catalogs)[a])
		}
		if refusal != nil {
			a.Log.Error("there are no tools", "error", refusal)
			d.refusals[a] = refusal
		}
		if refusal != nil || catalogs[i] == nil {
			d.Absent = append(d.Absent, a)
		} else {
			d.add(newBinding(catalogs[i], credentials, k.Redactor))
		}
	}
	d.routes = sync.OnceValue(d.indexRoutes)
	d.noteDeadReaders()
	if d.Absent == nil {
		d.noteDeadConfirmations()
	}
	return d
}

func (d *Directory) add(b *binding) {
	d.Catalogs = append(d.Catalogs, b.Catalog)
	for _, pick := range b.Catalog.Picks {
		op := newOperation(b, pick, len(d.Operations))
		d.Operations = append(d.Operations, op)
		d.byName[op.Name], d.byName[op.WholeName] = op, op
	}
}

// noteDeadConfirmations warns of a pattern that fits only operations which are not exposed.
func (d *Directory) noteDeadConfirmations() {
	var patterns []string
	for _, a := range d.registry.APIs {
		patterns = append(patterns, a.Confirm...)
	}
	slices.Sort(patterns)
	for _, pattern := range slices.Compact(patterns) {
		isGuarded := func(op *Operation) bool {
			return slices.Contains(op.API.Confirm, pattern) && op.MatchesAnyName([]string{pattern})
		}
		if !slices.ContainsFunc(d.Operations, isGuarded) {
			problem := fmt.Sprintf("%q in %s%s matches no tool, so nothing is confirmed by it",
				pattern, config.Prefix, config.Confirm)
			d.Drift = append(d.Drift, problem)
			d.registry.log.Warn(problem)
		}
	}
}

// WhyAbsent says, for the operator, why one of the Absent has no tools.
func (d *Directory) WhyAbsent(a *API) error {
	_, failure := a.loader.outcome()
	return cmp.Or(d.refusals[a], failure, errStillLoading)
}

// Grant returns a caller's part of the directory.
func (d *Directory) Grant(caller *access.Caller) *Grant {
	grant, known := d.grants.Load(caller)
	if !known {
		grant, _ = d.grants.LoadOrStore(caller, sync.OnceValue(func() *Grant { return newGrant(d, caller) }))
	}
	return grant.(func() *Grant)()
}

// CatalogOf returns the catalog of one of the APIs, or why it has none.
func (d *Directory) CatalogOf(name string) (*Catalog, error) {
	for _, absent := range d.Absent {
		if absent.Name == name {
			return nil, d.WhyAbsent(absent)
		}
	}
	return d.Catalogs[slices.IndexFunc(d.Catalogs, func(c *Catalog) bool { return c.API.Name == name })], nil
}
