package jsontree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// MaxDepth is how deep any document, argument or reply may nest.
const MaxDepth = 200

// ErrTooDeep is the refusal of nesting past MaxDepth.
var ErrTooDeep = fmt.Errorf("nesting is deeper than the limit of %d", MaxDepth)

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

// Read runs read with a decoder over data, which is not copied, and checks
// that nothing follows what it read. Repeated names and bad UTF-8 are let be.
func Read(data []byte, read func(*jsontext.Decoder) error) error {
	dec := decoders.Get().(*jsontext.Decoder)
	defer func() {
		dec.Reset(new(bytes.Buffer)) // lets go of data
		decoders.Put(dec)
	}()
	dec.Reset(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	if err := read(dec); err != nil {
		return err
	}
	if _, err := dec.ReadToken(); !errors.Is(err, io.EOF) {
		return errors.New("more follows the end of the JSON value")
	}
	return nil
}

// Parse reads one JSON value. Of two fields with one name, the later wins.
func Parse(data []byte) (*Value, error) {
	value, _, err := ParseAtMost(data, math.MaxInt)
	return value, err
}

// ErrTooMany is the refusal of more values than ParseAtMost was allowed.
var ErrTooMany = errors.New("there are too many values")

// ParseAtMost is Parse for data that may hold only so many values, at any depth. It says how many it read.
func ParseAtMost(data []byte, limit int) (value *Value, count int, err error) {
	room := limit
	err = Read(data, func(dec *jsontext.Decoder) error {
		value, err = parse(dec, &room)
		return err
	})
	if err != nil {
		return nil, limit - room, err
	}
	return value, limit - room, nil
}

func parse(dec *jsontext.Decoder, room *int) (*Value, error) {
	if *room == 0 {
		return nil, ErrTooMany
	}
	*room--
	token, err := dec.ReadToken()
	if err != nil {
		return nil, err
	}
	if dec.StackDepth() > MaxDepth {
		return nil, ErrTooDeep
	}
	switch token.Kind() {
	case '"':
		return NewString(token.String()), nil
	case '0':
		return NewNumber(token.String()), nil
	case 't', 'f':
		return NewBool(token.Bool()), nil
	case '[':
		array := NewArray()
		for dec.PeekKind() != ']' {
			item, err := parse(dec, room)
			if err != nil {
				return nil, err
			}
			array.Append(item)
		}
		_, err = dec.ReadToken()
		return array, err
	case '{':
		var object Builder
		for dec.PeekKind() != '}' {
			token, err := dec.ReadToken()
			if err != nil {
				return nil, err
			}
			name := token.String()
			value, err := parse(dec, room)
			if err != nil {
				return nil, err
			}
			object.Set(name, value)
		}
		_, err = dec.ReadToken()
		return object.Object(), err
	default:
		return NewNull(), nil
	}
}

// JSON returns v as compact JSON.
func (v *Value) JSON() []byte {
	draft := drafts.Get().(*[draftSize]byte)
	defer drafts.Put(draft)
	data := v.appendJSON(draft[:0])
	if cap(data) > draftSize {
		return data
	}
	return bytes.Clone(data)
}

// Size returns the length of v as compact JSON.
func (v *Value) Size() int {
	draft := drafts.Get().(*[draftSize]byte)
	defer drafts.Put(draft)
	return len(v.appendJSON(draft[:0]))
}

// drafts spare a small value the garbage of a buffer that grows from nothing.
var drafts = sync.Pool{New: func() any { return new([draftSize]byte) }}

const draftSize = 16 << 10

// String returns v as compact JSON.
func (v *Value) String() string { return string(v.JSON()) }

// Canonical returns v as JSON that does not depend on the order of its keys.
func (v *Value) Canonical() string {
	data := jsontext.Value(v.JSON())
	_ = data.Format(jsontext.ReorderRawObjects(true)) // it is valid
	return string(data)
}

// MarshalJSON implements json.Marshaler.
func (v *Value) MarshalJSON() ([]byte, error) { return v.JSON(), nil }

func (v *Value) appendJSON(out []byte) []byte {
	switch v.Kind() {
	case Absent:
		return append(out, "null"...)
	case String:
		return AppendQuote(out, v.text)
	case Array:
		out = append(out, '[')
		for _, item := range v.items {
			out = item.appendJSON(AppendComma(out))
		}
		return append(out, ']')
	case Object:
		out = append(out, '{')
		for _, member := range v.members {
			out = member.Value.appendJSON(append(AppendQuote(AppendComma(out), member.Name), ':'))
		}
		return append(out, '}')
	default:
		return append(out, v.text...)
	}
}

// AppendComma readies compact JSON, ending inside a container, for the container's next element.
func AppendComma(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}

// Elements yields the elements of an array or object as slices of it,
// without building values: each one's quoted name, nil in an array, and its JSON.
func Elements(container []byte) iter.Seq2[[]byte, []byte] {
	return func(yield func(name, value []byte) bool) {
		_ = Read(container, func(dec *jsontext.Decoder) error { // a fault only ends the sequence
			next := func() []byte {
				raw, _ := dec.ReadValue()
				end := int(dec.InputOffset())
				return container[end-len(raw) : end]
			}
			open, err := dec.ReadToken()
			for kind := open.Kind(); err == nil && (kind == '[' || kind == '{'); {
				var name []byte
				if kind == '{' && dec.PeekKind() == '"' {
					name = next()
				}
				if peek := dec.PeekKind(); peek == ']' || peek == '}' {
					break
				}
				if value := next(); len(value) == 0 || !yield(name, value) {
					break
				}
			}
			return io.EOF
		})
	}
}
