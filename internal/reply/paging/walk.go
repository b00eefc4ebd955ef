package paging

// A row is left out of a walk only if it surely came before: by its id, or else by all of its content where that
// holds something like a key. Once two rows of one page are alike in that, it tells no rows apart any more.

import (
	"bytes"
	"hash/maphash"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/reply/redact"
)

const listChanged = "The list changed while it was read, so items may be missing or out of date."

// walk remembers the rows of a walk through every page. Its methods accept nil, which remembers nothing.
type walk struct {
	// items is the path of the list that the caller chose, or "".
	items string
	seed  maphash.Seed
	seen  map[uint64]struct{}
	// idsRepeat and contentRepeats say that one page had two rows alike.
	idsRepeat, contentRepeats bool
	lastID                    field
}

func newWalk(items string) *walk {
	return &walk{items: items, seed: maphash.MakeSeed(), seen: map[uint64]struct{}{}}
}

func (w *walk) chosenItems() string {
	if w == nil {
		return ""
	}
	return w.items
}

func (w *walk) lastSeenID() field {
	if w == nil {
		return field{}
	}
	return w.lastID
}

// pageRows are those of one page, as a walk sees them.
type pageRows struct {
	first []byte
	// hashes are of each row's id and content.
	hashes map[uint64]struct{}
	// known counts the rows that came on an earlier page, and repeated holds them.
	known    int
	repeated repeats
	// mayRepeat says that the first row equals an earlier one, and has nothing to show whether it is the same.
	mayRepeat bool
}

// repeats holds rows by their JSON.
type repeats map[string]bool

func (r *reading) lastRow() (last []byte) {
	if r.rows.first == nil {
		return nil
	}
	for item := range r.list.items(r.Body) {
		last = item
	}
	return last
}

// readRows compares the page's rows with those that the walk has seen.
func (r *reading) readRows() pageRows {
	var page pageRows
	w := r.at.walk
	if w == nil && !r.takesPosition() && r.at.IsFirst() {
		return page
	}
	for item := range r.list.items(r.Body) {
		page.first = item
		break
	}
	if w == nil {
		return page
	}
	page.hashes, page.repeated = make(map[uint64]struct{}, 2*r.list.Count), repeats{}
	ids := make([]uint64, 0, r.list.Count)
	for item := range r.list.items(r.Body) {
		id, content := w.hashOfID(r.idOf(item), item), maphash.Bytes(w.seed, item)
		w.idsRepeat = w.idsRepeat || id != 0 && has(page.hashes, id)
		w.contentRepeats = w.contentRepeats || has(page.hashes, content)
		page.hashes[id], page.hashes[content], ids = struct{}{}, struct{}{}, append(ids, id)
	}
	index := 0
	for item := range r.list.items(r.Body) {
		id, isEqual := ids[index], !w.contentRepeats && has(w.seen, maphash.Bytes(w.seed, item))
		switch {
		case id != 0 && !w.idsRepeat && has(w.seen, id), isEqual && hasKey(item):
			page.known, page.repeated[string(item)] = page.known+1, true
		case isEqual && index == 0:
			page.mayRepeat = true
		}
		index++
	}
	return page
}

func has(set map[uint64]struct{}, hash uint64) bool {
	_, found := set[hash]
	return found
}

// hashOfID returns 0 for a row without an id. A list of several types may use an id once for each.
func (w *walk) hashOfID(id, item []byte) uint64 {
	if id == nil {
		return 0
	}
	var h maphash.Hash
	h.SetSeed(w.seed)
	_ = h.WriteByte('#') // a hash takes every write
	_, _ = h.Write(id)
	for part := range jsontree.CompactParts(item) {
		if string(part.Name) == `"type"` || string(part.Name) == `"_index"` {
			_, _ = h.Write(part.Value)
		}
	}
	return h.Sum64()
}

func (w *walk) remember(page pageRows, lastID field) {
	if w == nil {
		return
	}
	for hash := range page.hashes {
		w.seen[hash] = struct{}{}
	}
	if lastID.value != nil {
		lastID.value = bytes.Clone(lastID.value)
		w.lastID = lastID
	}
}

// noteRepeats tells rows that our own step asked for twice from those that show a change.
func (r *reading) noteRepeats(h *history) {
	switch {
	case r.rows.mayRepeat:
		r.doubt("A page began with an item equal to an earlier one. The items have no id, so both are kept.")
	case r.rows.known == 0, r.at.way == byLastID && r.rows.known == 1: // some APIs begin at the id, and not after it
	case r.at.way == byOffset && (h.filtered || h.lastLength != full):
		h.filtered = true
	default:
		h.changed = true
	}
}

// WithoutRepeats returns the page's array, or what is left of it, without the rows that an earlier page had.
func (p Page) WithoutRepeats(array []byte) []byte {
	if len(p.repeated) == 0 {
		return array
	}
	out := []byte{'['}
	for item := range jsontree.CompactParts(array) {
		if !p.repeated[string(item.Value)] {
			out = append(jsontree.AppendComma(out), item.Value...)
		}
	}
	return append(out, ']')
}

// idOf returns the JSON of an item's id, or nil.
func (s *Style) idOf(item []byte) (id []byte) {
	for part := range jsontree.CompactParts(item) {
		switch {
		case part.Name == nil:
			return nil
		case string(part.Value) == "null" || string(part.Value) == `""` || redact.Count(part.Value) > 0:
		case string(part.Name) == `"id"`:
			return part.Value
		case id == nil && endsInID(part.Name) && s.isIDName(text.Fold(jsontree.Unquote(part.Name))):
			id = part.Value
		}
	}
	return id
}

func endsInID(quoted []byte) bool {
	return len(quoted) >= len(`"id"`) && bytes.EqualFold(quoted[len(quoted)-len(`id"`):], []byte(`id"`))
}

// isIDName knows id, uuid, and ticket_id on the path of tickets.
func (s *Style) isIDName(name string) bool {
	owner, isID := strings.CutSuffix(name, "id")
	return isID && (among(owner, []string{"", "uu", "gu", "g"}) || !s.namesOne && s.nouns.match(owner) == sameNoun)
}

// hasKey reports whether a row has a field that would differ between two things, and has lost nothing to redaction.
func hasKey(item []byte) bool {
	if item[0] != '{' || redact.Count(item) > 0 {
		return false
	}
	for part := range jsontree.CompactParts(item) {
		if endsInID(part.Name) || among(text.Fold(jsontree.Unquote(part.Name)), recordNames, keyedNames) {
			return true
		}
	}
	return false
}

// keyedNames hold a row's key, or the object that has it.
var keyedNames = []string{"node", "metadata", "url", "href", "self", "sha", "sku", "path", "number", "arn", "cursor"}
