package config

import (
	"slices"

	"specgate/internal/base/text"
	"specgate/internal/trust/rule"
)

// RuleError returns a fault in the rules as an Error.
func RuleError(err error) error { return Errorf("%s%s is wrong: %w", Prefix, Rules, err) }

// CheckRulesWithoutStore refuses the rules that cannot hold where there is no store.
func (s *Settings) CheckRulesWithoutStore() error {
	if err := s.Rules.CheckWithoutStore(); err != nil {
		return Errorf("%s%s cannot hold: %w; set %[1]s%[4]s", Prefix, Rules, err, Store)
	}
	return nil
}

// readRules puts the presets' rules before the operator's.
func (v *values) readRules(s *Settings) {
	if v.whole {
		return
	}
	for _, a := range s.APIs {
		s.Rules = slices.Concat(s.Rules, a.presetRules)
	}
	if !v.has(Rules) {
		return
	}
	if IsPath(v.given[Rules]) {
		s.RulesFile = v.given[Rules]
	}
	data, err := readDocument(v.given[Rules])
	if err != nil {
		v.fail(Rules, "cannot be read: %w", err)
		return
	}
	own, err := rule.Parse(data)
	v.check(Rules, err)
	s.Rules = append(s.Rules, own...)
}

// readNotify does not repeat the URL, which is a secret.
func (v *values) readNotify(s *Settings) {
	v.needs(NotifyURL, "PUBLIC_URL")
	s.Notify = v.secrets(OfServer)[NotifyURL]
	if s.Notify.Given.IsSet() && text.WebURL(s.Notify.Given.Reveal()) == nil {
		v.fail(NotifyURL, "must be a full URL that begins with https:// or http://")
	}
}
