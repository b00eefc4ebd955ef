package call

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/api"
	"specgate/internal/trust/rule"
)

// The rules meet a call four times. Its values are judged as its request is built. Before the gate, a fence reads its
// record and its totals are looked up. After the gate, the totals are taken. Last, a fence sifts the reply.

// BreaksRule is the kind of a call that a rule refuses.
const BreaksRule Kind = "rule"

// ruling is what the rules have made of a call. It is zero where none fits.
type ruling struct {
	charges []rule.Charge
	sieves  []*rule.Sieve
	// asked are the rules for which the call needs a person, and askedTotals those whose total is the cause.
	asked, askedTotals rule.Set
	// blocked is why a redirect was not followed, or nil. toLogin says that it seemed to lead to a login page.
	blocked *Error
	toLogin bool
	// isOwnRead marks the read that a fence makes before a call.
	isOwnRead bool
}

// judge refuses a request that breaks a rule, or notes who must agree to it.
func (s *Session) judge(p *Prepared) error {
	binding := s.Grant.Rules(p.Operation)
	if binding == nil || p.ruling.isOwnRead {
		return nil
	}
	if binding.Hidden != nil {
		return breaks(*binding.Hidden)
	}
	judgement := binding.Judge(s.judged(p))
	p.ruling.charges, p.ruling.sieves = judgement.Charges, judgement.Sieves
	return s.answerFor(p, judgement.Breaches)
}

func (s *Session) judged(p *Prepared) rule.Call {
	call := rule.Call{Values: p.values, Arguments: p.arguments, Claims: s.Principal.Claims}
	if p.open != nil {
		call.IsOpen = p.standIns()
	}
	return call
}

// standIns tells the values that are not known yet: within the open arguments, a plan words each in parentheses. The
// rest of such an argument can be judged now.
func (p *Prepared) standIns() func(*jsontree.Value) bool {
	isOpen := map[*jsontree.Value]bool{}
	var note func(value *jsontree.Value)
	note = func(value *jsontree.Value) {
		isOpen[value] = strings.HasPrefix(value.Text(), "(") && strings.HasSuffix(value.Text(), ")")
		for _, item := range value.Items() {
			note(item)
		}
		for _, member := range value.Members() {
			note(member.Value)
		}
	}
	for _, name := range p.open {
		note(cmp.Or(p.arguments.Get(name), p.arguments.Get(p.tool.NameOf(name))))
	}
	return func(value *jsontree.Value) bool { return isOpen[value] }
}

// answerFor refuses the call if nobody can let one of the breaches pass, and else adds them to its need.
func (s *Session) answerFor(p *Prepared, breaches []rule.Breach) error {
	need, err := s.needFor(breaches)
	p.Need.Add(need)
	for _, breach := range breaches {
		p.ruling.asked = append(p.ruling.asked, breach.Rule)
	}
	return err
}

func (s *Session) needFor(breaches []rule.Breach) (need Need, err error) {
	var refused []rule.Breach
	for _, breach := range breaches {
		if breach.IsRefused() {
			refused = append(refused, breach)
		} else {
			need.Ask(breach.String(), breach.Rule.ApproversAmong(s.Grant.Directory.Callers)...)
		}
	}
	if refused != nil {
		return Need{}, breaks(refused...)
	}
	return need, nil
}

// breaks returns the refusal for some breaches. It tells of the first few, so that one more try can mend them.
func breaks(breaches ...rule.Breach) *Error {
	const most = 5
	var said []string
	var broken rule.Set
	for _, breach := range breaches[:min(len(breaches), most)] {
		said, broken = append(said, breach.String()), append(broken, breach.Rule)
	}
	why := strings.Join(slices.Compact(said), " ")
	refusal := refuse(BreaksRule, "refused by a rule, and nothing was sent: %s", why)
	refusal.rules = broken
	return refusal
}

// consultRules makes the checks that read: of a fence's record, and of the totals.
func (s *Session) consultRules(ctx context.Context, p *Prepared) error {
	if err := s.readFenced(ctx, p); err != nil {
		return err
	}
	return s.lookUpTotals(ctx, p)
}

// ruleAttrs name, for the log, the rules that refused a call or asked a person about it.
func ruleAttrs(p *Prepared, failure *Error) []slog.Attr {
	var rules rule.Set
	if p != nil {
		rules = p.ruling.asked
	}
	if failure != nil && failure.rules != nil {
		rules = failure.rules
	}
	var names []string
	for _, r := range rules {
		names = append(names, r.String())
	}
	if names == nil {
		return nil
	}
	return []slog.Attr{slog.String("rule", strings.Join(slices.Compact(names), ", "))}
}

// LogHidden logs a call of an operation that the rules keep from the caller, who is told that there is no such tool.
func (s *Session) LogHidden(ctx context.Context, op *api.Operation) {
	entry := Entry{Tool: op.Name, API: op.API.Name, Began: time.Now(), Kind: BreaksRule, Audited: s.Audits(false)}
	s.Log(ctx, entry, ruleAttrs(nil, breaks(*s.Grant.HiddenBy(op)))...)
}

// AskingRules returns those for which the call needs a person.
func (p *Prepared) AskingRules() rule.Set { return p.ruling.asked }

// Rules returns those that refused the call, or nil.
func (e *Error) Rules() rule.Set { return e.rules }
