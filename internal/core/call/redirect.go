package call

import (
	"net/http"
	"slices"

	"specgate/internal/base/status"
	"specgate/internal/core/api"
	"specgate/internal/openapi/spec"
	"specgate/internal/trust/rule"
)

// redirectGuard returns what keeps a redirect from taking a call past the whitelist or a rule.
func (s *Session) redirectGuard(p *Prepared) func(next *http.Request) bool {
	return func(next *http.Request) bool {
		if barring := s.ruleBarring(p, next); barring != nil {
			p.ruling.blocked = refuse(BreaksRule, "the API redirects the call to what a rule does not allow, "+
				"so it was not followed")
			p.ruling.blocked.rules = rule.Set{barring}
		} else {
			p.ruling.blocked = s.refuseDetour(p, next)
		}
		if p.ruling.blocked != nil {
			p.ruling.toLogin = spec.LeadsToLogin(p.Request.URL, next.URL)
		}
		return p.ruling.blocked == nil
	}
}

// ruleBarring returns a rule by which a redirect may not be followed, or nil.
func (s *Session) ruleBarring(p *Prepared, next *http.Request) *rule.Rule {
	own, isSameCall := s.Grant.Rules(p.Operation), isSameCall(p.Request, next)
	if !s.Grant.HasRules() || p.ruling.isOwnRead || isSameCall && next.URL.RawQuery == p.Request.URL.RawQuery {
		return nil
	}
	if own != nil && !isFetch(next.Method) {
		return own.Rules[0]
	}
	path, isBelow := routeBelow(p.base, next.URL)
	if !isBelow {
		path = next.URL.EscapedPath()
	}
	targets := p.Operation.Catalog.OperationsAt(next.Method, path)
	if targets == nil && own != nil && next.Method == p.Request.Method { // a place of the API's own, as for a download
		call, values := s.judged(p), *p.values
		values.NextQuery, call.Values = next.URL.RawQuery, &values
		return firstUnasked(own.Judge(call).Breaches, p.ruling.asked)
	}
	for _, target := range targets {
		tools := s.Grant.Directory.ToolsOf(target)
		if tools == nil && p.ruling.sieves != nil && p.Operation.ReadOnly {
			return p.ruling.sieves[0].Rule()
		}
		for _, op := range tools {
			if barring := s.judgeTarget(p, op, path, next, isSameCall); barring != nil {
				return barring
			}
		}
	}
	return nil
}

// judgeTarget lets a read go on that needs no person, no total and no other read. Its fences then sift the reply.
func (s *Session) judgeTarget(
	p *Prepared, op *api.Operation, path string, next *http.Request, isSameCall bool,
) *rule.Rule {
	binding := s.Grant.Rules(op)
	switch {
	case binding == nil:
		return nil
	case binding.Hidden != nil:
		return binding.Hidden.Rule
	case !op.ReadOnly || next.ContentLength != 0:
		return binding.Rules[0]
	}
	judgement := binding.JudgeRedirect(path, next.URL.RawQuery, s.Principal.Claims)
	if judgement.Breaches != nil {
		return judgement.Breaches[0].Rule
	}
	if judgement.Charges != nil && op != p.Operation {
		return judgement.Charges[0].Rule
	}
	for _, sieve := range judgement.Sieves {
		if sieve.Reader() != nil && !isSameCall {
			return sieve.Rule()
		}
	}
	if !isSameCall {
		p.ruling.sieves = append(p.ruling.sieves, judgement.Sieves...)
	}
	return nil
}

func firstUnasked(breaches []rule.Breach, asked rule.Set) *rule.Rule {
	for _, breach := range breaches {
		if breach.IsRefused() || !slices.Contains(asked, breach.Rule) {
			return breach.Rule
		}
	}
	return nil
}

// stopAtRedirect answers for a redirect that was not followed. A write that points to its outcome has been made.
func (p *Prepared) stopAtRedirect(outcome *Outcome) error {
	if !p.Operation.ReadOnly && pointsToAnswer(outcome.Reply.Status) && !p.ruling.toLogin {
		outcome.Options.Page.Doubts = append(outcome.Options.Page.Doubts, "The write was sent; "+p.ruling.blocked.message+".")
		outcome.Options.Redirected, outcome.Options.Unsure = true, false
		return nil
	}
	for _, sieve := range p.ruling.sieves {
		if sieve.IsOnRecord() {
			return notFound(sieve, false)
		}
	}
	if outcome.Options.Unsure && !p.Operation.ReadOnly {
		p.ruling.blocked.Unsure = true
		p.ruling.blocked.message += ". " + status.UnknownOutcome
	}
	return p.ruling.blocked
}
