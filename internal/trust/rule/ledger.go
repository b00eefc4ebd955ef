package rule

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"time"

	"specgate/internal/base/store"
)

// A call takes its share before it is sent, in one swap with the check, so calls at once cannot pass a total together.
// Whatever goes wrong after that leaves the share counted: a total may be too strict, and is never too lax.

// Charge is what one call adds to the total of a rule.
type Charge struct {
	Rule   *Rule
	amount *big.Rat
}

// Ledger keeps one person's totals in the store, where every instance finds them.
type Ledger struct {
	Store *store.Store
	// Person is whose they are, and Scope tells this deployment from another that uses the same store.
	Person, Scope string
	Now           func() time.Time
}

// spending is what a person has used of one total, oldest first.
type spending []slice

// slice sums the calls of a short while. All of it counts until its last call is a whole period old, so a total is
// never freed early, and a record stays small however many calls there are.
type slice struct {
	First  int64    `json:"first"`
	Last   int64    `json:"last"`
	Amount *big.Rat `json:"amount"`
}

const slicesPerPeriod = 500

func (s spending) within(per time.Duration, now time.Time) spending {
	return slices.DeleteFunc(s, func(old slice) bool { return old.Last <= now.Add(-per).UnixMilli() })
}

func (s spending) sum() *big.Rat {
	sum := new(big.Rat)
	for _, one := range s {
		sum.Add(sum, one.Amount)
	}
	return sum
}

// with returns the spending with one more amount, and the First of the slice that holds it.
func (s spending) with(amount *big.Rat, per time.Duration, now time.Time) (spending, int64) {
	if len(s) == 0 || now.UnixMilli()-s[len(s)-1].First > (per/slicesPerPeriod).Milliseconds() {
		s = append(s, slice{First: now.UnixMilli(), Amount: new(big.Rat)})
	}
	last := &s[len(s)-1]
	last.Last = max(last.Last, now.UnixMilli())
	last.Amount.Add(last.Amount, amount)
	return s, last.First
}

// account is one record of a ledger, with what is asked of it. Rules that differ only in their max and otherwise
// share one, and it outlasts a change of those, or of the rules' order.
type account struct {
	key    store.Key
	rules  Set
	amount *big.Rat
}

func (a *account) per() time.Duration { return a.rules[0].total.per }

func (l Ledger) accounts(charges []Charge) (accounts []*account) {
	byRule := map[*Rule]*account{}
	for _, c := range charges {
		if byRule[c.Rule] == nil {
			r := c.Rule
			id := fmt.Sprintf("%q %q %q %q %v", l.Scope, slices.Sorted(slices.Values(r.tools)),
				slices.Sorted(slices.Values(r.callers)), r.total.of, r.total.per)
			i := slices.IndexFunc(accounts, func(a *account) bool { return a.key.ID == id })
			if i < 0 {
				key := store.Key{Owner: l.Person, Kind: "total", ID: id}
				i, accounts = len(accounts), append(accounts, &account{key: key, amount: new(big.Rat)})
			}
			byRule[r], accounts[i].rules = accounts[i], append(accounts[i].rules, r)
		}
		if a := byRule[c.Rule]; a.rules[0] == c.Rule {
			a.amount.Add(a.amount, c.amount)
		}
	}
	return accounts
}

func (a *account) breaches(used *big.Rat) (breaches []Breach) {
	after := new(big.Rat).Add(used, a.amount)
	for _, r := range a.rules {
		if after.Cmp(r.total.max) <= 0 {
			continue
		}
		why := r.total.describe()
		if r.Denies() { // a question to a person must stay the same while it waits
			why += fmt.Sprintf("; %s is used, and this would add %s", decimal(used), decimal(a.amount))
		}
		breaches = append(breaches, Breach{Rule: r, Why: why})
	}
	return breaches
}

// Exceeded returns the totals that the charges, all together, would pass. It takes nothing.
func (l Ledger) Exceeded(ctx context.Context, charges []Charge) (breaches []Breach, err error) {
	for _, a := range l.accounts(charges) {
		spent, err := store.Load[spending](ctx, l.Store, a.key)
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return nil, err
		}
		breaches = append(breaches, a.breaches(spent.within(a.per(), l.Now()).sum())...)
	}
	return breaches, nil
}

// Receipt is what was taken for one call.
type Receipt struct {
	ledger Ledger
	taken  map[*account]int64
}

var errExceeded = errors.New("a total is exceeded")

// Take adds the charges to the totals, or else returns the breach of one and adds none. The rules in excused are
// those whose breach somebody has let pass.
func (l Ledger) Take(ctx context.Context, charges []Charge, excused Set) (*Receipt, *Breach, error) {
	receipt := &Receipt{l, map[*account]int64{}}
	for _, a := range l.accounts(charges) {
		var first int64
		var breaches []Breach
		_, err := store.Update(ctx, l.Store, a.key, a.per()+time.Minute, func(spent *spending, _ bool) error {
			now := l.Now()
			*spent = spent.within(a.per(), now)
			breaches = slices.DeleteFunc(a.breaches(spent.sum()), func(b Breach) bool {
				return slices.Contains(excused, b.Rule)
			})
			if len(breaches) > 0 {
				return errExceeded
			}
			*spent, first = spent.with(a.amount, a.per(), now)
			return nil
		})
		if errors.Is(err, errExceeded) {
			return nil, &breaches[0], receipt.GiveBack(ctx)
		}
		if err != nil {
			return nil, nil, errors.Join(err, receipt.GiveBack(ctx))
		}
		receipt.taken[a] = first
	}
	return receipt, nil, nil
}

// GiveBack frees what was taken for a call that surely had no effect. If it fails, the amount stays counted.
func (r *Receipt) GiveBack(ctx context.Context) error {
	const patience = 5 * time.Second
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	for a, first := range r.taken {
		_, err := store.Update(ctx, r.ledger.Store, a.key, a.per()+time.Minute, func(spent *spending, _ bool) error {
			if i := slices.IndexFunc(*spent, func(s slice) bool { return s.First == first }); i >= 0 {
				(*spent)[i].Amount.Sub((*spent)[i].Amount, a.amount)
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
