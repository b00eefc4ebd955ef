//go:build moto

package store_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ssm"

	"specgate/internal/base/store"
	"specgate/test/kit"
	"specgate/test/moto"
)

// cloud is one stack in moto, which the store reaches as the function's role.
type cloud struct {
	*moto.Server
	moto.Stack
	role *moto.Role
	// onPut may take over a PutItem.
	onPut atomic.Pointer[func(w http.ResponseWriter, pass func(http.ResponseWriter))]
}

func TestAWS(t *testing.T) {
	server := moto.Start(t)
	for name, test := range map[string]func(*cloud, *testing.T){
		"contract": (*cloud).keepsTheContractWithEveryRight,
		"key":      (*cloud).makesItsKeyOnce,
		"answers":  (*cloud).survivesLostAnswers,
		"missing":  (*cloud).makesNoKeyWithoutATable,
	} {
		t.Run(name, func(t *testing.T) {
			c := &cloud{Server: server, Stack: moto.Stack{Table: "table-" + name, Bucket: "bucket-" + name}}
			c.role = server.Role(t, c.Stack, "")
			front := httptest.NewServer(c)
			t.Cleanup(front.Close)
			kit.UseAWSAt(t, front.URL)
			test(c, t)
		})
	}
}

func (c *cloud) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	pass := func(w http.ResponseWriter) { c.role.ServeHTTP(w, r) }
	if onPut := c.onPut.Load(); onPut != nil && strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".PutItem") {
		(*onPut)(w, pass)
	} else {
		pass(w)
	}
}

func (c *cloud) instance() *store.Store {
	return store.New(store.Options{Location: store.Location{Table: c.Table, Bucket: c.Bucket}})
}

func (c *cloud) scene(t *testing.T) scene {
	return scene{t, c.instance(), c.instance(), &store.Clock{}}
}

func (c *cloud) keepsTheContractWithEveryRight(t *testing.T) {
	c.Create(t, c.Stack)
	keepsTheContract(t, func() (a, b *store.Store) { return c.instance(), c.instance() })
	t.Run("a browser fetches a file", func(t *testing.T) { c.scene(t).servesDownloads() })
	t.Run("a browser sends a file", func(t *testing.T) { c.scene(t).takesUploads() })
	t.Run("the bucket removes every object, and none early", func(t *testing.T) { c.expiresObjects(c.scene(t)) })
	for _, action := range c.role.Granted() {
		if c.role.Used()[action] == 0 {
			t.Errorf("the role has no need of %s", action)
		}
	}
}

func (c *cloud) makesItsKeyOnce(t *testing.T) {
	c.Create(t, c.Stack)
	s := c.scene(t)
	kit.Equal(t, len(c.role.Used()), 0)
	s.together(6, func(*store.Store) {
		if _, err := store.Update(t.Context(), c.instance(), s.key("sum"), time.Hour, increment); err != nil {
			t.Error(err)
		}
	})
	s.holds("sum", "6")
	name := aws.String("/specgate/store-key/" + c.Table)
	made, err := c.SSM.GetParameter(t.Context(), &ssm.GetParameterInput{Name: name, WithDecryption: aws.Bool(true)})
	s.is(err, nil)
	kit.Equal(t, fmt.Sprint(made.Parameter.Version, " ", made.Parameter.Type), "1 SecureString")

	// A key that was deleted is not replaced, so that it can be put back.
	_, err = c.SSM.DeleteParameter(t.Context(), &ssm.DeleteParameterInput{Name: name})
	s.is(err, nil)
	_, err = c.instance().Get(t.Context(), s.key("sum"))
	s.fails(err, "SPECGATE_STORE_KEY is not the key")
	_, err = c.SSM.PutParameter(t.Context(),
		&ssm.PutParameterInput{Name: name, Value: made.Parameter.Value, Type: made.Parameter.Type})
	s.is(err, nil)
	c.scene(t).holds("sum", "6")
}

func (c *cloud) makesNoKeyWithoutATable(t *testing.T) {
	s := c.scene(t)
	for _, err := range s.everyUse(s.a) {
		s.fails(err, "cannot be used")
	}
	kit.Equal(t, c.role.Used()["ssm:PutParameter"], 0)
}

// loseAnswers lets the next writes through to the table, runs meanwhile, and breaks their connections.
func (c *cloud) loseAnswers(count int32, meanwhile func()) {
	var lost atomic.Int32
	c.onPut.Store(new(func(w http.ResponseWriter, pass func(http.ResponseWriter)) {
		if lost.Add(1) > count {
			pass(w)
			return
		}
		pass(httptest.NewRecorder())
		meanwhile()
		panic(http.ErrAbortHandler)
	}))
}

func (c *cloud) survivesLostAnswers(t *testing.T) {
	c.Create(t, c.Stack)
	s := c.scene(t)
	s.put(s.record("first use", ""))
	for _, lost := range []int32{1, 100} {
		c.loseAnswers(lost, func() {})
		record := s.put(s.record("1", "created"))
		c.loseAnswers(lost, func() {})
		record.Value = []byte("swapped")
		record = s.put(record)
		s.holds("1", "swapped")
		c.loseAnswers(lost, func() {})
		s.is(s.a.Delete(t.Context(), record), nil)
		s.lacks("1")
	}

	// If another writes before the retry, the update is not made a second time.
	c.loseAnswers(1, func() {
		if _, err := store.Update(t.Context(), s.b, s.key("sum"), time.Hour, increment); err != nil {
			t.Error(err)
		}
	})
	_, err := store.Update(t.Context(), s.a, s.key("sum"), time.Hour, increment)
	s.fails(err, "unknown")
	s.holds("sum", "2")

	c.onPut.Store(new(func(w http.ResponseWriter, _ func(http.ResponseWriter)) { w.WriteHeader(http.StatusBadGateway) }))
	_, err = s.a.Put(t.Context(), s.record("never written", ""))
	s.fails(err, "cannot be used")
}
