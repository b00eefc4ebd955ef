package file

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"specgate/internal/base/store"
)

func TestAFileThatChangesAfterItWasNamedIsNeverSentWhole(t *testing.T) {
	shelf := (&Keeper{Store: store.New(store.Options{Location: store.Location{Memory: true}}), IsLocal: true, Folder: t.TempDir()}).Of("ada")
	write := func(content string) {
		if err := os.WriteFile(filepath.Join(shelf.Folder, "a.txt"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	write("pay 100")
	named, err := shelf.byPath(t.Context(), "a.txt")
	if _, again := shelf.repin(t.Context(), named.String()); err != nil || again != nil {
		t.Fatal(err, again)
	}
	for _, changed := range []string{"pay 900", "pay"} {
		write(changed)
		if _, err := shelf.repin(t.Context(), named.String()); !errors.Is(err, errChanged) {
			t.Errorf("a plan's upload of %q gives %v", changed, err)
		}
		content, _ := named.open(t.Context())
		if sent, err := io.ReadAll(content); !errors.Is(err, errChanged) || len(sent) >= len("pay 100") {
			t.Errorf("%q is sent, with %v", sent, err)
		}
		_ = content.Close()
	}
}

func TestWatchFindsWhatLiesAcrossTwoReads(t *testing.T) {
	found := errors.New("found")
	for _, at := range []int{0, 16*overlap - 3, 31*overlap - 3, 40 * overlap} {
		content := iotest.OneByteReader(strings.NewReader(strings.Repeat(".", at) + "secret"))
		_, err := io.ReadAll(Watch(content, func(data []byte) bool { return bytes.Contains(data, []byte("secret")) }, found))
		if !errors.Is(err, found) {
			t.Errorf("at %d: %v", at, err)
		}
	}
}

func TestOnePersonHasOnlySoManyFiles(t *testing.T) {
	keeper := &Keeper{Store: store.New(store.Options{Location: store.Location{Memory: true}})}
	for range MaxFiles {
		stored := store.File{Key: keeper.Of("ada").key(newHandle()), About: []byte("{}"), Expires: time.Now().Add(Life)}
		if _, err := keeper.Store.PutFile(t.Context(), stored, strings.NewReader("")); err != nil {
			t.Fatal(err)
		}
	}
	for person, want := range map[string]error{"ada": ErrFull, "bob": nil} {
		if _, err := keeper.Of(person).Put(t.Context(), Named("a", ""), strings.NewReader("a")); !errors.Is(err, want) {
			t.Errorf("%s got %v", person, err)
		}
	}
}
