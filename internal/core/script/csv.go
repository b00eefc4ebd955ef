package script

import (
	"regexp"
	"strings"
	"sync"

	"specgate/internal/base/jsontree"
)

// writeCSV takes JSON: a list of objects, whose keys become the first row, or of lists.
// The mark at its start has Excel read UTF-8.
func writeCSV(json string) (table string, isValid bool) {
	rows, err := jsontree.Parse([]byte(json))
	if err != nil || rows.Kind() != jsontree.Array {
		return "", false
	}
	var out strings.Builder
	out.WriteString("\ufeff")
	names := columnsOf(rows.Items())
	if names != nil {
		writeRow(&out, jsontree.NewStrings(names).Items())
	}
	for _, row := range rows.Items() {
		cells := row.Items()
		if !row.IsContainer() || row.Kind() != rows.Items()[0].Kind() {
			return "", false
		}
		byName := row.Index()
		for _, name := range names {
			cells = append(cells, byName.Get(name))
		}
		writeRow(&out, cells)
	}
	return out.String(), true
}

func columnsOf(rows []*jsontree.Value) (names []string) {
	seen := map[string]bool{}
	for _, row := range rows {
		for _, field := range row.Members() {
			if !seen[field.Name] {
				seen[field.Name], names = true, append(names, field.Name)
			}
		}
	}
	return names
}

func writeRow(out *strings.Builder, cells []*jsontree.Value) {
	for i, cell := range cells {
		if i > 0 {
			out.WriteByte(',')
		}
		written := quoteCell(cellText(cell))
		if written == "" && len(cells) == 1 {
			written = `""` // A reader skips an empty line.
		}
		out.WriteString(written)
	}
	out.WriteString("\r\n")
}

// formulaStart also looks after a semicolon, at which Excel parts cells in many countries.
var formulaStart = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^()([\t\r]|[\s\p{Z}]*[-=+@－＝＋＠])|(;)("*[-=+@])`)
})

// lossyNumber is a text that a spreadsheet would read as a number and change: 007, 12E3, or more than its 15 digits.
var lossyNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(0\d+|\d+[eE]\d+|\d{16,})$`) })

func cellText(cell *jsontree.Value) string {
	switch kind := cell.Kind(); {
	case cell == nil || kind == jsontree.Null:
		return ""
	case kind == jsontree.Number || kind == jsontree.Bool:
		return cell.Text()
	case kind == jsontree.String && lossyNumber().MatchString(cell.Text()):
		return "'" + cell.Text()
	case kind == jsontree.String:
		return formulaStart().ReplaceAllString(cell.Text(), "$1$3'$2$4")
	default:
		return cellText(jsontree.NewString(cell.String()))
	}
}

// quoteCell quotes a semicolon and a tab as well, since LibreOffice parts cells at all three. encoding/csv
// quotes only its one separator.
func quoteCell(cell string) string {
	if !strings.ContainsAny(cell, ",;\t\"\r\n") {
		return cell
	}
	return `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
}
