package store

// Several processes share a folder. bbolt locks its file while it is open, so it is opened for each transaction.
// Every other file appears under its name only when it is whole.

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

const (
	databaseName = "records.db"
	lockPatience = 10 * time.Second
	// lockPause is shorter than bbolt's own, with which a busy process could keep another out for long.
	lockPause = 2 * time.Millisecond
	// damagePause follows a panic, which may leave a mapping behind.
	damagePause = 10 * time.Second
)

// The database's buckets. A row's key is its shelf, a slash and its id.
const (
	rowsBucket    = "rows"
	talliesBucket = "tallies"
	// foreignDownloadsBucket is empty. It says that the folder had downloads before it was a store, as a home has.
	foreignDownloadsBucket = "foreign downloads"
)

// folder is the back end of one machine.
type folder struct {
	path string
	now  func() time.Time

	// turn is full during a transaction. It is no mutex, since a test's clock stands still while one is awaited.
	turn         chan struct{}
	nextSweep    time.Time
	sweeper      *time.Timer
	damagedUntil time.Time
}

type tables struct{ rows, tallies *bbolt.Bucket }

func (f *folder) view(ctx context.Context, read func(tables) error) error {
	return f.transact(ctx, (*bbolt.DB).View, read)
}

func (f *folder) update(ctx context.Context, write func(tables) error) error {
	return f.transact(ctx, (*bbolt.DB).Update, write)
}

func (f *folder) transact(
	ctx context.Context, begin func(*bbolt.DB, func(*bbolt.Tx) error) error, work func(tables) error,
) (err error) {
	deadline := time.Now().Add(lockPatience)
	f.turn <- struct{}{}
	defer func() { <-f.turn }()
	if f.now().Before(f.damagedUntil) {
		return errDamaged
	}
	// bbolt panics on a damaged page, and faults on a file that was cut short.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			f.damagedUntil = f.now().Add(damagePause)
			err = fmt.Errorf("%w: %s: %v", errDamaged, databaseName, cause)
		}
	}()
	db, err := f.openDatabase(ctx, deadline)
	if err != nil {
		return err
	}
	defer db.Close()
	f.sweepIfDue(db)
	return begin(db, func(tx *bbolt.Tx) error { return work(tablesOf(tx)) })
}

func tablesOf(tx *bbolt.Tx) tables {
	return tables{tx.Bucket([]byte(rowsBucket)), tx.Bucket([]byte(talliesBucket))}
}

func (f *folder) openDatabase(ctx context.Context, deadline time.Time) (*bbolt.DB, error) {
	path := filepath.Join(f.path, databaseName)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if err := f.createOnce(databaseName, f.makeDatabase); err != nil {
			return nil, err
		}
	}
	for ctx.Err() == nil {
		db, err := openIfFree(path)
		switch {
		case errors.Is(err, bolterrors.ErrInvalid), errors.Is(err, bolterrors.ErrChecksum):
			return nil, fmt.Errorf("%w: %s: %w", errDamaged, path, err)
		case !errors.Is(err, bolterrors.ErrTimeout):
			return db, err
		case time.Now().After(deadline):
			return nil, fmt.Errorf("%w: another process holds %s", errBusy, path)
		}
		time.Sleep(lockPause)
	}
	return nil, ctx.Err()
}

func openIfFree(path string) (*bbolt.DB, error) {
	var opening *os.File
	defer func() {
		if opening != nil {
			abandon(opening)
		}
	}()
	db, err := bbolt.Open(path, 0o600, &bbolt.Options{
		Timeout: time.Nanosecond,
		OpenFile: func(name string, flag int, mode fs.FileMode) (_ *os.File, err error) {
			opening, err = os.OpenFile(name, flag&^os.O_CREATE, mode)
			return opening, err
		},
	})
	opening = nil
	return db, err
}

func (f *folder) makeDatabase(file *os.File) error {
	buckets := []string{rowsBucket, talliesBucket}
	if _, err := os.Lstat(filepath.Join(f.path, Downloads)); err == nil {
		buckets = append(buckets, foreignDownloadsBucket)
	}
	db, err := bbolt.Open(file.Name(), 0o600, nil)
	if err != nil {
		return err
	}
	return errors.Join(db.Update(func(tx *bbolt.Tx) error {
		for _, name := range buckets {
			if _, err := tx.CreateBucket([]byte(name)); err != nil {
				return err
			}
		}
		return nil
	}), db.Close())
}
