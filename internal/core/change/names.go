package change

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/text"
	"specgate/internal/reply/redact"
)

const (
	// bookkeeping is what a server writes by itself whenever a record changes.
	bookkeeping = "updated updatedat updatedon updatedby updatetime modified modifiedat modifiedon " +
		"modifiedby lastmodified lastmodifiedat lastmodifiedtime lastupdated dateupdated datemodified etag " +
		"resourceversion managedfields generation lockversion rev"
	// birthmarks are what it writes when it makes one.
	birthmarks = birthTimes + " id uid uuid createdby self selflink links"
	birthTimes = "created createdat createdon createtime creationtimestamp datecreated"
	// drifting fields often change by themselves, and sometimes because a person writes them.
	drifting = "version revision metadata meta"
)

// isBookkeeping reports whether a path leads into what the server keeps up by itself.
func isBookkeeping(path Path, record *jsontree.Value) bool {
	if len(path) > 1 && isOneOf(path[0], envelopeNames) {
		if holder, _ := ownFields(record); path[0] == holder {
			path = path[1:]
		}
	}
	isControllers := path.isWithin(Path{"status"}) && record.Get("apiVersion") != nil
	return isControllers || namesOneOf(path, bookkeeping)
}

// mayDrift reports whether a change at a path is more likely the server's than a person's.
func mayDrift(path Path, record *jsontree.Value) bool {
	isState := len(path) > 1 && path[0] == "status"
	return isState || isBookkeeping(path, record) || len(path) > 0 && isOneOf(path[0], drifting)
}

// namesOneOf looks at a record's own fields and at those of its metadata, since deeper ones hold its users' data.
func namesOneOf(path Path, names string) bool {
	if len(path) > 1 && isOneOf(path[0], "metadata meta attributes") {
		path = path[1:]
	}
	return len(path) > 0 && isOneOf(path[0], names)
}

// IsHidden reports whether a value holds the marker, or a mask such as ****1234.
func IsHidden(value *jsontree.Value) bool { return countHidden(value) > 0 }

func countHidden(value *jsontree.Value) (n int) {
	value.Contains(func(_ string, inner *jsontree.Value) bool {
		if redact.HoldsMarker(inner.Text()) || strings.Contains(inner.Text(), "****") {
			n++
		}
		return false
	})
	return n
}

// RefersTo reports whether a field's name says that it holds the id of one of a path's nouns, as project_id does.
func RefersTo(name, noun string) bool {
	folded := text.Fold(name)
	return slices.ContainsFunc([]string{"", "id", "ids"}, func(ending string) bool {
		return isNoun(strings.TrimSuffix(folded, ending), noun)
	})
}

// Keys returns the values of a new record that may fill the last variable of its path, the likeliest first.
// So many of them, from the start, are named as the variable is.
func Keys(record *jsontree.Value, variable, noun string) (keys []*jsontree.Value, named int) {
	_, record = ownFields(record)
	add := func(wanted string) {
		for _, member := range slices.Concat(record.Members(), record.Get("metadata").Members()) {
			isNew := !slices.ContainsFunc(keys, func(key *jsontree.Value) bool { return Equal(key, member.Value) })
			isWanted := text.Fold(member.Name) == text.Fold(wanted)
			if isWanted && member.Value.Text() != "" && isNew && !IsHidden(member.Value) {
				keys = append(keys, member.Value)
			}
		}
	}
	add(variable)
	if words := text.Words(variable); len(words) > 1 && isNoun(strings.Join(words[:len(words)-1], ""), noun) {
		add(words[len(words)-1])
	}
	named = len(keys)
	for _, usual := range strings.Fields("id number name slug key uuid") {
		add(usual)
	}
	return keys, named
}

