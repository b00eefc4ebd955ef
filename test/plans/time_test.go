package plans

import (
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"specgate/internal/base/jsontree"
	"specgate/internal/core/call"
	"specgate/internal/core/plan"
	"specgate/test/kit"
)

var onThePage = plan.Asker{UsesPage: true}

// rename makes one guarded call, and returns its error and the id of the plan that it waits for.
func (in instance) rename(t *testing.T, asker plan.Asker) (id string, err error) {
	arguments, _ := jsontree.Parse([]byte(`{"id":2,"title":"New"}`))
	op := in.session.Grant.Lookup("update_ticket")
	_, _, err = in.plans.Call(t.Context(), in.session, op, arguments, asker, false)
	if failure, failed := errors.AsType[*call.Error](err); failed && failure.Wait != nil {
		id = failure.Wait.Path[len("/plans/"):]
	}
	return id, err
}

func TestARequestWaitsAnHourAndIsRememberedForTenMinutes(t *testing.T) {
	folder := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(0)
		restarted := func() instance { return w.instance(t, folder, kit.Env{"CONFIRM": "update_*"}) }
		in := restarted()
		first, _ := in.rename(t, onThePage)
		time.Sleep(time.Hour - time.Second)
		same, _ := restarted().rename(t, onThePage)
		kit.Equal(t, same, first)
		time.Sleep(2 * time.Second)
		kit.Equal(t, in.plans.Approve(t.Context(), in.session.Principal, first), plan.ErrExpired)

		unused, _ := in.rename(t, onThePage)
		kit.Equal(t, in.plans.Approve(t.Context(), in.session.Principal, unused), nil)
		time.Sleep(time.Hour + time.Second)
		used, _ := in.rename(t, onThePage)
		kit.Equal(t, used != unused && unused != first && len(w.Writes()) == 0, true)

		kit.Equal(t, in.plans.Approve(t.Context(), in.session.Principal, used), nil)
		_, err := restarted().rename(t, onThePage)
		kit.Equal(t, err, nil)
		time.Sleep(10*time.Minute - time.Second)
		_, err = restarted().rename(t, onThePage)
		kit.Contains(t, fmt.Sprint(err), "already used", "200 OK")
		time.Sleep(2 * time.Second)
		anew, err := in.rename(t, onThePage)
		kit.Contains(t, fmt.Sprint(err), "last sent at 2000-01-01 02:00:02 UTC")
		kit.Equal(t, anew != used && len(w.Writes()) == 1, true)
	})
}

func TestAQuestionsStateHoldsForFiveMinutesAndOneAnswer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(0)
		in := w.instance(t, "memory", kit.Env{"CONFIRM": "update_*"})
		ask := func() string {
			_, err := in.rename(t, plan.Asker{CanAsk: true})
			question, _ := errors.AsType[*plan.Question](err)
			kit.Contains(t, question.Message, "Record: Old 0", `title: "Old 0" → "New"`)
			return question.State
		}
		answer := func(state, action string) string {
			_, err := in.rename(t, plan.Asker{CanAsk: true, State: state, Action: action})
			return fmt.Sprint(err)
		}
		late, timely, declined, cancelled := ask(), ask(), ask(), ask()
		kit.Contains(t, answer(declined, "decline"), "declined")
		kit.Contains(t, answer(declined, "accept"), "declined")
		kit.Contains(t, answer(cancelled, "cancel"), "cancelled")
		time.Sleep(5*time.Minute - time.Second)
		kit.Contains(t, answer(cancelled, "accept"), "expired")
		kit.Equal(t, len(w.Writes()), 0)
		kit.Equal(t, answer(timely, "accept"), "<nil>")
		time.Sleep(2 * time.Second)
		kit.Contains(t, answer(late, "accept"), "expired")
		kit.Contains(t, answer(timely, "accept"), "already used")
		kit.Equal(t, len(w.Writes()), 1)
	})
}

func TestAPlanIsKeptForSevenDays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := newWorld(1)
		in := w.instance(t, "memory")
		made := w.randomPlan(t, in)
		time.Sleep(7*24*time.Hour - time.Minute)
		_, err := in.plans.Apply(t.Context(), in.session, made.ID, plan.Asker{})
		kit.Equal(t, err, nil)
		time.Sleep(2 * time.Minute)
		_, err = in.plans.Undo(t.Context(), in.session, made.ID)
		kit.Equal(t, err, plan.ErrNotFound)
	})
}
