package spec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"specgate/internal/base/jsontree"
)

// A place is a set of schemas, and cyclic unions can make those sets exponentially many.
const maxMarks, maxMarksCost = 200_000, 5_000_000

var errTooManyMarks = fmt.Errorf("its replies' schemas combine in more than the limit of %d ways, or %d steps",
	maxMarks, maxMarksCost)

// markGraph finds which places in the replies lead to a secret, so that a
// pruned spec keeps only those of its response schemas.
type markGraph struct {
	order   []*Marks
	parents map[*Marks][]*Marks
	live    map[*Marks]string // the schema's name
	cost    int
}

func (g *markGraph) isTooLarge() bool { return len(g.order) > maxMarks || g.cost > maxMarksCost }

// addResponses writes the least that reads back as the same Replies.
func (p *pruner) addResponses(operation *jsontree.Value, replies Replies) {
	p.explore(replies.Marks)
	schema := p.marksSchema(replies.Marks)
	success := emptyResponse()
	offered := strings.Split(replies.Accept, ", ")
	if Accept(offered) != replies.Accept { // one of the spec's types was a list
		offered = []string{replies.Accept}
	}
	if KindOf(replies.Accept) == JSON && replies.Stream != "" { // which is not asked for, and may still come
		offered = append(offered, replies.Stream)
	}
	switch {
	case p.doc.swagger:
		success.Add("schema", schema)
		if replies.Accept != "" {
			operation.Add("produces", jsontree.NewStrings(offered))
		}
	case schema != nil || replies.Accept != "":
		content := jsontree.NewObject()
		for _, mediaType := range offered {
			content.Set(cmp.Or(mediaType, "*/*"), jsontree.NewObject().Add("schema", schema))
		}
		success.Add("content", content)
	}
	responses := jsontree.NewObject().Add("200", success.Add("headers", p.headers(replies.Headers)))
	for _, status := range replies.Redirects {
		responses.Add(strconv.Itoa(status), emptyResponse())
	}
	operation.Add("responses", responses)
}

func emptyResponse() *jsontree.Value {
	return jsontree.NewObject().Add("description", jsontree.NewString(""))
}

func (p *pruner) headers(names []string) *jsontree.Value {
	if len(names) == 0 {
		return nil
	}
	header := jsontree.NewObject().Add("type", jsontree.NewString("string"))
	if !p.doc.swagger {
		header = jsontree.NewObject().Add("schema", header)
	}
	headers := jsontree.NewObject()
	for _, name := range names {
		headers.Add(name, header)
	}
	return headers
}

// explore adds what root leads to, and names each place that leads to a secret.
func (p *pruner) explore(root *Marks) {
	g := &p.marks
	if g.parents == nil {
		g.parents, g.live = map[*Marks][]*Marks{}, map[*Marks]string{}
	}
	if _, seen := g.parents[root]; seen || root == nil {
		return
	}
	next := len(g.order)
	g.order, g.parents[root] = append(g.order, root), nil
	for ; next < len(g.order) && !g.isTooLarge(); next++ {
		m := g.order[next]
		m.once.Do(m.read)
		g.cost += m.cost
		if m.secret {
			p.enliven(m)
			if m != root {
				continue
			}
		}
		children := []*Marks{m.others, m.items}
		for _, name := range slices.Sorted(maps.Keys(m.fields)) {
			children = append(children, m.fields[name])
		}
		for _, child := range children {
			if child == nil {
				continue
			}
			if _, seen := g.parents[child]; !seen {
				g.order = append(g.order, child)
			}
			g.parents[child] = append(g.parents[child], m)
			if g.live[child] != "" {
				p.enliven(m)
			}
		}
	}
}

func (p *pruner) enliven(m *Marks) {
	if p.marks.live[m] != "" {
		return
	}
	p.marks.live[m] = p.newName("secrets")
	for _, parent := range p.marks.parents[m] {
		p.enliven(parent)
	}
}

func (p *pruner) marksSchema(m *Marks) *jsontree.Value {
	if p.marks.live[m] == "" {
		return nil
	}
	return jsontree.NewObject().Add("$ref", p.pointerTo(p.marks.live[m]))
}

func (p *pruner) writeMarks() {
	for _, m := range p.marks.order {
		if p.marks.live[m] == "" {
			continue
		}
		schema, properties, others := jsontree.NewObject(), jsontree.NewObject(), p.marksSchema(m.others)
		if m.secret {
			schema.Add("x-secret", jsontree.NewBool(true))
		}
		for _, name := range slices.Sorted(maps.Keys(m.fields)) {
			if field := p.marksSchema(m.fields[name]); field != nil || others != nil {
				properties.Add(name, cmp.Or(field, jsontree.NewObject()))
			}
		}
		if len(properties.Members()) > 0 {
			schema.Add("properties", properties)
		}
		schema.Add("additionalProperties", others).Add("items", p.marksSchema(m.items))
		p.schemas.Add(p.marks.live[m], schema)
	}
}
