//go:build corpus

package corpus

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"specgate/internal/core/change"
	"specgate/internal/openapi/risk"
	"specgate/internal/openapi/spec"
	"specgate/internal/openapi/tool"
	"specgate/internal/openapi/whitelist"
)

type labelledPick struct {
	whitelist.Pick
	label string
}

// readLabels reads rows of a spec's name, an operation and a label.
func readLabels(t *testing.T, file string) []labelledPick {
	t.Helper()
	table, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	var picks []labelledPick
	for line := range strings.Lines(string(table)) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		row := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		doc, err := spec.Source{Location: pathOf("directory/" + row[0])}.Open(t.Context())
		if err != nil {
			t.Fatal(row[0], err)
		}
		i := slices.IndexFunc(doc.Operations, func(op *spec.Operation) bool { return op.String() == row[1] })
		if i < 0 {
			t.Fatalf("%s lacks %s", row[0], row[1])
		}
		picks = append(picks, labelledPick{whitelist.Pick{Operation: doc.Operations[i], Entry: &whitelist.Entry{}}, row[2]})
	}
	return picks
}

// measure is a guess, the labels for which it is right, and how good it must stay.
type measure struct {
	what              string
	guess             func(whitelist.Pick) bool
	labels            []string
	precision, recall float64
}

func (m measure) run(t *testing.T, picks []labelledPick) {
	t.Helper()
	var guessed, labelled, both float64
	for _, pick := range picks {
		isGuessed, isLabelled := m.guess(pick.Pick), slices.Contains(m.labels, pick.label)
		switch {
		case isGuessed && isLabelled:
			guessed, labelled, both = guessed+1, labelled+1, both+1
		case isGuessed:
			guessed++
			t.Logf("taken for %s, labelled %s: %s", m.what, pick.label, pick.Operation)
		case isLabelled:
			labelled++
		}
	}
	fmt.Printf("%s, among %d: precision %.0f/%.0f = %.2f, recall %.0f/%.0f = %.2f\n",
		m.what, len(picks), both, guessed, both/guessed, both, labelled, both/labelled)
	if both < m.precision*guessed || both < m.recall*labelled {
		t.Errorf("%s needs a precision of %.2f and a recall of %.2f", m.what, m.precision, m.recall)
	}
}

func TestHintsOnHeldOutPosts(t *testing.T) {
	picks := readLabels(t, "hints.tsv")
	isHarmless := func(pick whitelist.Pick) bool { return !tool.IsDestructive(pick) }
	measure{"destructive", tool.IsDestructive, []string{"changes"}, 0.35, 0.9}.run(t, picks)
	measure{"only adds", isHarmless, []string{"adds"}, 0.85, 0.6}.run(t, picks)
	measure{"only looks up", tool.OnlyLooksUp, []string{"reads"}, 0.9, 0.2}.run(t, picks)
}

func TestRisksOnHeldOutGets(t *testing.T) {
	survey := risk.Survey{IsConfirmed: func(whitelist.Pick) bool { return false }}
	isRisky := func(pick whitelist.Pick) bool { return survey.Find([]whitelist.Pick{pick}) != nil }
	measure{"risky", isRisky, []string{"acts", "reveals"}, 0.8, 0.6}.run(t, readLabels(t, "risks.tsv"))
}

// The risk is a found record that is taken for a new one, and so deleted by an undo with only a warning.
func TestCreationsOnHeldOutPosts(t *testing.T) {
	isPlainCreation := func(pick whitelist.Pick) bool { return tool.OnlyCreates(pick.Operation) }
	mayFind := func(pick whitelist.Pick) bool { return !isPlainCreation(pick) }
	measure{"no plain creation", mayFind, []string{"finds"}, 0, 0.9}.run(t, readLabels(t, "finds.tsv"))
	measure{"a plain creation", isPlainCreation, []string{"adds"}, 0.85, 0.4}.run(t, readLabels(t, "hints.tsv"))
}

func TestPlacesOnHeldOutWrites(t *testing.T) {
	found, right := 0, 0
	for _, pick := range readLabels(t, "places.tsv") {
		field, want, _ := strings.Cut(pick.label, " ")
		isRead := func(op *spec.Operation) bool { return op.Method == http.MethodGet && op.Path == pick.Operation.Path }
		operations := pick.Operation.Document().Operations
		made, err := tool.New(pick.Pick, tool.Policy{})
		if err != nil {
			t.Fatal(err)
		}
		places := change.PlacesBySpec(made.BodyFields(), operations[slices.IndexFunc(operations, isRead)].ReplySample())
		if place := places[field]; place != nil {
			found++
			if strings.Join(place, ".") == want {
				right++
			}
		}
	}
	fmt.Printf("of %d fields that are found elsewhere in a read, %d are there\n", found, right)
	if right < 70 || 10*right < 9*found {
		t.Error("want 70 places found, and nine in ten of them right")
	}
}
