package rule

import (
	"math/big"
	"strconv"
	"strings"
	"time"

	"specgate/internal/base/jsontree"
)

// Total is the most that a person's calls may add up to in any stretch of time of one length.
type Total struct {
	// of names the amount, or is "" where calls are counted.
	of  string
	max *big.Rat
	per time.Duration
	// perText is as the operator wrote it.
	perText string
}

func (r *Rule) readTotal(value *jsontree.Value) error {
	keys, err := r.readKeys(at("total"), value, "of", "max", "per")
	if err != nil {
		return err
	}
	t := &Total{
		of:      strings.TrimSpace(keys.Get("of").Text()),
		perText: strings.ToLower(strings.Join(strings.Fields(keys.Get("per").Text()), "")),
	}
	t.max, _ = new(big.Rat).SetString(asNumber(keys.Get("max")).Text())
	t.per = parsePeriod(t.perText)
	switch {
	case keys.Get("of") != nil && stepsOf(t.of) == nil:
		return r.fault(at("total", "of"), "of must name one argument; leave it out to count calls")
	case t.max == nil || t.max.Sign() < 0:
		return r.fault(at("total", "max"), "total needs max, a number in plain digits that is not negative")
	case t.per <= 0:
		return r.fault(at("total", "per"), "total needs per, a time with its unit, such as 30m, 24h or 7d")
	}
	r.total = t
	return nil
}

// parsePeriod also takes days. It returns 0 for what is no time.
func parsePeriod(written string) time.Duration {
	if count, found := strings.CutSuffix(written, "d"); found {
		days, _ := strconv.ParseUint(count, 10, 16)
		return time.Duration(days) * 24 * time.Hour
	}
	period, _ := time.ParseDuration(written)
	return period
}