// IsOwnKey reports whether a path in a creation's reply leads to what names the new record, and not some other one.
func IsOwnKey(path Path, variable, noun string) bool {
	if len(path) == 0 {
		return true
	}
	holders, name := path[:len(path)-1], path[len(path)-1]
	isAnothers := func(step string) bool {
		return !isOneOf(step, envelopeNames+" metadata attributes") && !isNoun(step, noun)
	}
	isKey := namesKey(name, variable) || RefersTo(name, noun) || isOneOf(name, "uid guid gid sid pk code")
	return isKey && !slices.ContainsFunc(holders, isAnothers)
}

func namesKey(name, variable string) bool {
	return isOneOf(name, referenceKeys) || strings.HasSuffix(text.Fold(variable), text.Fold(name))
}

// KeyAfter returns what names a record in its path after a write, which is another key if the write renamed it.
// Where only some of the fields that held the key have changed, the one named as the path's variable decides.
func KeyAfter(before, after, key *jsontree.Value, variable string) *jsontree.Value {
	var holders []string
	for _, member := range before.Members() {
		if member.Value.Text() == key.Text() && namesKey(member.Name, variable) {
			holders = append(holders, member.Name)
		}
	}
	isVariable := func(name string) bool { return text.Fold(name) == text.Fold(variable) }
	if i := slices.IndexFunc(holders, isVariable); i >= 0 {
		holders = holders[i : i+1]
	}
	if len(holders) == 0 {
		return key
	}
	renamed := after.Get(holders[0])
	isOther := func(name string) bool { return !Equal(after.Get(name), renamed) }
	isNew := renamed.Text() != "" && renamed.Text() != key.Text()
	if !isNew || IsHidden(renamed) || slices.ContainsFunc(holders, isOther) {
		return key
	}
	return renamed
}

// IsSameRecord reports whether two replies are surely of one record.
func IsSameRecord(a, b *jsontree.Value) bool {
	_, a = ownFields(a)
	_, b = ownFields(b)
	shared := 0
	telling := []Path{{"id"}, {"uuid"}, {"number"}, {"key"}, {"slug"}, {"name"}, {"title"}, {"metadata", "uid"}}
	for _, path := range telling {
		if path.In(a).Text() == "" || path.In(b).Text() == "" {
			continue
		}
		if path.In(a).Text() != path.In(b).Text() {
			return false
		}
		shared++
	}
	return shared > 0 || isObject(a) && Equal(a, b)
}

// IsWorthKeeping reports whether a record's field holds something that a person may have put there.
func IsWorthKeeping(record *jsontree.Value, name string) bool {
	value, path := record.Get(name), Path{name}
	return !isEmpty(value) && !IsHidden(value) && !isBookkeeping(path, record) && !namesOneOf(path, birthmarks)
}

func isEmpty(value *jsontree.Value) bool {
	return value.Text() == "" && len(value.Items())+len(value.Members()) == 0
}

// CreatedAt returns when a record says that it was created, or the zero time. It reads RFC 3339, and seconds or
// milliseconds since 1970. A time without a zone is read as UTC.
func CreatedAt(record *jsontree.Value) (at time.Time, hasZone bool) {
	const leastSeconds, leastMilliseconds = 1e9, 1e12
	_, record = ownFields(record)
	fields := slices.Clone(record.Members())
	for _, member := range record.Members() {
		if isOneOf(member.Name, sectionNames) && (member.Name == "metadata" || member.Value.Get("id") == nil) {
			fields = append(fields, member.Value.Members()...)
		}
	}
	for _, m := range fields {
		if !isOneOf(m.Name, birthTimes) {
			continue
		}
		if at, err := time.Parse(time.RFC3339, m.Value.Text()); err == nil {
			return at, true
		}
		if at, err := time.Parse("2006-01-02T15:04:05", m.Value.Text()); err == nil {
			return at, false
		}
		switch n, _ := strconv.ParseInt(m.Value.Text(), 10, 64); {
		case n >= leastMilliseconds:
			return time.UnixMilli(n), true
		case n >= leastSeconds:
			return time.Unix(n, 0), true
		}
	}
	return time.Time{}, false
}
