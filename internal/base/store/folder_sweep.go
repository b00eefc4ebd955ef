package store

// A store may be put in a folder that has other things, so only what is known to be its own is removed.

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"go.etcd.io/bbolt"
)

const (
	sweepInterval = 10 * time.Minute
	downloadLife  = 24 * time.Hour
	partLife      = time.Hour
)

// sweepIfDue needs f.turn. It removes what has expired: at a process's first use of the folder, and from then on at
// intervals. What it fails to remove is left for the next time.
func (f *folder) sweepIfDue(db *bbolt.DB) {
	now := f.now()
	if now.Before(f.nextSweep) {
		return
	}
	f.nextSweep = now.Add(sweepInterval)
	if f.sweeper == nil {
		f.sweeper = time.AfterFunc(sweepInterval, f.sweepIdle)
	}
	f.sweeper.Reset(sweepInterval)

	f.removeFiles(blobsName, func(file fs.FileInfo) bool {
		expires, isBlob := blobExpiry(file.Name())
		return isBlob && expires <= now.Unix()
	})
	f.removeFiles(partsName, func(file fs.FileInfo) bool {
		return strings.HasPrefix(file.Name(), partPrefix) && now.Sub(file.ModTime()) > partLife
	})
	_ = db.Update(func(tx *bbolt.Tx) error {
		if tx.Bucket([]byte(foreignDownloadsBucket)) == nil {
			f.removeFiles(Downloads, func(file fs.FileInfo) bool { return now.Sub(file.ModTime()) > downloadLife })
		}
		return tablesOf(tx).sweep(now)
	})
}

// blobExpiry reads a name that blob.name gave.
func blobExpiry(name string) (expires int64, isBlob bool) {
	seconds, id, _ := strings.Cut(name, "-")
	expires, err := strconv.ParseInt(seconds, 10, 64)
	return expires, err == nil && len(id) >= 26 && strings.Trim(id, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

// sweepIdle does not bring back a folder that was deleted.
func (f *folder) sweepIdle() {
	if _, err := os.Stat(filepath.Join(f.path, databaseName)); err == nil {
		_ = f.view(context.Background(), func(tables) error { return nil })
	}
}

func (f *folder) removeFiles(subfolder string, isOld func(fs.FileInfo) bool) {
	entries, _ := os.ReadDir(filepath.Join(f.path, subfolder))
	for _, entry := range entries {
		if file, err := entry.Info(); err == nil && isOld(file) {
			_ = os.Remove(filepath.Join(f.path, subfolder, entry.Name()))
		}
	}
}

func (t tables) sweep(now time.Time) error {
	err := deleteWhere(t.rows, func(key, data []byte) bool { return !decodeRow(key, data).isLive(now) })
	if err != nil {
		return err
	}
	return deleteWhere(t.tallies, func(shelf, _ []byte) bool {
		prefix := place{shelf: string(shelf)}.bytes()
		first, _ := t.rows.Cursor().Seek(prefix)
		return !bytes.HasPrefix(first, prefix)
	})
}

// deleteWhere deletes afterwards, since a cursor loses its place in a bucket that changes.
func deleteWhere(bucket *bbolt.Bucket, isDead func(key, data []byte) bool) error {
	var dead []string
	cursor := bucket.Cursor()
	for key, data := cursor.First(); key != nil; key, data = cursor.Next() {
		if isDead(key, data) {
			dead = append(dead, string(key))
		}
	}
	for _, key := range dead {
		if err := bucket.Delete([]byte(key)); err != nil {
			return err
		}
	}
	return nil
}
