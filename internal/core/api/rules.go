package api

import (
	"net/http"
	"slices"
	"sync"

	"specgate/internal/base/text"
	"specgate/internal/config"
	"specgate/internal/openapi/spec"
	"specgate/internal/openapi/tool"
	"specgate/internal/openapi/whitelist"
	"specgate/internal/trust/rule"
)

// ruleCheck remembers what the rules' names made of the last catalogs. The Registry's mutex guards it.
type ruleCheck struct {
	catalogs []*Catalog
	faults   map[*API]error
}

// ruleFaults returns why the rules leave some APIs without tools. Catalogs has one for each API, or nil.
func (r *Registry) ruleFaults(catalogs []*Catalog) map[*API]error {
	if r.settings.Rules == nil || slices.Equal(r.ruleCheck.catalogs, catalogs) {
		return r.ruleCheck.faults
	}
	specs := make([]rule.Spec, len(catalogs))
	for i, c := range catalogs {
		if specs[i].API = r.APIs[i].Name; c != nil {
			specs[i] = c.ruleSpec()
		}
	}
	faults := map[*API]error{}
	for _, misfit := range r.settings.Rules.Check(specs) {
		for _, a := range r.blamedFor(misfit) {
			if faults[a] == nil {
				faults[a] = config.RuleError(misfit.Err)
			}
		}
	}
	r.ruleCheck = ruleCheck{catalogs, faults}
	return faults
}

// blamedFor spares the APIs that were at hand from the start, if one that came late may have been meant.
func (r *Registry) blamedFor(misfit rule.Misfit) []*API {
	meant := slices.DeleteFunc(slices.Clone(r.APIs), func(a *API) bool { return !slices.Contains(misfit.APIs, a.Name) })
	late := slices.DeleteFunc(slices.Clone(meant), func(a *API) bool { return !a.Source().IsRemote() })
	if len(late) > 0 {
		return late
	}
	return meant
}

// checkRules returns the fault of a rule that does not fit the specs at hand.
func (r *Registry) checkRules() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	faults := r.ruleFaults(r.catalogs())
	for _, a := range r.APIs {
		if faults[a] != nil && !a.Source().IsRemote() {
			return faults[a]
		}
	}
	return nil
}

func (c *Catalog) ruleSpec() rule.Spec {
	type key struct {
		operation *spec.Operation
		name      string
	}
	tools := map[key]*tool.Tool{}
	return rule.Spec{
		API: c.API.Name, Exposed: c.Picks, PrunedNames: c.Doc.RuleNames(),
		Others: sync.OnceValue(func() []whitelist.Pick { return c.API.Whitelist.Others(c.Doc, c.Picks) }),
		Tool: func(pick whitelist.Pick) *tool.Tool {
			k := key{pick.Operation, pick.Name}
			if tools[k] == nil {
				tools[k], _ = tool.New(pick, tool.Policy{Loose: c.API.Loose}) // a broken one is never served
			}
			return tools[k]
		},
	}
}

// namedByRules returns the operations that are not exposed, and that a pruned spec must still list for a rule's sake.
func (c *Catalog) namedByRules() (named []*spec.Operation) {
	if rules := c.API.registry.settings.Rules; rules != nil {
		for _, pick := range c.API.Whitelist.Others(c.Doc, c.Picks) {
			if rules.Names(pick, c.Picks) {
				named = append(named, pick.Operation)
			}
		}
	}
	return named
}

// bindRules hides the tools of which no call could pass the caller's rules.
func (g *Grant) bindRules() {
	rules := g.Directory.registry.settings.Rules.For(g.Caller.Name)
	if rules == nil {
		return
	}
	g.bindings = make([]*rule.Binding, len(g.Directory.Operations))
	for _, op := range g.Directory.Operations {
		if fitting := rules.On(op.API.Name, op.Pick); fitting != nil {
			if t, err := g.pinnedTool(op); err == nil {
				g.bindings[op.Index] = rule.Bind(fitting, t, g.peersOf(op))
			}
		}
	}
	var hidden []string
	g.Operations = slices.DeleteFunc(g.Operations, func(op *Operation) bool {
		return g.Rules(op) != nil && g.Rules(op).Hidden != nil
	})
	for _, op := range g.Directory.Operations {
		if g.HiddenBy(op) != nil {
			hidden = append(hidden, op.Name)
		}
	}
	if hidden != nil {
		g.Directory.registry.log.Info("rules hide tools; specgate tools --caller NAME says why",
			"caller", g.Caller.Name, "count", len(hidden), "tools", text.List(hidden, 200))
	}
}

// peersOf offers every exposed read, whether or not the caller may use it, since a fence shows nothing of its reply.
func (g *Grant) peersOf(op *Operation) rule.Peers {
	toolOf := func(reader *Operation) *tool.Tool {
		if reader == nil || !reader.ReadOnly {
			return nil
		}
		t, _ := g.pinnedTool(reader) // a broken one reads nothing
		return t
	}
	peers := rule.Peers{At: func(path string) *tool.Tool {
		if found := g.Directory.routes()[routeOf(op.API, http.MethodGet, path)]; found != nil {
			return toolOf(found[0])
		}
		return nil
	}}
	if op.Entry.Reads != "" {
		peers.Reads = toolOf(g.Directory.named(op.API, op.Entry.Reads))
	}
	return peers
}

// HasRules reports whether any rule fits the caller.
func (g *Grant) HasRules() bool { return g.bindings != nil }

// Rules returns those that fit the caller and an operation, or nil.
func (g *Grant) Rules(op *Operation) *rule.Binding {
	if g.bindings == nil {
		return nil
	}
	return g.bindings[op.Index]
}

// HiddenBy says why the rules keep from the caller an operation that it could else use, or is nil.
func (g *Grant) HiddenBy(op *Operation) *rule.Breach {
	if op == nil || g.Rules(op) == nil || !g.Caller.MayUse(op.Pick, op.ReadOnly) {
		return nil
	}
	return g.Rules(op).Hidden
}

// Operation returns the one that has this among its names, whoever may use it, or nil.
func (d *Directory) Operation(name string) *Operation { return d.byName[name] }

// ToolsOf returns the tools that an operation of a spec is exposed as.
func (d *Directory) ToolsOf(operation *spec.Operation) (tools []*Operation) {
	for _, op := range d.Operations {
		if op.Operation == operation {
			tools = append(tools, op)
		}
	}
	return tools
}
