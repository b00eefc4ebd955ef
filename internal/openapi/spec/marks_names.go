package spec

// SecretNames returns the names of the marked fields at any depth, the nearest first, within a bound on the work.
func (m *Marks) SecretNames() (names []string) {
	const mostPlaces = 5000
	seen := map[*Marks]bool{nil: true}
	for pending := []*Marks{m}; len(pending) > 0 && len(seen) < mostPlaces; pending = pending[1:] {
		at := pending[0]
		if seen[at] {
			continue
		}
		seen[at] = true
		at.once.Do(at.read)
		for name, field := range at.fields {
			if field.Secret() || field.Item().Secret() {
				names = append(names, name)
			}
			pending = append(pending, field)
		}
		pending = append(pending, at.others, at.items)
	}
	return names
}
