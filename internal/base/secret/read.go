package secret

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
)

// reading is what SSM said of the parameters.
type reading struct {
	values map[string]string
	// refused are the names that may not be read. Any other that has no value does not exist.
	refused []string
}

// readAll returns an error that matches ErrRefused beside a reading that holds for the other names. One name is
// enough for SSM to refuse a whole request, so each is asked for again alone, if a part could serve.
func (s *Store) readAll(ctx context.Context, partServes bool) (reading, error) {
	values, err := s.read(ctx, s.parameters)
	r := reading{values: map[string]string{}}
	maps.Copy(r.values, values)
	if !errors.Is(err, ErrRefused) {
		return r, err
	}
	unread := slices.DeleteFunc(slices.Clone(s.parameters), func(name string) bool { return values[name] != "" })
	if !partServes || len(unread) == 1 {
		r.refused = unread
		return r, err
	}
	read, errs := make([]map[string]string, len(unread)), make([]error, len(unread))
	var group sync.WaitGroup
	for i, name := range unread {
		group.Go(func() { read[i], errs[i] = s.read(ctx, []string{name}) })
	}
	group.Wait()
	for i, name := range unread {
		maps.Copy(r.values, read[i])
		if errors.Is(errs[i], ErrRefused) {
			r.refused = append(r.refused, name)
		} else if errs[i] != nil {
			return r, errs[i]
		}
	}
	return r, errors.Join(errs...)
}

// ErrMissing marks a parameter that SSM does not have. Its older value serves no longer.
var ErrMissing = errors.New("missing or empty")

// Missing returns the error for a parameter that has no value.
func Missing(parameter string) error {
	return fmt.Errorf("the parameter %s is %w", parameter, ErrMissing)
}
