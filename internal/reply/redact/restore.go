package redact

// A secret goes back only to the place that it was taken from, only once, and only if it is hidden there again.
// So a write can keep a secret, and can never bring it to light.

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/openapi/spec"
)

// Write is a body that is about to be sent, with the record that it changes.
type Write struct {
	Body *jsontree.Value
	// Stored is the API's answer to a read of the record, as it came.
	Stored Answer
	// Route is the path of that read, whose nouns may name an envelope.
	Route string
	// Merges says that a field which the body leaves out keeps its value.
	Merges bool
	// Fields are those that the body can have, or nil for any.
	Fields []string
	// Elsewhere has the path in Stored of each of those that the spec puts in another place there.
	Elsewhere map[string][]string
}

// Restored is a body with the stored secrets in the places of its markers.
type Restored struct {
	// Body may be sent to the API, and to nothing else.
	Body *jsontree.Value
	// NewAddress is the dotted path of a URL or host that changes beside a restored secret, or "".
	NewAddress string

	values []string
}

// Hiding returns a Redactor that also knows the restored values, which the API's answer may repeat anywhere.
func (restored *Restored) Hiding(r *Redactor) *Redactor { return r.knowing(restored.values) }

// RestoreError says why the marker at a place cannot be replaced. It holds nothing of the stored record.
type RestoreError struct {
	Path   []string
	Reason error
}

func (e *RestoreError) Error() string { return fmt.Sprintf("%s: %v", path(e.Path), e.Reason) }
func (e *RestoreError) Unwrap() error { return e.Reason }

var (
	errMasked   = errors.New("the API gives only a mask of it")
	errHashed   = errors.New("the API gives only a hash of it, and may hash that again")
	errNoSecret = errors.New("the stored record has no secret in that place")
	errNewItem  = errors.New("its item is not one of the stored list by id, name or content")
	errNewLine  = errors.New("its line is not as it is stored")
	errExposed  = errors.New("after this change the secret would no longer be hidden")
)

// Restore puts the stored values back. Its error is a *RestoreError. It changes nothing of the write.
func (r *Redactor) Restore(ctx context.Context, w Write) (*Restored, error) {
	v := r.newVault(ctx, w.Stored)
	record, asStored := w.align(v.tagged)
	rs := &restorer{vault: v, placed: map[*jsontree.Value]placement{}}
	body, err := rs.value(w.Body, record, nil)
	if err != nil {
		return nil, err
	}
	asRead := asStored(body)
	again := jsonAnswer(asRead, w.Stored.Marks)
	if !v.isJSON {
		again.Header.Set("Content-Type", spec.Essence(w.Stored.Header.Get("Content-Type"))+"; charset=utf-8")
		again.Body = []byte(asRead.Text())
	}
	second := r.newVault(ctx, again)
	if exposed := rs.exposed(asRead, second.tagged, second); exposed != nil {
		return nil, exposed.refuse(errExposed)
	}
	moves := addressFinder{vault: v, merges: w.Merges}.compare(w.Body, record, "", nil)
	return &Restored{Body: body, NewAddress: moves.besideSecret, values: rs.values}, nil
}

// jsonAnswer returns a value as an API would give it.
func jsonAnswer(value *jsontree.Value, marks *spec.Marks) Answer {
	header := http.Header{"Content-Type": {"application/json"}}
	return Answer{Status: http.StatusOK, Header: header, Body: value.JSON(), Marks: marks}
}

// path leads to a value of a body.
type path []string

func (p path) to(step string) path { return append(slices.Clip(p), step) }

func (p path) String() string {
	if len(p) == 0 {
		return "body"
	}
	return text.Clip(text.Line(strings.Join(p, ".")), 200)
}

func (p path) refuse(reason error) error { return &RestoreError{p, reason} }

type restorer struct {
	*vault
	// placed holds the values that got a secret back.
	placed map[*jsontree.Value]placement
	// values are the texts of those secrets.
	values []string
}

type placement struct {
	path
	// secrets are the restored parts of a text, or nil if the whole value is one.
	secrets []span
}

