package kit

import "testing"

// Pruned returns the spec of a setup as specgate prune writes it.
func Pruned(t testing.TB, setup Setup) string {
	t.Helper()
	view, err := Start(t, setup).Gateway.Operator(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	document, err := view.Directory.Prune(view.Directory.Catalogs[0])
	if err != nil {
		t.Fatal(err)
	}
	return string(document)
}
