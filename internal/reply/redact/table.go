package redact

import (
	"slices"
	"strings"
)

const longestHeader = 16 << 10

// findInTable finds the secrets of CSV or TSV by the names of its columns. Unless it is declared to be a table, a
// text counts as one only if its first two lines have the same number of cells, and the first looks like a header.
func (p *pass) findInTable(s string, declared bool) {
	start := 0
	if strings.HasPrefix(s, "sep=") { // Excel's hint
		start = skip(s, until(s, 0, "\n"), "\n")
	}
	end := strings.IndexByte(ahead(s, start, longestHeader), '\n')
	if end < 0 {
		return
	}
	header := strings.TrimSpace(s[start : start+end])
	separator := slices.MaxFunc([]string{",", ";", "\t", "|"}, func(a, b string) int {
		return strings.Count(header, a) - strings.Count(header, b)
	})
	if !declared && !isHeader(header, separator) {
		return
	}
	t := table{s: s, separator: separator[0], i: start}
	var columns []name
	for cell := range t.row {
		columns = append(columns, p.name(cell.of(s)))
	}
	if slices.ContainsFunc(columns, func(n name) bool { return n.weight > innocent }) &&
		(declared || t.nextRowLength() == len(columns)) {
		p.findInRows(t, columns)
	}
}

// isHeader tells the first line of a table, also in Markdown, from a sentence or a statement.
func isHeader(line, separator string) bool {
	isSpaced := strings.Contains(line, separator+" ") || strings.HasSuffix(line, separator)
	return strings.Contains(line, separator) && !strings.ContainsAny(line, "{<=") && (!isSpaced || line[0] == '|')
}

func (p *pass) findInRows(t table, columns []name) {
	for t.i < len(t.s) && p.err == nil {
		var label name
		column := 0
		for cell := range t.row {
			if column == len(columns) || !p.spend(1+cell.to-cell.from) {
				continue
			}
			n, value := columns[column], cell.of(t.s)
			column++
			if n.is(labels) {
				label = p.name(value)
			}
			if n.is(holds) && label.weight > n.weight {
				n = label
			}
			if cell.found() && n.condemns(value) {
				p.remove(cell, asText)
			}
		}
	}
}

// table reads cells as places in the text, which encoding/csv does not give.
type table struct {
	s         string
	separator byte
	i         int
}

// row yields the cells of the next row, without their quotes.
func (t *table) row(yield func(span) bool) {
	for {
		cell := t.cell()
		isLast := byteAt(t.s, t.i) != t.separator
		t.i = min(t.i+1, len(t.s))
		if !yield(cell) || isLast {
			return
		}
	}
}

// cell moves to the separator or line break after a cell.
func (t *table) cell() span {
	s := t.s
	from := skip(s, t.i, " ")
	end := from
	if byteAt(s, from) == '"' {
		end = until(s, from+1, `"`)
		for strings.HasPrefix(s[end:], `""`) {
			end = until(s, end+2, `"`)
		}
	}
	t.i = end
	for t.i < len(s) && s[t.i] != t.separator && s[t.i] != '\n' {
		t.i++
	}
	if end > from {
		return span{from + 1, end}
	}
	return span{from, from + len(strings.TrimRight(s[from:t.i], " \r"))}
}

func (t table) nextRowLength() (cells int) {
	for range t.row {
		cells++
	}
	return cells
}