// value returns what is sent, with each marker replaced from the tagged value of the same place.
func (rs *restorer) value(sent, tagged *jsontree.Value, at path) (*jsontree.Value, error) {
	switch stored := rs.whole(tagged); {
	case sent.Kind() == jsontree.Object:
		return rs.object(sent, tagged, at)
	case sent.Kind() == jsontree.Array:
		return rs.list(sent, tagged, at)
	case !HoldsMarker(sent.Text()):
		return sent, nil
	case stored == nil:
		return rs.text(sent.Text(), tagged.Text(), at)
	case sent.Text() != Marker:
		return nil, at.refuse(errNewLine)
	default:
		rs.placed[stored] = placement{path: at}
		return stored, rs.take(stored, at)
	}
}

// take notes the texts of a restored value, and refuses one that is no real secret.
func (rs *restorer) take(stored *jsontree.Value, at path) error {
	if isUnknown(stored) {
		return at.refuse(errMasked)
	}
	if len(at) == 1 && isHashInPlaceOf(at[0], stored.Text()) {
		return at.refuse(errHashed)
	}
	if MarkerIn(stored) {
		return at.refuse(errNoSecret)
	}
	rs.values = appendTexts(rs.values, stored)
	return nil
}

func appendTexts(texts []string, value *jsontree.Value) []string {
	for _, item := range value.Items() {
		texts = appendTexts(texts, item)
	}
	for _, member := range value.Members() {
		texts = appendTexts(texts, member.Value)
	}
	if value.Kind() == jsontree.String || value.Kind() == jsontree.Number {
		texts = append(texts, value.Text())
	}
	return texts
}

func (rs *restorer) object(sent, tagged *jsontree.Value, at path) (*jsontree.Value, error) {
	restored, stored := jsontree.NewObject(), tagged.Index()
	for _, member := range sent.Members() {
		if HoldsMarker(member.Name) {
			return nil, at.to(member.Name).refuse(errNoSecret)
		}
		value, err := rs.value(member.Value, stored.Get(member.Name), at.to(member.Name))
		if err != nil {
			return nil, err
		}
		restored.Add(member.Name, value)
	}
	return restored, nil
}

func (rs *restorer) list(sent, tagged *jsontree.Value, at path) (*jsontree.Value, error) {
	if !MarkerIn(sent) {
		return sent, nil
	}
	restored := jsontree.NewArray()
	for i, same := range rs.sameItems(sent.Items(), tagged.Items()) {
		item, place := sent.Items()[i], at.to(strconv.Itoa(i))
		if same == nil && tagged.Kind() == jsontree.Array && MarkerIn(item) {
			return nil, place.refuse(errNewItem)
		}
		value, err := rs.value(item, same, place)
		if err != nil {
			return nil, err
		}
		restored.Append(value)
	}
	return restored, nil
}

// exposed returns the place of a restored secret that a second vault, of the restored body, does not hide; or nil.
func (rs *restorer) exposed(restored, tagged *jsontree.Value, second *vault) *placement {
	if second.whole(tagged) != nil {
		return nil
	}
	if placed, ok := rs.placed[restored]; ok {
		again := second.open(tagged.Text())
		if placed.secrets == nil || again.stored != restored.Text() || !covers(again.secrets, placed.secrets) {
			return &placed
		}
	}
	fields, items := tagged.Index(), tagged.Items()
	for _, member := range restored.Members() {
		if found := rs.exposed(member.Value, fields.Get(member.Name), second); found != nil {
			return found
		}
	}
	for i, item := range restored.Items() {
		var same *jsontree.Value
		if i < len(items) {
			same = items[i]
		}
		if found := rs.exposed(item, same, second); found != nil {
			return found
		}
	}
	return nil
}

// covers reports whether each part lies within one of the wholes. Both are in order.
func covers(wholes, parts []span) bool {
	for _, part := range parts {
		for len(wholes) > 0 && wholes[0].to < part.to {
			wholes = wholes[1:]
		}
		if len(wholes) == 0 || wholes[0].from > part.from {
			return false
		}
	}
	return true
}
