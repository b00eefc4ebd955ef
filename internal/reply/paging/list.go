package paging

import (
	"bytes"
	"iter"
	"slices"
	"strconv"
	"strings"

	"specgate/internal/base/jsontree"
)

// MaxItems is the most items that one result shows. A list with more is called long.
const MaxItems = 100

// List is the place of a reply's list in its compact JSON. The zero List says that there is none.
type List struct {
	Start, End int
	Count      int
	// Path leads from the top to the list.
	Path []string
	// Crowded says that the reply holds another long list.
	Crowded bool
	// Rivals are the dotted paths of the arrays that could as well be the list, with its own. It is nil if nothing
	// leaves a choice.
	Rivals []string
	// InRecord says that the list is a part of a record, as a folder's entries are.
	InRecord bool

	// rivalsDiffer says that the rivals are not all of one length.
	rivalsDiffer bool
	// mayBeInRecord says that nothing shows the reply not to be a record.
	mayBeInRecord bool
	// isLeftOut says that the reply lacks the list that its schema declares.
	isLeftOut bool
	// ends are those of the first items, within the array. They spare a page a second pass.
	ends []int
}

// newList returns the list whose array begins at start.
func newList(array []byte, start int, path []string) List {
	list := List{Start: start, End: start + len(array), Path: path, ends: make([]int, 0, MaxItems)}
	for item := range jsontree.CompactParts(array) {
		list.Count++
		if list.Count <= MaxItems {
			list.ends = append(list.ends, item.Offset+len(item.Value))
		}
	}
	return list
}

// items yields the JSON of each item.
func (l List) items(body []byte) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		array, end := l.In(body), 0
		for i := range l.Count {
			start := end + len(",") // or the bracket
			if i < len(l.ends) {
				end = l.ends[i]
			} else {
				end = jsontree.CompactEnd(array, start)
			}
			if !yield(array[start:end]) {
				return
			}
		}
	}
}

// Found reports whether the reply has a list.
func (l List) Found() bool { return l.End > 0 }

// In returns the list's array, which is empty text if there is none.
func (l List) In(body []byte) []byte { return body[l.Start:l.End] }

// listAt returns the list at a dotted path, or the zero List.
func listAt(body []byte, dotted string) List {
	path, value, start := locate(body, dotted)
	if !bytes.HasPrefix(value, []byte("[")) {
		return List{}
	}
	return newList(value, start, path)
}

// locate follows a dotted path, whose keys may have dots of their own, as @odata.nextLink has.
func locate(container []byte, dotted string) (path []string, value []byte, offset int) {
	index := 0
	for part := range jsontree.CompactParts(container) {
		name := nameOf(part, index)
		index++
		if name == dotted {
			return []string{name}, part.Value, part.Offset
		}
		if rest, leadsOn := strings.CutPrefix(dotted, name+"."); leadsOn {
			if path, value, offset := locate(part.Value, rest); value != nil {
				return slices.Insert(path, 0, name), value, part.Offset + offset
			}
		}
	}
	return nil, nil, 0
}

func nameOf(part jsontree.CompactPart, index int) string {
	if part.Name == nil {
		return strconv.Itoa(index)
	}
	return jsontree.Unquote(part.Name)
}

// listOfArray also knows an envelope written as a pair: [{"page": 1}, [...]].
func listOfArray(array []byte) List {
	list := newList(array, 0, nil)
	if list.Count != 2 || array[1] != '{' {
		return list
	}
	if second := list.ends[0] + len(","); array[second] == '[' {
		return newList(array[second:len(array)-1], second, []string{"1"})
	}
	return list
}

func holdsContainers(array []byte) bool { return isContainer(array[1:]) }

func count(array []byte) (n int) {
	for range jsontree.CompactParts(array) {
		n++
	}
	return n
}

// HoldsLongList reports whether compact JSON is, or is an envelope around, a long list of containers.
func HoldsLongList(value []byte) bool { return holdsLongList(value, maxEnvelopeDepth) }

func holdsLongList(value []byte, depth int) bool {
	switch {
	case len(value) < len("{},")*MaxItems:
	case value[0] == '[':
		return holdsContainers(value) && count(value) > MaxItems
	case value[0] == '{' && depth > 0:
		for part := range jsontree.CompactParts(value) {
			if holdsLongList(part.Value, depth-1) {
				return true
			}
		}
	}
	return false
}
