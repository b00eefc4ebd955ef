package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/change"
)

// standInKey marks, in a write's arguments, a value of an earlier write's reply. With no path, it is the
// new record's key.
const standInKey = "$standIn"

type standIn struct {
	write int
	path  change.Path
	isKey bool
}

func standInFor(write int) *jsontree.Value {
	return jsontree.NewObject().Add(standInKey, jsontree.NewNumber(strconv.Itoa(write)))
}

func asStandIn(value *jsontree.Value) (standIn, bool) {
	written := value.Get(standInKey)
	if written == nil {
		return standIn{}, false
	}
	n, err := strconv.Atoi(written.Text())
	return standIn{n, value.Get("path").Texts(), value.Get("path") == nil}, err == nil
}

func (s standIn) String() string {
	what := "result"
	if s.isKey {
		what = "id"
	} else if len(s.path) > 0 {
		what = s.path.String()
	}
	return "(" + what + " of write " + strconv.Itoa(s.write) + ")"
}

// withStandIns returns a copy of a value in which each stand-in is replaced.
func withStandIns(value *jsontree.Value, replace func(standIn) *jsontree.Value) *jsontree.Value {
	if s, is := asStandIn(value); is {
		return replace(s)
	}
	switch value.Kind() {
	case jsontree.Array:
		items := slices.Clone(value.Items())
		for i, item := range items {
			items[i] = withStandIns(item, replace)
		}
		return jsontree.NewArray(items...)
	case jsontree.Object:
		members := slices.Clone(value.Members())
		for i, member := range members {
			members[i].Value = withStandIns(member.Value, replace)
		}
		return jsontree.NewObject(members...)
	}
	return value
}

// opened returns arguments with a few words for each stand-in, the names of those that hold one, and the
// writes they use.
func opened(arguments *jsontree.Value) (worded *jsontree.Value, open []string, uses []int) {
	worded = jsontree.NewObject()
	for _, argument := range arguments.Members() {
		worded.Add(argument.Name, withStandIns(argument.Value, func(s standIn) *jsontree.Value {
			open, uses = append(open, argument.Name), append(uses, s.write)
			return jsontree.NewString(s.String())
		}))
	}
	slices.Sort(uses)
	return worded, slices.Compact(open), slices.Compact(uses)
}

// opened is for a write that is kept, whose data may only look like a stand-in.
func (w *Write) opened() (worded *jsontree.Value, open []string) {
	if len(w.Uses) == 0 {
		return w.Arguments.value(), nil
	}
	worded, open, _ = opened(w.Arguments.value())
	return worded, open
}

// filled returns the write's arguments with the values that the earlier writes gave.
func (w *Write) filled(earlier map[int]Result) (arguments *jsontree.Value, err error) {
	if len(w.Uses) == 0 {
		return w.Arguments.value(), nil
	}
	arguments = withStandIns(w.Arguments.value(), func(s standIn) *jsontree.Value {
		r := earlier[s.write]
		value := cmp.Or(s.path.In(r.Reply.value()), s.path.In(r.After.value()))
		if s.isKey {
			value = r.Key.value()
		}
		if value == nil {
			err = fmt.Errorf("the API's reply did not give the %s", strings.Trim(s.String(), "()"))
		}
		return value
	})
	return arguments, err
}
