package paging

import (
	"slices"
	"strings"

	"specgate/internal/base/text"
)

// role is what an argument has to do with paging.
type role int

const (
	unrelated role = iota
	takesToken
	// takesLastID also takes a token, if the reply has one.
	takesLastID
	takesPage
	takesOffset
	takesSize
	// turnsBack asks for what comes before an item.
	turnsBack
	// doubtful is named as an offset and described as a page's number. Specs err both ways.
	doubtful
)

// classify reads page[number], page.number and {"page": {"number": 1}} alike.
func (p *parameter) classify() (name string, r role) {
	words := strings.Split(text.Snake(strings.Join(p.path, "_")), "_")
	holder := text.Fold(strings.Join(p.path[:len(p.path)-1], ""))
	for i := range words {
		name = strings.Join(words[i:], "")
		prefix := strings.Join(words[:i], "")
		isGrouped := prefix == "" || prefix == holder || prefix == "x" || prefix == "xms" || isGroup(prefix)
		r = p.roleAs(name)
		if r != unrelated && isGrouped {
			return name, r
		}
	}
	return "", unrelated
}

// roleAs returns the role of that name, unless the parameter's type or description speaks against it.
func (p *parameter) roleAs(name string) role {
	switch {
	case p.hasType("boolean") || strings.HasPrefix(p.keyword("format").Text(), "date"):
		return unrelated
	case among(name, sizeNames, vagueSizeNames):
		return takesSize
	case p.keyword("enum") != nil:
		return unrelated
	case name == "token" && !p.mentions("page", "pages", "paging", "pagination", "continuation", "next"):
		return unrelated
	case name == "position" && p.hasType("integer", "number"):
		return p.numberRole(name)
	case isTokenName(name):
		return takesToken
	case name == "since" && p.mentions("id") && !p.isMeasure():
		return takesLastID
	case among(name, backNames):
		return turnsBack
	case among(name, lastIDNames) && !p.isMeasure():
		return takesLastID
	case among(name, vaguePageNames) && p.hasType("integer") && (p.keyword("description") == nil || p.mentions("page")):
		return takesPage
	case among(name, pageNames, offsetNames, startNames, vagueNames):
		return p.numberRole(name)
	}
	return unrelated
}

func isTokenName(name string) bool {
	if qualifier, isToken := strings.CutSuffix(name, "token"); isToken && qualifier != "" {
		return among(qualifier, tokenQualifiers) || among(strings.TrimPrefix(qualifier, "next"), tokenQualifiers)
	}
	isCursor := strings.Contains(name, "cursor") && !pointsBack(name) &&
		!holdsAny(name, "direction", "type", "field", "mode")
	return isCursor || among(name, tokenNames) || name == "nextmarker" || strings.HasPrefix(name, "exclusivestart")
}

func pointsBack(name string) bool {
	return strings.Contains(name, "prev") || strings.Contains(name, "before") || strings.Contains(name, "back")
}

// numberRole tells a page's number from an offset, and both from a token or a time of the same name.
func (p *parameter) numberRole(name string) role {
	isNumeric := p.hasType("integer", "number") || p.number("default") != unknown
	saysRows := p.saysRows()
	switch {
	case p.hasType("array", "object"):
		return unrelated
	case !isNumeric && p.mentions("cursor", "token", "opaque", "marker", "previous response"):
		return takesToken
	case among(name, pageNames):
		return takesPage
	case p.isMeasure() || p.mentions("id", "identifier") && !saysRows:
		return unrelated
	case among(name, vagueNames) && !saysRows && (!isNumeric || p.isDescribedAsNoRow()):
		return unrelated
	case p.mentions("pages to skip"):
		return takesPage
	case p.mentions("page number", "number of pages", "page index", "which page", "start page", "starting page"):
		return doubtful
	case p.mentions("number of") && p.mentions("to retrieve", "to return") && !saysRows &&
		!p.mentions("before", "from"):
		return doubtful
	}
	return takesOffset
}

func (p *parameter) saysRows() bool {
	return p.mentions("offset", "skip", "skipped", "index", "position", "pagination", "paging", "paginate")
}

func (p *parameter) isDescribedAsNoRow() bool {
	namesRows := p.mentions("result", "results", "item", "items", "record", "records", "row", "rows", "entry", "page")
	return p.keyword("description") != nil && !namesRows && p.number("default") != 0
}

// isMeasure reports whether the description's first sentence speaks of a time or a length.
func (p *parameter) isMeasure() bool {
	first, _, _ := strings.Cut(p.keyword("description").Text(), ". ")
	return holdsPhrase(first, "date", "datetime", "timestamp", "time", "timezone", "epoch", "unix", "utc", "iso",
		"year", "days", "hours", "minutes", "seconds", "milliseconds", "byte", "bytes", "characters")
}

func (p *parameter) mentions(phrases ...string) bool {
	return holdsPhrase(p.keyword("description").Text(), phrases...)
}

func holdsPhrase(prose string, phrases ...string) bool {
	words := " " + strings.ReplaceAll(text.Snake(prose), "_", " ") + " "
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(words, " "+phrase+" ") })
}
