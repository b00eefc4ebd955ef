// Package store is the one place that keeps anything: small records that are swapped atomically, and files.
//
// A back end sees only rows. A row's owner and id are keyed digests, and its value is sealed together with its place,
// version and expiry, so that none of them can be changed or moved unnoticed. What has expired does not exist,
// whether or not the back end has removed it yet.
package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"specgate/internal/base/seal"
	"specgate/internal/base/secret"
)

// MaxValue is the size of the largest Value. What is larger is a file.
const MaxValue = 256 << 10

// maxID keeps a record within what DynamoDB takes.
const maxID = 64 << 10

// These errors come wrapped. Any other names SPECGATE_STORE, and is fit for a model to read.
var (
	ErrNotFound = errors.New("it is not in the store, or has expired")
	ErrConflict = errors.New("it was changed in the store meanwhile")
	ErrFull     = errors.New("the store (SPECGATE_STORE) has no more room for you; there is more as older things expire")
	ErrTooLarge = errors.New("it is too large for the store (SPECGATE_STORE)")
	ErrNoStore  = errors.New("this needs a store, and the server has none: its operator can set SPECGATE_STORE")
)

// Key names a record or a file. Each part is any text. Kinds are constants, since an owner is bounded in each.
type Key struct{ Owner, Kind, ID string }

// Record is a small value.
type Record struct {
	Key
	Value []byte
	// Expires is zero for never. It is kept to the millisecond.
	Expires time.Time
	// Version changes with each Put. It is empty for a record that must not exist yet.
	Version string
}

// Options say where a Store is.
type Options struct {
	Location Location
	// Key is unset where the store makes its own.
	Key secret.Source
	// ReadParameters supplies a key that is a parameter. Nil means SSM.
	ReadParameters secret.Reader
	// Log receives the causes of failures, which may name paths and accounts. Nil discards them.
	Log *slog.Logger
}

// Store opens nothing until it is first needed. It is safe for concurrent use.
type Store struct {
	location Location
	// back is nil where there is no store.
	back   backEnd
	key    func(context.Context) (string, error)
	limit  usage
	log    *slog.Logger
	now    func() time.Time
	queues queues
	full   refusals

	mu sync.Mutex
	// checkedKey is known to be the one that the store was made with.
	checkedKey secret.Value
	sealer     seal.Sealer
}

// New returns a Store. With the zero Options there is no store, and every use fails with ErrNoStore.
func New(options Options) *Store {
	s := &Store{
		location: options.Location, limit: usage{maxBlocks, maxFileBytes}, now: time.Now,
		log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)),
	}
	now := func() time.Time { return s.now() }
	key, read := options.Key, options.ReadParameters
	if read == nil {
		read = secret.SSM()
	}
	switch at := options.Location; {
	case at.Folder != "":
		f := &folder{path: at.Folder, now: now, turn: make(chan struct{}, 1)}
		s.back, s.key = f, f.ownKey
	case at.Memory:
		s.back, s.limit.fileBytes = newMemory(now), memoryRoom/2
		key = secret.Source{Given: secret.New(newKey())}
	case at.Table != "":
		c := newCloud(at, now)
		s.back, read = c, c.makingKey(read)
		if !key.IsSet() {
			key.Parameter = c.keyParameter()
		}
	}
	if key.IsSet() {
		s.key = s.keyFrom(key, read)
	}
	return s
}

// IsSet reports whether there is a store.
func (s *Store) IsSet() bool { return s.back != nil }

// Folder returns the store's path, or "" if it is no folder. The folder may not exist yet.
func (s *Store) Folder() string { return s.location.Folder }

// Get returns a record, or ErrNotFound.
func (s *Store) Get(ctx context.Context, key Key) (Record, error) {
	sealer, err := s.open(ctx)
	if err != nil {
		return Record{}, err
	}
	found, err := s.back.get(ctx, placeOf(sealer, key))
	if err != nil {
		return Record{}, s.explain(err)
	}
	if !found.isLive(s.now()) {
		return Record{}, ErrNotFound
	}
	record, err := found.unseal(sealer, key.Owner, key.Kind)
	return record, s.explain(err)
}

// Put writes a record if the stored one still has its Version, and returns it with the new one. Otherwise it fails
// with ErrConflict. Only a new record can meet ErrFull. After any other error the write may or may not have happened.
func (s *Store) Put(ctx context.Context, record Record) (Record, error) { return s.put(ctx, record, 0) }

func (s *Store) put(ctx context.Context, record Record, fileBytes int64) (Record, error) {
	if len(record.Value) > MaxValue || len(record.ID) > maxID {
		return Record{}, fmt.Errorf("%w: a record holds %d KiB", ErrTooLarge, MaxValue>>10)
	}
	sealer, err := s.open(ctx)
	if err != nil {
		return Record{}, err
	}
	previous := record.Version
	record.Version = rand.Text()
	next := sealRow(sealer, record, fileBytes)
	if previous == "" {
		err = s.makeRoom(ctx, next)
	}
	if err == nil {
		err = s.back.swap(ctx, next, previous)
	}
	if err != nil {
		return Record{}, s.explain(err)
	}
	record.Expires = next.expiry()
	return record, nil
}

// Delete removes a record if it still has its Version, and else fails with ErrConflict: of many, one succeeds.
// With no Version it removes whatever is there, if anything.
func (s *Store) Delete(ctx context.Context, record Record) error {
	sealer, err := s.open(ctx)
	if err != nil {
		return err
	}
	at := placeOf(sealer, record.Key)
	s.full.forget(at.shelf)
	return s.explain(s.back.remove(ctx, at, record.Version))
}

// List returns an owner's records of one kind, in the order of their ids.
func (s *Store) List(ctx context.Context, owner, kind string) ([]Record, error) {
	sealer, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := s.liveRows(ctx, shelfOf(sealer, owner, kind))
	if err != nil {
		return nil, s.explain(err)
	}
	records := make([]Record, len(rows))
	for i, found := range rows {
		if records[i], err = found.unseal(sealer, owner, kind); err != nil {
			return nil, s.explain(err)
		}
	}
	slices.SortFunc(records, func(a, b Record) int { return cmp.Compare(a.ID, b.ID) })
	return records, nil
}

func (s *Store) liveRows(ctx context.Context, shelf string) ([]row, error) {
	rows, err := s.back.list(ctx, shelf)
	now := s.now()
	return slices.DeleteFunc(rows, func(r row) bool { return !r.isLive(now) }), err
}

// Sealer returns a key that every instance has, and that lasts as long as the store. Keep uses apart by their scope.
func (s *Store) Sealer(ctx context.Context) (seal.Sealer, error) {
	sealer, err := s.open(ctx)
	return sealer.For("others"), err
}
