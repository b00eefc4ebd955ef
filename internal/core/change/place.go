package change

// Some APIs take a field at the top of a write, and give it back elsewhere: `license` is read as `metadata.license`,
// `dueDate` as `due_date`, and `status_id` as `status.id`. A frame copies such a field to the top of the record, so
// that all else can go by the write's names. It looks only for fields that the spec declares, and takes a place only
// if no other fits as well.

import (
	"slices"
	"strings"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
)

const (
	// sectionNames say by themselves that an object holds more of the record's own fields.
	sectionNames = "attributes body config configuration details fields meta metadata options preferences prefs " +
		"profile properties settings spec"
	// identityNames make an object a record by itself.
	identityNames = "id uid uuid sha login url uri href arn self"
)

// Seeking returns the frame that finds those of a write's declared fields which a reply has elsewhere.
// The sample is such a reply as the spec has it, or nil.
func (f Frame) Seeking(declared []string, reply *jsontree.Value, sample func() *jsontree.Value) Frame {
	record := f.unwrapped(reply)
	f.declared, f.sections = setOf(declared), nil
	f.sought = slices.Compact(slices.Sorted(slices.Values(lacking(declared, record))))
	folded := map[string]bool{}
	for _, name := range f.sought {
		folded[text.Fold(name)] = true
	}
	isIdentified := hasOneOf(record, identityNames)
	for _, member := range record.Members() {
		isItself := isOneOf(member.Name, envelopeNames) && !differInID(record, member.Value)
		isAnother := isIdentified && hasOneOf(member.Value, identityNames) && !isItself
		if !f.declared[member.Name] && !isAnother && isSection(member, folded) {
			f.sections = append(f.sections, member.Name)
		}
	}
	if len(f.places(record)) > 0 { // an API may leave out a field that is empty
		return f.Trusting(sample())
	}
	return f
}

// Trusting returns the frame that no longer looks elsewhere for a field which this reply has in the usual place.
func (f Frame) Trusting(reply *jsontree.Value) Frame {
	f.sought = lacking(f.sought, f.unwrapped(reply))
	return f
}

// PlacesBySpec returns the path of each of a write's declared fields that the sample of a read has elsewhere.
func PlacesBySpec(declared []string, sample *jsontree.Value) map[string][]string {
	f := FrameOf(sample, nil, "").Seeking(declared, sample, func() *jsontree.Value { return sample })
	paths := map[string][]string{}
	for _, p := range f.places(f.unwrapped(sample)) {
		paths[p.name] = slices.Concat(f.envelope, p.path)
	}
	return paths
}

// isSection takes one shared name for chance, since many an object has a name or a type.
func isSection(member jsontree.Member, sought map[string]bool) bool {
	shared := 0
	for _, field := range member.Value.Members() {
		if sought[text.Fold(field.Name)] {
			shared++
		}
	}
	return shared > 1 || isObject(member.Value) && isOneOf(member.Name, sectionNames+" "+envelopeNames)
}

// place is where a record has a field that is written under a name.
type place struct {
	name string
	path Path
}

func (f Frame) places(record *jsontree.Value) (found []place) {
	if len(f.sought) == 0 {
		return nil
	}
	spelled, implied := map[string][]Path{}, map[string][]Path{}
	note := func(holder Path, field jsontree.Member) {
		name, path := text.Fold(field.Name), holder.child(field.Name)
		spelled[name] = append(spelled[name], path)
		if noun, isID := strings.CutSuffix(name, "id"); isID && len(text.Words(field.Name)) > 1 {
			implied[noun] = append(implied[noun], path)
		}
		if field.Value.Get("id") != nil {
			implied[name+"id"] = append(implied[name+"id"], path.child("id"))
		}
	}
	for _, member := range record.Members() {
		if !f.declared[member.Name] {
			note(nil, member)
		}
	}
	fields := record.Index()
	for _, section := range f.sections {
		for _, member := range fields.Get(section).Members() {
			note(Path{section}, member)
		}
	}
	claims := map[string]int{}
	for _, name := range f.sought {
		paths := spelled[text.Fold(name)]
		if paths == nil && len(f.declared) > 1 { // a lone one is more likely the record than its id
			paths = implied[text.Fold(name)]
		}
		if len(paths) == 1 {
			found = append(found, place{name, paths[0]})
			claims[paths[0].String()]++
		}
	}
	return slices.DeleteFunc(found, func(p place) bool { return claims[p.path.String()] > 1 })
}

// gathered returns a record with a copy, at its top, of each field that it has elsewhere.
func (f Frame) gathered(record *jsontree.Value) *jsontree.Value {
	places := f.places(record)
	if places == nil {
		return record
	}
	all := record.Without().Index()
	for _, p := range places {
		if all.Get(p.name) == nil {
			all.Set(p.name, p.path.In(record))
		}
	}
	return all.Object()
}

// scattered is the reverse of gathered, for a record whose fields have changed since.
func (f Frame) scattered(record *jsontree.Value) *jsontree.Value {
	for _, p := range f.places(record) {
		record = p.path.Set(record.Without(p.name), record.Get(p.name))
	}
	return record
}

func differInID(a, b *jsontree.Value) bool {
	return a.Get("id") != nil && b.Get("id") != nil && a.Get("id").Text() != b.Get("id").Text()
}

func hasOneOf(object *jsontree.Value, names string) bool {
	return slices.ContainsFunc(object.Members(), func(m jsontree.Member) bool { return isOneOf(m.Name, names) })
}

func lacking(names []string, record *jsontree.Value) []string {
	fields := record.Index()
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return fields.Get(name) != nil })
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}
