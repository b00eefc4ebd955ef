package change

import (
	"slices"
	"strconv"
	"strings"

	"specgate/internal/base/jsontree"
)

// Pointer reads a JSON Pointer (RFC 6901).
func Pointer(written *jsontree.Value) Path {
	steps := strings.Split(written.Text(), "/")[1:]
	for i, step := range steps {
		steps[i] = strings.NewReplacer("~1", "/", "~0", "~").Replace(step)
	}
	return steps
}

func (p Path) pointer() *jsontree.Value {
	var written strings.Builder
	for _, step := range p {
		written.WriteString("/" + strings.NewReplacer("~", "~0", "/", "~1").Replace(step))
	}
	return jsontree.NewString(written.String())
}

// reaches takes a position to stand for its whole list, since another writer may have moved the items.
func reaches(op *jsontree.Value, path Path, record *jsontree.Value) bool {
	return slices.ContainsFunc([]*jsontree.Value{op.Get("path"), op.Get("from")}, func(written *jsontree.Value) bool {
		target := Pointer(written)
		for i := range target {
			if target[:i].In(record).Kind() == jsontree.Array {
				return path.overlaps(target[:i])
			}
		}
		return written != nil && path.overlaps(target)
	})
}

func patched(record, ops *jsontree.Value) *jsontree.Value {
	for _, op := range ops.Items() {
		path, from := Pointer(op.Get("path")), Pointer(op.Get("from"))
		switch op.Get("op").Text() {
		case "add":
			record = inserted(record, path, op.Get("value"))
		case "copy":
			record = inserted(record, path, from.In(record))
		case "move":
			record = inserted(from.Set(record, nil), path, from.In(record))
		case "replace":
			record = path.Set(record, op.Get("value"))
		case "remove":
			record = path.Set(record, nil)
		}
	}
	return record
}

func inserted(record *jsontree.Value, path Path, value *jsontree.Value) *jsontree.Value {
	parent := path[:max(len(path)-1, 0)]
	list := parent.In(record)
	if list.Kind() != jsontree.Array || len(path) == 0 {
		return path.Set(record, value)
	}
	at, err := strconv.Atoi(path[len(parent)])
	if err != nil || at < 0 || at > len(list.Items()) {
		at = len(list.Items())
	}
	return parent.Set(record, jsontree.NewArray(slices.Insert(slices.Clone(list.Items()), at, value)...))
}
