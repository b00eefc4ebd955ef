package store

import (
	"context"
	"sync/atomic"
	"time"
)

func InMemory() *Store { return New(Options{Location: Location{Memory: true}}) }

// Clock is the time of the stores that follow it.
type Clock struct{ ahead atomic.Int64 }

func (c *Clock) Now() time.Time       { return time.Now().Add(time.Duration(c.ahead.Load())) }
func (c *Clock) Pass(d time.Duration) { c.ahead.Add(int64(d)) }

func (s *Store) Follow(c *Clock) *Store { s.now = c.Now; return s }

func (s *Store) Limit(blocks, fileBytes int64) { s.limit = usage{blocks, fileBytes} }

func (s *Store) LimitMemory(bytes int) { s.back.(*memory).room = bytes }

// Twin is another instance on the same memory.
func (s *Store) Twin() *Store {
	return &Store{back: s.back, key: s.key, limit: s.limit, log: s.log, now: s.now}
}

// Row is what a back end holds.
type Row struct {
	Sealed  []byte
	Expires int64
}

// Alter changes a row behind the store's back. The zero Key is the store's mark.
func (s *Store) Alter(ctx context.Context, key Key, change func(*Row)) error {
	at := markPlace
	if key != (Key{}) {
		at = placeOf(s.sealer, key)
	}
	r, err := s.back.get(ctx, at)
	if err != nil {
		return err
	}
	altered := Row{r.sealed, r.expires}
	change(&altered)
	r.sealed, r.expires = altered.Sealed, altered.Expires
	return s.back.swap(ctx, r, r.version)
}

// CountListings counts how often a shelf is read whole.
func (s *Store) CountListings() *atomic.Int32 {
	counting := &countingBackEnd{backEnd: s.back}
	s.back = counting
	return &counting.listings
}

type countingBackEnd struct {
	backEnd
	listings atomic.Int32
}

func (c *countingBackEnd) list(ctx context.Context, shelf string) ([]row, error) {
	c.listings.Add(1)
	return c.backEnd.list(ctx, shelf)
}
