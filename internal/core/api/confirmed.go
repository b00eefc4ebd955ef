package api

import (
	"slices"
	"strings"

	"specgate/internal/config"
	"specgate/internal/openapi/whitelist"
)

// checkConfirmed refuses an entry of an API's CONFIRM that no operation fits, since the tool that was meant would run
// unasked. APIs may share an entry, so it is judged once each that it may be meant for has a catalog.
func (r *Registry) checkConfirmed(own *Catalog, catalogs []*Catalog) error {
	if own == nil {
		return nil
	}
	for _, pattern := range own.unknown {
		isNamed := func(a *API) bool { return slices.Contains(a.Confirm, pattern) && a.Owns(strings.ToLower(pattern)) }
		namesAPI := slices.ContainsFunc(r.APIs, isNamed)
		isDead := !namesAPI || isNamed(own.API)
		var picks []whitelist.Pick
		for i, a := range r.APIs {
			switch c := catalogs[i]; {
			case !slices.Contains(a.Confirm, pattern):
			case c == nil:
				isDead = isDead && namesAPI && !isNamed(a)
			default:
				isDead, picks = isDead && slices.Contains(c.unknown, pattern), append(picks, c.nameable...)
			}
		}
		if isDead {
			return own.refuseConfirmed(pattern, picks)
		}
	}
	return nil
}

func (c *Catalog) refuseConfirmed(pattern string, picks []whitelist.Pick) error {
	advice := ""
	if c.Doc.IsPruned() {
		advice = ". If the operation was pruned away, prune again with this setting"
	}
	return config.Errorf("%q in %s%s matches no operation; the nearest is %q%s",
		pattern, config.Prefix, config.Confirm, whitelist.NearestName(pattern, picks), advice)
}

// checkAllConfirmed returns the first such fault among the specs that are not fetched.
func (r *Registry) checkAllConfirmed() error {
	catalogs := r.catalogs()
	for i, a := range r.APIs {
		if err := r.checkConfirmed(catalogs[i], catalogs); err != nil && !a.Source().IsRemote() {
			return err
		}
	}
	return nil
}
