package change

// Some APIs take a field at the top of a write, and give it back elsewhere: `license` is read as `metadata.license`,
// `dueDate` as `due_date`, and `status_id` as `status.id`. A frame copies such a field to the top of the record, so
// that all else can go by the write's names. It looks only for fields that the spec declares, and takes a place only
// if no other fits as well.

import (
	"maps"
	"slices"
	"strings"
	"sync"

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

// Declared is what the spec says of a record's fields.
type Declared struct {
	// Writable are those that a write may send.
	Writable []string
	// TakesID reports whether such a field holds an id, though its name does not say so.
	TakesID func(name string) bool
	// Sample returns the reply of a read with each field that it may have, or nil.
	Sample func() *jsontree.Value
}

// Seeking returns the frame that finds those of the writable fields which a reply has elsewhere.
func (f Frame) Seeking(spec Declared, reply *jsontree.Value) Frame {
	record := f.unwrapped(reply)
	f.spec, f.writable, f.sections = spec, setOf(spec.Writable), nil
	f.sought = slices.Compact(slices.Sorted(slices.Values(lacking(spec.Writable, record))))
	folded := map[string]bool{}
	for _, name := range f.sought {
		folded[text.Fold(name)] = true
	}
	isIdentified := hasOneOf(record, identityNames)
	for _, member := range record.Members() {
		isItself := isOneOf(member.Name, envelopeNames) && !differInID(record, member.Value)
		isAnother := isIdentified && hasOneOf(member.Value, identityNames) && !isItself
		if isObject(member.Value) && !f.writable[member.Name] && !isAnother && f.isSection(member, folded) {
			f.sections = append(f.sections, member.Name)
		}
	}
	if len(f.places(record)) > 0 { // an API may leave out a field that is empty
		return f.Trusting(spec.Sample())
	}
	return f
}

// IsRead returns a test for the fields that the spec gives a read, so that one which lacks them has them empty.
func (f Frame) IsRead() func(name string) bool {
	fields := sync.OnceValue(func() *jsontree.Builder { return f.Record(f.spec.Sample()).Index() })
	return func(name string) bool { return fields().Get(name) != nil }
}

// Trusting returns the frame that no longer looks elsewhere for a field which this reply has in the usual place.
func (f Frame) Trusting(reply *jsontree.Value) Frame {
	f.sought = lacking(f.sought, f.unwrapped(reply))
	return f
}

// PlacesBySpec returns the path of each writable field that the sample of a read has elsewhere.
func PlacesBySpec(writable []string, sample *jsontree.Value) map[string][]string {
	spec := Declared{writable, func(string) bool { return false }, func() *jsontree.Value { return sample }}
	f := FrameOf(sample, nil, "").Seeking(spec, sample)
	paths := map[string][]string{}
	for _, p := range f.places(f.unwrapped(sample)) {
		paths[p.name] = slices.Concat(f.envelope, p.path)
	}
	return paths
}

// PlacesOfSecrets is PlacesBySpec without the objects that only share some names, as a proxy has a password too.
func PlacesOfSecrets(writable []string, sample *jsontree.Value) map[string][]string {
	paths := PlacesBySpec(writable, sample)
	maps.DeleteFunc(paths, func(_ string, path []string) bool { return len(path) > 1 && !namesSection(path[len(path)-2]) })
	return paths
}

// isSection knows an object that holds more of the record's own fields: by its name, or because the spec has it and
// it has several of the sought ones. One is not enough, since many an object has a name or a type.
func (f Frame) isSection(member jsontree.Member, sought map[string]bool) bool {
	if isOneOf(member.Name, "meta metadata") { // which as often holds its users' own keys
		return f.unwrapped(f.spec.Sample()).Get(member.Name).Members() != nil
	}
	if namesSection(member.Name) {
		return true
	}
	shared := 0
	for _, field := range member.Value.Members() {
		if sought[text.Fold(field.Name)] {
			shared++
		}
	}
	return shared > 1 && f.unwrapped(f.spec.Sample()).Get(member.Name) != nil
}

func namesSection(name string) bool { return isOneOf(name, sectionNames+" "+envelopeNames) }

// place is where a record has a field that is written under a name.
type place struct {
	name string
	path Path
}

func (f Frame) places(record *jsontree.Value) (found []place) {
	if len(f.sought) == 0 {
		return nil
	}
	spelled, inObject, asID := map[string][]Path{}, map[string][]Path{}, map[string][]Path{}
	note := func(holder Path, field jsontree.Member) {
		name, path := text.Fold(field.Name), holder.child(field.Name)
		spelled[name] = append(spelled[name], path)
		if noun, isID := strings.CutSuffix(name, "id"); isID && len(text.Words(field.Name)) > 1 {
			asID[noun] = append(asID[noun], path)
		}
		if field.Value.Get("id") != nil {
			inObject[name+"id"] = append(inObject[name+"id"], path.child("id"))
		}
	}
	for _, member := range record.Members() {
		if !f.writable[member.Name] {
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
		folded := text.Fold(name)
		paths := spelled[folded]
		if paths == nil {
			paths = inObject[folded]
		}
		if paths == nil && asID[folded] != nil && f.spec.TakesID(name) { // an api_key is not its api_key_id
			paths = asID[folded]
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
