package rule

// Where no read shows that a call is inside, its arguments must keep it there. These find the ones that reach past.

import (
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
)

// findUncheckedID returns a key by which a write picks records that no read has shown to be inside.
func (f *boundFence) findUncheckedID(request *sent) string {
	if f.idKeys == nil {
		return ""
	}
	for _, p := range request.parts {
		for _, object := range append(slices.Clip(p.value.Items()), p.value) {
			for _, m := range object.Members() {
				if p.place != inPath && (slices.Contains(f.idKeys, text.Fold(m.Name)) || f.isWrite && picksRows(m)) {
					return m.Name
				}
			}
		}
	}
	return ""
}

// picksRows knows a batch's filter and its list of keys.
func picksRows(m jsontree.Member) bool {
	return m.Name == "where" && m.Value.Kind() == jsontree.Object || m.Name == "keys" && m.Value.Kind() == jsontree.Array
}

// restsOnArgument reports whether only the API's own filtering keeps a call inside.
func (f *boundFence) restsOnArgument() bool {
	isChecked := f.isInPath || f.reader != nil || !f.isWrite && (f.answer.hasRows || f.answer.isRecord)
	return !f.isIdle && !isChecked && (!f.isWrite || f.field.declared&inQuery != 0)
}

// findAlternative returns a key that has the API join a call's filters by "or", where the fence rests on them.
func (f *boundFence) findAlternative(request *sent) (key string) {
	if !f.restsOnArgument() {
		return ""
	}
	joinsByOr := func(name string, value *jsontree.Value) bool {
		words := text.Words(name)
		isJoiner := slices.ContainsFunc(words, func(word string) bool {
			return isAmong(word, "operator op logic logical match mode conjunction combine join")
		})
		return len(words) > 0 && words[0] == "or" || isJoiner && isAmong(strings.ToLower(value.Text()), "or any")
	}
	for _, p := range request.parts {
		for _, m := range p.value.Members() {
			if joinsByOr(m.Name, m.Value) || m.Value.Contains(joinsByOr) {
				return m.Name
			}
		}
	}
	return ""
}
