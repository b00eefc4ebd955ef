// Package paging knows how an operation pages. A Style is read once from a tool's arguments and from what the spec and
// the whitelist state. It then reads each reply for its list, and for the Step that leads to the next page.
package paging

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
)

// Statement is what a whitelist entry says of its paging. What it leaves out is found as usual.
type Statement struct {
	Off bool
	// Items and Next are dotted paths in a reply, and Parameter is the argument that takes Next.
	Items, Next, Parameter string
}

// Operation is what a Style is read from.
type Operation struct {
	// Schema is that of the tool's arguments, in which no pinned one appears.
	Schema *jsontree.Value
	// Path is the spec's template. Pageable is its x-ms-pageable, or nil.
	Path     string
	Pageable *jsontree.Value
	// Sample returns a reply with each field that the spec declares, or nil. It may itself be nil.
	Sample func() *jsontree.Value
	// Writes says that the tool is not read-only, and Replaceable that its path also takes a PUT or a PATCH.
	Writes, Replaceable bool
	// Edits says that it is a PUT, a PATCH or a DELETE, whose reply is no page unless it says so.
	Edits bool
}

// Style is how one tool pages. It is safe for concurrent use.
type Style struct {
	Operation
	stated Statement
	nouns  nouns
	// namesOne says that the path ends in a parameter, as that of a record does.
	namesOne bool
	// declared returns the arrays of the reply's schema.
	declared func() []candidate
	// others are the remaining arguments by folded name, any of which a reply may name as next_NAME.
	others map[string]*parameter
	// pageableItems and pageableLink are from x-ms-pageable.
	pageableItems, pageableLink string
	parameters                  []*parameter
	// statedParameter is nil if the entry names none, or one that the tool lacks.
	statedParameter *parameter
	// mayCountInStated says that it is only taken for a token, and may be a page's number or an offset.
	mayCountInStated bool
}

// StyleOf reads an operation, and what its whitelist entry states.
func StyleOf(op Operation, stated Statement) *Style {
	s := &Style{
		Operation: op, stated: stated, parameters: findParameters(op.Schema, nil),
		nouns: nounsOf(op.Path), namesOne: strings.HasSuffix(strings.TrimSuffix(op.Path, "/"), "}"),
	}
	s.declared = sync.OnceValue(s.declaredArrays)
	if op.Pageable != nil {
		s.pageableItems = cmp.Or(op.Pageable.Get("itemName").Text(), "value")
		s.pageableLink = op.Pageable.Get("nextLinkName").Text()
	}
	if stated.Parameter != "" {
		s.useOnly(findNamed(op.Schema, nil, text.Fold(stated.Parameter)))
	} else {
		s.others = otherPositions(op.Schema)
	}
	hasSize := s.first(takesSize) != nil
	s.parameters = slices.DeleteFunc(s.parameters, func(p *parameter) bool {
		isNumber := p.role == takesOffset || p.role == takesPage
		return isNumber && among(p.name, vagueNames, vaguePageNames) && !hasSize && p != s.statedParameter
	})
	return s
}

// otherPositions returns the arguments that say where to begin, and could take a token though nothing shows it.
func otherPositions(schema *jsontree.Value) map[string]*parameter {
	others := map[string]*parameter{}
	for _, property := range propertiesOf(schema) {
		name := text.Fold(property.Name)
		if holdsAny(name, "since", "from", "start", "after", "before", "until", "max", "min", "key", "batch", "seq") {
			path := []string{property.Name}
			others[name] = &parameter{path: path, name: name, role: takesToken, schema: property.Value}
		}
	}
	return others
}

// useOnly makes the stated parameter, which may be nil, the one way to ask for a page.
func (s *Style) useOnly(p *parameter) {
	s.parameters = slices.DeleteFunc(s.parameters, func(p *parameter) bool { return p.role != takesSize })
	if p == nil {
		return
	}
	p.name, p.role = p.classify()
	own := text.Fold(p.path[len(p.path)-1])
	switch {
	case p.role == takesPage, p.role == takesOffset, p.role == takesLastID:
	case p.role == doubtful:
		p.role = takesOffset
	case p.role != takesToken && s.stated.Next == "" && strings.HasSuffix(own, "id"):
		p.name, p.role = own, takesLastID
	default:
		s.mayCountInStated = p.role != takesToken && s.stated.Next == "" && !p.hasType("string")
		p.name, p.role = own, takesToken
	}
	s.statedParameter, s.parameters = p, append(s.parameters, p)
}

// findNamed finds an argument by its folded path, which may leave out "body".
func findNamed(schema *jsontree.Value, path []string, folded string) *parameter {
	properties := propertiesOf(schema)
	for _, property := range properties {
		if text.Fold(property.Name) == folded && property.Name != "_cursor" {
			return &parameter{path: append(slices.Clip(path), property.Name), schema: property.Value}
		}
	}
	for _, property := range properties {
		rest, leadsOn := strings.CutPrefix(folded, text.Fold(property.Name))
		if !leadsOn && property.Name != "body" {
			continue
		}
		if p := findNamed(property.Value, append(slices.Clip(path), property.Name), rest); p != nil {
			return p
		}
	}
	return nil
}

// first returns the outermost parameter with one of the roles, one with a plain name before a vague one, or nil.
func (s *Style) first(roles ...role) (vague *parameter) {
	for _, p := range s.parameters {
		if !slices.Contains(roles, p.role) {
			continue
		}
		if !among(p.name, vagueNames, vagueSizeNames) {
			return p
		}
		vague = cmp.Or(vague, p)
	}
	return vague
}

// Fault says what is wrong with the entry's statement, if anything is.
func (s *Style) Fault() error {
	if s.stated.Parameter != "" && s.statedParameter == nil {
		return fmt.Errorf("the paging parameter %q is no argument of the tool, or is pinned", s.stated.Parameter)
	}
	return nil
}

// String describes the style in one line.
func (s *Style) String() string {
	if s.stated.Off {
		return "off"
	}
	if err := s.Fault(); err != nil {
		return "none: " + err.Error()
	}
	var ways []string
	switch next := cmp.Or(s.stated.Next, s.pageableLink); {
	case s.stated.Next != "" && s.statedParameter != nil:
		ways = []string{fmt.Sprintf("the reply's %s in %s", next, s.statedParameter)}
	case next != "":
		ways = []string{"the link in the reply's " + next}
	default:
		ways = append(s.waysByArgument(), "a next link, if the reply has one")
	}
	line := strings.Join(ways, "; or ")
	if size := s.first(takesSize); size != nil {
		line += fmt.Sprintf("; %s sets a page's size", size)
	}
	if items := cmp.Or(s.stated.Items, s.pageableItems); items != "" {
		line += "; the items are in " + items
	}
	return text.Line(line)
}

func (s *Style) waysByArgument() (ways []string) {
	for _, way := range []struct {
		role role
		what string
	}{
		{takesToken, "a token"}, {takesLastID, "a token or the last id"},
		{takesPage, "a page number"}, {takesOffset, "an offset"},
	} {
		if p := s.first(way.role); p != nil {
			ways = append(ways, fmt.Sprintf("%s in %s", way.what, p))
		}
	}
	return ways
}

func (s *Style) takesPosition() bool {
	return s.first(takesPage, takesOffset, takesToken, takesLastID) != nil
}

// Parameters returns the dotted paths of the arguments that move through the pages, or set their size.
func (s *Style) Parameters() (paths []string) {
	for _, p := range s.parameters {
		paths = append(paths, p.String())
	}
	return paths
}
