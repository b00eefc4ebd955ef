package file

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"time"

	"specgate/internal/base/store"
	"specgate/internal/base/text"
)

// Ask is a file that a call waits for. It belongs to that call's tool and arguments, so the file goes nowhere else.
type Ask struct {
	ID string `json:"id"`
	// What is in the model's words.
	What string `json:"what"`
	// Tool and Request say where the file will be sent, and Arguments with what.
	Tool      string `json:"tool"`
	Request   string `json:"request"`
	Arguments string `json:"arguments"`
	// Made is zero until the person has been asked.
	Made time.Time `json:"made"`
	// Handle is set once they have chosen.
	Handle   string `json:"handle,omitempty"`
	Declined bool   `json:"declined,omitempty"`
}

const (
	askKind = "file-ask"
	// AskLife is how long a call waits for a file, and then the file for its call.
	AskLife = time.Hour
)

// ErrSettled is for an Ask that has had its answer.
var ErrSettled = errors.New("a file was chosen already, or refused")

// IsOpen reports whether the person has yet to answer.
func (a Ask) IsOpen() bool { return a.Handle == "" && !a.Declined }

func (s Shelf) askKey(id string) store.Key { return store.Key{Owner: s.owner, Kind: askKind, ID: id} }

// recall returns the ask for a place in a call, as far as it has come.
func (s Shelf) recall(ctx context.Context, call Call, at, what string) (Ask, error) {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %s", call.Tool, at, call.Arguments.Canonical()))
	id := hex.EncodeToString(sum[:16])
	ask, err := s.FindAsk(ctx, id)
	switch {
	case errors.Is(err, store.ErrNotFound):
		return Ask{ID: id, What: text.Clip(text.Line(what), 200), Tool: call.Tool}, nil
	case err == nil && ask.IsOpen() && s.UsesBucket():
		return s.Collect(ctx, ask)
	case err != nil || ask.Handle == "":
		return ask, err
	}
	if _, err := s.Find(ctx, ask.Handle); errors.Is(err, ErrNotFound) { // They have deleted it since.
		ask.Handle, ask.Declined = "", true
	}
	return ask, nil
}

// FindAsk returns an ask, or store.ErrNotFound.
func (s Shelf) FindAsk(ctx context.Context, id string) (Ask, error) {
	return store.Load[Ask](ctx, s.Store, s.askKey(id))
}

// Asks returns those that have not expired.
func (s Shelf) Asks(ctx context.Context) ([]Ask, error) {
	return store.LoadAll[Ask](ctx, s.Store, s.owner, askKind)
}

// PutAsk puts a new ask on the person's page.
func (s Shelf) PutAsk(ctx context.Context, ask Ask) error {
	ask.Made = time.Now()
	_, err := store.Update(ctx, s.Store, s.askKey(ask.ID), AskLife, func(kept *Ask, found bool) error {
		if !found {
			*kept = ask
		}
		return nil
	})
	return err
}

// EndAsk forgets an ask, so that the same call asks anew.
func (s Shelf) EndAsk(ctx context.Context, ask Ask) error {
	return s.Store.Delete(ctx, store.Record{Key: s.askKey(ask.ID)})
}

// Give answers an ask with a file.
func (s Shelf) Give(ctx context.Context, ask Ask, f File, content io.Reader) (Ask, error) {
	f.From, f.Size, f.MayHoldMarker = FromPerson, UnknownSize, true
	f, err := s.Put(ctx, f, content)
	if err != nil {
		return ask, err
	}
	ask, err = s.settle(ctx, ask, func(a *Ask) { a.Handle = f.Handle })
	if errors.Is(err, ErrSettled) {
		_ = s.Delete(ctx, f) // or else when it expires
	}
	return ask, err
}

// Decline answers an ask with no file.
func (s Shelf) Decline(ctx context.Context, ask Ask) error {
	_, err := s.settle(ctx, ask, func(a *Ask) { a.Declined = true })
	return err
}

func (s Shelf) settle(ctx context.Context, ask Ask, answer func(*Ask)) (Ask, error) {
	return store.Update(ctx, s.Store, s.askKey(ask.ID), AskLife, func(kept *Ask, found bool) error {
		if !found || !kept.IsOpen() {
			return ErrSettled
		}
		answer(kept)
		return nil
	})
}

// IsAnswered reports whether the call that waits is worth making again.
func (s Shelf) IsAnswered(ctx context.Context, ask Ask) bool {
	ask, err := s.FindAsk(ctx, ask.ID)
	return err == nil && (!ask.IsOpen() || s.HasArrived(ctx, ask))
}

// UsesBucket reports whether a browser sends its file to the bucket, from which it is collected.
func (k *Keeper) UsesBucket() bool { return k.Serverless && k.Store.HasBucket() }

// uploadKey differs each time that a call asks, so that no earlier form can answer.
func (s Shelf) uploadKey(ask Ask) store.Key { return s.askKey(fmt.Sprint(ask.ID, ask.Made.UnixNano())) }

// BucketForm returns the form that sends an ask's file to the bucket, and then leads to next.
func (s Shelf) BucketForm(ctx context.Context, ask Ask, next string) (store.Form, error) {
	return s.Store.UploadForm(ctx, s.uploadKey(ask), next)
}

// HasArrived reports whether a file lies in the bucket, not yet collected.
func (s Shelf) HasArrived(ctx context.Context, ask Ask) bool {
	found := errors.New("it is there")
	look := func(string, io.Reader) error { return found }
	return s.UsesBucket() && errors.Is(s.Store.TakeUpload(ctx, s.uploadKey(ask), look), found)
}

// Collect answers an open ask with the file in the bucket, if one has come. Its form can then replace it no more.
func (s Shelf) Collect(ctx context.Context, ask Ask) (Ask, error) {
	err := s.Store.TakeUpload(ctx, s.uploadKey(ask), func(name string, content io.Reader) (err error) {
		ask, err = s.Give(ctx, ask, Named(name, ""), content)
		return err
	})
	if errors.Is(err, store.ErrNotFound) || errors.Is(err, ErrSettled) {
		return ask, nil
	}
	return ask, err
}
