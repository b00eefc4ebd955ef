package paging

import (
	"slices"
	"strconv"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
)

// itemCursorNames hold an item's own position in its list.
var itemCursorNames = []string{"cursor", "pagingtoken", "pagetoken", "paginationtoken"}

// followLastID gives a parameter the last item's own cursor, or its id.
func (r *reading) followLastID() lead {
	p, value := r.positionOfLastItem()
	switch {
	case r.at.way == byLastID && r.isEmpty():
		return lead{ended: true}
	case p == nil || value.text() == "" || r.at.way == byLastID && value.text() == r.at.value:
		return lead{}
	case r.list.rivalsDiffer:
		return lead{obstacle: "it is unclear which of the reply's lists " + p.String() + " pages"}
	}
	if back := r.first(turnsBack); back != p && back.in(r.arguments) != nil && !r.reachesTotal() {
		return lead{obstacle: "pages are not followed backwards from " + back.String()}
	}
	next := r.stepTo(request{
		way: byLastID, parameter: p.String(), value: value.text(), valueIsJSON: value.value[0] != '"', sureness: Maybe,
	})
	isVague := among(p.name, vagueIDNames) && p != r.statedParameter && !among(value.name, itemCursorNames)
	next.guessed = isVague && r.at.IsFirst()
	if next.guessed && r.list.Count < leastUsualSize && r.length() == short {
		next.sureness = Unlikely
	}
	return r.unlessCounted(next)
}

// positionOfLastItem returns a field of the last item, and the parameter that may take it or nil.
func (r *reading) positionOfLastItem() (*parameter, field) {
	if !r.takesPosition() {
		return nil, field{}
	}
	if p := r.onlyToken(); p != nil {
		isCursor := func(name string) bool {
			return among(name, itemCursorNames) || name == p.name && p.role == takesToken
		}
		if cursor := r.inLastItem(isCursor); cursor.text() != "" {
			return p, cursor
		}
	}
	p := r.parameterForID()
	if p == nil || r.isEmpty() && r.sign == "" {
		return nil, field{}
	}
	if r.isEmpty() { // another way has given out, on a page with no item to go on from
		return p, r.at.walk.lastSeenID()
	}
	return p, r.lastID()
}

// parameterForID returns the parameter that takes the last item's id, or nil.
func (r *reading) parameterForID() *parameter {
	if r.at.way == byLastID {
		return r.parameterAt(r.at.parameter)
	}
	p, back := r.first(takesLastID), r.first(turnsBack)
	isBound := p == nil || among(p.name, []string{"sinceid", "fromid"})
	if isBound && back != nil && back.name != "before" && r.idsDescend() {
		return back
	}
	if marker := r.first(takesToken); p == nil && marker != nil && marker.name == "marker" && r.length() != short {
		p = marker
	}
	isOpaque := p != nil && p.mentions("cursor", "token", "opaque") && !p.mentions("id")
	isUnlikely := p != nil && among(p.name, vagueIDNames) && (isOpaque || r.first(takesSize) == nil)
	if isUnlikely && p != r.statedParameter && r.sign == "" {
		return nil
	}
	return p
}

// idsDescend knows a list that has its newest first, and so goes on with lower ids.
func (r *reading) idsDescend() bool {
	for item := range r.list.items(r.Body) {
		first, last := field{value: r.idOf(item)}.text(), r.lastID().text()
		return jsontree.IsNumber(first) && (len(first) > len(last) || len(first) == len(last) && first > last)
	}
	return false
}

// lastID returns the last item's id, or an empty field.
func (r *reading) lastID() field {
	if r.first(takesLastID, takesToken, turnsBack) == nil {
		return field{}
	}
	if id := r.inLastItem(func(name string) bool { return name == "id" }); id.value != nil {
		return id
	}
	return r.inLastItem(r.isIDName)
}

// inLastItem returns the first field of the last item whose folded name fits, as the API sent it, or an empty one.
func (r *reading) inLastItem(fits func(name string) bool) field {
	for part := range jsontree.CompactParts(r.lastRow()) {
		if part.Name == nil {
			break
		}
		if name := jsontree.Unquote(part.Name); !isContainer(part.Value) && fits(text.Fold(name)) {
			path := slices.Concat(r.list.Path, []string{strconv.Itoa(r.list.Count - 1), name})
			return r.asSent(newField(path, part.Value))
		}
	}
	return field{}
}
