package call

import (
	"context"
	"errors"
	"slices"
)

// Gate decides whether a prepared call is sent. The ways into specgate differ only in the gate that they pass.
// A nil Gate refuses every call. An error stands in for the call's answer.
type Gate func(context.Context, *Prepared) (Verdict, error)

// Verdict is a gate's answer. It lets a call with a Need go on only if it meets that need.
type Verdict struct {
	// Consent is "" where nobody had to be asked.
	Consent   Consent
	Approvals []Approval
	// Plan is the id of the plan that the call belongs to, or "".
	Plan string

	byOperator bool
	// isBesideWrite spares a read the rate limit, which its write takes.
	isBesideWrite bool
}

// Approval is one person's yes.
type Approval struct {
	Subject string `json:"subject"`
	Caller  string `json:"caller"`
	// IsSecond says that it is not the person who asked.
	IsSecond bool `json:"second,omitempty"`
}

// Consent is how far a confirmation has come.
type Consent string

// The states of a confirmation.
const (
	Accepted  Consent = "accepted"
	Asked     Consent = "asked"
	Previewed Consent = "previewed"
	Declined  Consent = "declined"
	Cancelled Consent = "cancelled"
	// Spent says that the approval was used before.
	Spent Consent = "spent"
	// Unavailable says that nobody can be asked, and Invalid that an answer fits no question.
	Unavailable Consent = "unavailable"
	Invalid     Consent = "invalid"
)

// Need says who must agree to a call. The zero Need is met by nobody's asking.
type Need struct {
	// Confirm says that the settings have the person confirm every call of the tool.
	Confirm bool `json:"confirm,omitempty"`
	// Reasons say why this call in particular needs a person.
	Reasons []string `json:"reasons,omitempty"`
	// Approvers are lists of callers. From each list, somebody other than the person who asks must agree.
	Approvers [][]string `json:"approvers,omitempty"`
}

// Ask adds a reason, which must not be empty. With no approvers, the person who asks may agree.
func (n *Need) Ask(reason string, approvers ...string) {
	n.Add(Need{Reasons: []string{reason}, Approvers: [][]string{approvers}})
}

// Add makes n hold another need too.
func (n *Need) Add(other Need) {
	n.Confirm = n.Confirm || other.Confirm
	for _, reason := range other.Reasons {
		if !slices.Contains(n.Reasons, reason) {
			n.Reasons = append(n.Reasons, reason)
		}
	}
	for _, callers := range other.Approvers {
		isSame := func(known []string) bool { return slices.Equal(known, callers) }
		if len(callers) > 0 && !slices.ContainsFunc(n.Approvers, isSame) {
			n.Approvers = append(n.Approvers, callers)
		}
	}
}

// IsSet reports whether somebody must agree.
func (n Need) IsSet() bool { return n.Confirm || len(n.Reasons)+len(n.Approvers) > 0 }

// Awaited returns the lists of approvers from which nobody has agreed yet.
func (n Need) Awaited(approvals []Approval) [][]string {
	return slices.DeleteFunc(slices.Clone(n.Approvers), func(callers []string) bool {
		isOfThem := func(a Approval) bool { return a.IsSecond && slices.Contains(callers, a.Caller) }
		return slices.ContainsFunc(approvals, isOfThem)
	})
}

// Meets reports whether the verdict lets a call with this need be sent.
func (v Verdict) Meets(need Need) bool {
	return !need.IsSet() || v.byOperator || v.Consent == Accepted && len(need.Awaited(v.Approvals)) == 0
}

// ByOperator is the gate of whoever runs the program, who is asked nothing.
func ByOperator(context.Context, *Prepared) (Verdict, error) { return Verdict{byOperator: true}, nil }

// OnlyReads is the gate for specgate's own reads, which need nobody's consent and make no file.
func OnlyReads(_ context.Context, p *Prepared) (Verdict, error) {
	if !p.Operation.ReadOnly {
		return Verdict{}, refuse(Unconfirmed, "%s is not read-only", p.Operation.WholeName)
	}
	p.KeepNoFile()
	return Verdict{}, nil
}

// BesideWrite is OnlyReads for a read that specgate makes for the sake of one write, just before or after it.
// If it counted toward the rate limit, it could use up the write's own turn each time.
func BesideWrite(ctx context.Context, p *Prepared) (Verdict, error) {
	verdict, err := OnlyReads(ctx, p)
	verdict.isBesideWrite = true
	return verdict, err
}

func (g Gate) pass(ctx context.Context, p *Prepared) (Verdict, error) {
	if g == nil {
		return Verdict{}, refuse(Unconfirmed, "the call came by no gate, so nothing was sent")
	}
	need := p.Need
	verdict, err := g(ctx, p)
	if _, isOurs := errors.AsType[*Error](err); err != nil && !isOurs {
		err = refuse(Unconfirmed, "%w", err)
	}
	if err == nil && !verdict.Meets(need) {
		err = refuse(Unconfirmed, "%s needs a person's approval, so nothing was sent", p.Operation.WholeName)
	}
	return verdict, err
}
