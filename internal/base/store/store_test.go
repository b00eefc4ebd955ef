package store_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"specgate/internal/base/store"
	"specgate/test/kit"
)

func TestWithNoStoreEveryUseNamesTheSetting(t *testing.T) {
	none := store.New(store.Options{})
	s := scene{t, none, none, &store.Clock{}}
	kit.Equal(t, none.IsSet(), false)
	for _, err := range s.everyUse(none) {
		s.is(err, store.ErrNoStore)
		s.fails(err, "has none")
	}
}

func (s scene) everyUse(instance *store.Store) []error {
	ctx, errs := s.Context(), make([]error, 9)
	_, errs[0] = instance.Get(ctx, s.key("1"))
	_, errs[1] = instance.Put(ctx, s.record("2", ""))
	errs[2] = instance.Delete(ctx, store.Record{Key: s.key("1")})
	_, errs[3] = instance.List(ctx, s.Name(), "note")
	_, errs[4] = store.Update(ctx, instance, s.key("1"), time.Hour, increment)
	_, errs[5] = instance.Sealer(ctx)
	_, errs[6] = instance.PutFile(ctx, s.file("1"), noise(1))
	_, _, errs[7] = instance.OpenFile(ctx, s.key("1"))
	_, errs[8] = instance.ListFiles(ctx, s.Name(), "note")
	return errs
}

func TestAPutDoesNotCountWhatIsKept(t *testing.T) {
	s := scene{t, store.InMemory(), nil, &store.Clock{}}
	s.b = s.a.Follow(s.clock)
	listings := s.a.CountListings()
	for i := range 20_000 {
		s.put(s.record(fmt.Sprint(i), "small"))
	}
	kit.Equal(t, listings.Load(), 1)
	for range 100 {
		s.cannotPut(s.record("more", ""), store.ErrFull)
	}
	kit.Equal(t, listings.Load(), 2)
}

func TestALocationIsReadAsPeopleTypeIt(t *testing.T) {
	home := t.TempDir()
	t.Chdir(home)
	both := store.Location{Table: "My-Table_1", Bucket: "my.bucket"}
	for written, want := range map[string]store.Location{
		"Memory":                                {Memory: true},
		"NONE":                                  {},
		"kept/":                                 {Folder: filepath.Join(home, "kept")},
		"./memory":                              {Folder: filepath.Join(home, "memory")},
		"/var/a:b,c":                            {Folder: "/var/a:b,c"},
		"dynamodb:My-Table_1,s3:my.bucket":      both,
		"S3://my.bucket/, DynamoDB: My-Table_1": both,
	} {
		got, err := store.ParseLocation(written)
		kit.Equal(t, fmt.Sprint(got, err), fmt.Sprint(want, nil))
	}
	for _, written := range []string{
		"dynamodb:table", "s3:bucket", "dynamodb:,s3:", "dynamodb:a,dynamodb:b", "dynamodb:a,s3:b/c", "dynamo:a,s3:b",
		"dynamodb:a,s3:b,s3:c", "redis://host", "dynamodb", "true",
	} {
		_, err := store.ParseLocation(written)
		kit.Contains(t, fmt.Sprint(written, err), "dynamodb:TABLE,s3:BUCKET")
	}
}

// BenchmarkSwap shows a swap in a folder beside few and many other records.
func BenchmarkSwap(b *testing.B) {
	for _, kept := range []int{10, 5000} {
		b.Run(fmt.Sprint(kept, " kept"), func(b *testing.B) {
			instance := inFolder(b.TempDir())
			var record store.Record
			put := func(next store.Record) {
				var err error
				if record, err = instance.Put(b.Context(), next); err != nil {
					b.Fatal(err)
				}
			}
			for i := range kept {
				put(store.Record{Key: store.Key{ID: fmt.Sprint(i)}, Value: make([]byte, 500)})
			}
			for b.Loop() {
				put(record)
			}
		})
	}
}
