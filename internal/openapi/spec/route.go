package spec

import (
	"cmp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"specgate/internal/openapi/schema"
)

// braceVariables repairs a router's /works/:id, where the spec declares the parameter.
func (o *Operation) braceVariables() {
	if !strings.Contains(o.Path, "/:") {
		return
	}
	declared, _ := o.declaredParameters() // Read reports the fault
	segments := strings.Split(o.Path, "/")
	for _, parameter := range declared {
		name := parameter.Get("name").Text()
		if i := slices.Index(segments, ":"+name); i >= 0 && location(parameter) == openapi3.ParameterInPath {
			segments[i] = "{" + name + "}"
		}
	}
	o.Path = strings.Join(segments, "/")
}

// readRoute makes the parameters agree with the variables of the path.
func (d *Detail) readRoute(path string) {
	path, _, _ = strings.Cut(path, "#")
	route, query, _ := strings.Cut(path, "?")
	if strings.HasSuffix(route, "{") { // a URI template's {?a,b}
		route, query = strings.TrimSuffix(route, "{"), ""
	}
	used := map[*Parameter]bool{}
	var rebuilt strings.Builder
	for _, piece := range SplitTemplate(route) {
		if !piece.Variable {
			rebuilt.WriteString(piece.Text)
			continue
		}
		p := d.pathParameter(piece.Text)
		used[p] = true
		rebuilt.WriteString("{" + p.Name + "}")
	}
	d.Route = rebuilt.String()
	d.readQueryInPath(query)
	d.Parameters = slices.DeleteFunc(d.Parameters, func(p *Parameter) bool {
		stray := p.In == openapi3.ParameterInPath && !used[p]
		if stray {
			d.repaired("path parameter %q is not in the path, and is left out", p.Name)
		}
		return stray
	})
}

// pathParameter returns the parameter of a path variable, declaring it if the spec forgot to.
func (d *Detail) pathParameter(variable string) *Parameter {
	// {+name}, {name+}, {*name}, {name:.*} and {name=shelves/*} span segments; {name:[0-9]+} and {name=*} do not.
	marked, pattern, _ := strings.Cut(variable, ":")
	marked, template, _ := strings.Cut(marked, "=")
	spans := strings.ContainsAny(marked, "+*") || pattern == ".*" || pattern == ".+" || pattern == "path" ||
		demandsSegments(pattern) || strings.Contains(template, "/") || template == "**"
	name := cmp.Or(strings.Trim(marked, "+* "), "path")
	p := cmp.Or(d.find(openapi3.ParameterInPath, variable), d.find(openapi3.ParameterInPath, name))
	if p == nil {
		if i := slices.IndexFunc(d.Parameters, func(p *Parameter) bool {
			return p.In == openapi3.ParameterInPath && strings.EqualFold(p.Name, name)
		}); i >= 0 {
			p = d.Parameters[i]
		}
	}
	if p == nil {
		d.repaired("path variable %q is not declared, and is taken as text", name)
		p = NewParameter(name, openapi3.ParameterInPath, schema.OfType("string"))
		d.Parameters = append(d.Parameters, p)
	}
	p.MultiSegment = p.MultiSegment || spans
	return p
}

// demandsSegments reports whether a pattern spells out a path, as shelves/[^/]+ does: every match holds a slash.
// A URL or an ARN also holds a colon, and goes as one segment.
func demandsSegments(pattern string) bool {
	if !strings.Contains(pattern, "/") || strings.HasPrefix(pattern, "/") && strings.Count(pattern, "/") == 2 {
		return false // the latter is JavaScript's /a+/
	}
	tree, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil && demands(tree, '/') && !demands(tree, ':')
}

func demands(pattern *syntax.Regexp, r rune) bool {
	has := func(part *syntax.Regexp) bool { return demands(part, r) }
	switch pattern.Op {
	case syntax.OpLiteral:
		return slices.Contains(pattern.Rune, r)
	case syntax.OpConcat, syntax.OpCapture, syntax.OpPlus:
		return slices.ContainsFunc(pattern.Sub, has)
	case syntax.OpRepeat:
		return pattern.Min > 0 && has(pattern.Sub[0])
	case syntax.OpAlternate:
		return !slices.ContainsFunc(pattern.Sub, func(part *syntax.Regexp) bool { return !has(part) })
	default:
		return false
	}
}

// readQueryInPath reads the query of a key such as /search?kind=user&q={text}.
func (d *Detail) readQueryInPath(query string) {
	var fixed []string
	for pair := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(pair, "=")
		pieces := SplitTemplate(value)
		switch {
		case name == "" || d.find(openapi3.ParameterInQuery, name) != nil:
		case len(pieces) == 1 && pieces[0].Variable:
			p := NewParameter(name, openapi3.ParameterInQuery, schema.OfType("string"))
			if declared := d.find(openapi3.ParameterInPath, pieces[0].Text); declared != nil {
				p.Schema, p.Description, p.Required = declared.Schema, declared.Description, true
			}
			d.Parameters = append(d.Parameters, p)
		default:
			fixed = append(fixed, strings.ReplaceAll(pair, " ", "%20"))
		}
	}
	d.FixedQuery = strings.Join(fixed, "&")
}

func (d *Detail) find(in, name string) *Parameter {
	for _, p := range d.Parameters {
		if p.In == in && p.Name == name {
			return p
		}
	}
	return nil
}

// Piece is a run of literal text in a template, or a variable's name.
type Piece struct {
	Text     string
	Variable bool
}

// SplitTemplate splits a path or URL at its {variables}.
func SplitTemplate(template string) []Piece {
	pieces := make([]Piece, 0, 2*strings.Count(template, "{")+1)
	for template != "" {
		literal, rest, _ := strings.Cut(template, "{")
		name, rest, closed := strings.Cut(rest, "}")
		if !closed {
			return append(pieces, Piece{Text: template})
		}
		if literal != "" {
			pieces = append(pieces, Piece{Text: literal})
		}
		pieces, template = append(pieces, Piece{name, true}), rest
	}
	return pieces
}
