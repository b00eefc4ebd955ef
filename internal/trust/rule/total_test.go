package rule

import (
	"math/big"
	"testing"
	"time"

	"specgate/internal/base/store"
)

func ledgerOf(t *testing.T, rules string) (take func(after time.Duration, amount int64) bool) {
	t.Helper()
	set, err := Parse([]byte(rules))
	if err != nil {
		t.Fatal(err)
	}
	now := time.Now()
	ledger := Ledger{Store: store.New(store.Options{Location: store.Location{Memory: true}}), Person: "ada", Now: func() time.Time { return now }}
	return func(after time.Duration, amount int64) bool {
		now = now.Add(after)
		var charges []Charge
		for _, r := range set {
			charges = append(charges, Charge{r, big.NewRat(amount, 1)})
		}
		_, breach, err := ledger.Take(t.Context(), charges, nil)
		if err != nil {
			t.Fatal(err)
		}
		return breach == nil
	}
}

func TestATotalRollsAndIsNeverFreedEarly(t *testing.T) {
	take := ledgerOf(t, "- total: {of: n, max: 10, per: 24h}")
	for i, step := range []struct {
		after  time.Duration
		amount int64
		fits   bool
	}{
		{0, 6, true}, {12 * time.Hour, 4, true}, {12*time.Hour - time.Second, 1, false},
		{time.Second, 7, false}, {0, 6, true}, {12 * time.Hour, 5, false}, {0, 4, true},
	} {
		if take(step.after, step.amount) != step.fits {
			t.Errorf("step %d: %+v", i, step)
		}
	}
}

func TestWhatOneTotalRefusesCountsTowardNone(t *testing.T) {
	take := ledgerOf(t, "- total: {of: n, max: 10, per: 24h}\n- total: {of: n, max: 5, per: 1h}")
	if !take(0, 5) || take(0, 5) || !take(time.Hour, 5) {
		t.Error("the refused amount was counted toward the day")
	}
}

func TestManyCallsKeepASmallRecord(t *testing.T) {
	var spent spending
	now := time.Now()
	for range 100_000 {
		now = now.Add(time.Second)
		spent, _ = spent.with(big.NewRat(1, 1), 24*time.Hour, now)
	}
	spent = spent.within(24*time.Hour, now)
	if sum, _ := spent.sum().Float64(); len(spent) > slicesPerPeriod+1 || sum < 86_400 || sum > 86_400*1.003 {
		t.Errorf("%d slices hold %v", len(spent), sum)
	}
}
