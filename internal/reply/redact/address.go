package redact

// A secret goes wherever the record around it points. So every address of a record is beside each of its secrets,
// but for the items of a list of records, which each stand by themselves.

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/publicsuffix"

	"specgate/internal/base/jsontree"
)

// addressFinder compares the addresses of a body with those of the stored record.
type addressFinder struct {
	*vault
	merges bool
}

// moves is what a part of a body holds.
type moves struct {
	hasSecret bool
	// changed is the place of an address that differs, and besideSecret that of one that a secret would follow.
	changed, besideSecret string
}

// add takes in a part that stands apart from the others.
func (m *moves) add(part moves) {
	m.hasSecret = m.hasSecret || part.hasSecret
	m.changed, m.besideSecret = cmp.Or(m.changed, part.changed), cmp.Or(m.besideSecret, part.besideSecret)
}

// join takes in a part whose secrets and addresses are beside those of the others.
func (m *moves) join(part moves) {
	if m.hasSecret {
		m.besideSecret = cmp.Or(m.besideSecret, part.changed)
	}
	if part.hasSecret {
		m.besideSecret = cmp.Or(m.besideSecret, m.changed)
	}
	m.add(part)
}

// compare looks at the value under a name, and the tagged one of the same place. Either may be nil.
func (f addressFinder) compare(sent, tagged *jsontree.Value, name string, at path) (found moves) {
	switch {
	case sent.IsContainer() && tagged != nil && tagged.Kind() != sent.Kind():
		found = f.compare(nil, tagged, name, at)
		found.join(f.compare(sent, nil, name, at))
		return found
	case sent.Kind() == jsontree.Object || !sent.IsContainer() && tagged.Kind() == jsontree.Object:
		return f.object(sent, tagged, name, at)
	case slices.ContainsFunc(sent.Items(), (*jsontree.Value).IsContainer):
		return f.list(sent, tagged, name, at)
	}
	found.hasSecret = MarkerIn(sent)
	if isProse := proseNames.has(lastWord(name)); isProse && !found.hasSecret {
		return found
	}
	if !slices.Equal(addressesOf(name, sent), addressesOf(name, f.shown(tagged))) {
		found.join(moves{changed: at.String()})
	}
	return found
}

func (f addressFinder) object(sent, tagged *jsontree.Value, name string, at path) (found moves) {
	given, stored, label := sent.Index(), tagged.Index(), labelOf(sent)
	isRelabelled := label != labelOf(tagged)
	for _, member := range sent.Members() {
		inner, before, place := member.Name, stored.Get(member.Name), at.to(member.Name)
		switch {
		case knownName(member.Name).is(holds):
			inner = cmp.Or(label, name)
		case member.Name == "name" && isAddressName(name):
			inner = name
		case before == nil && addressesIn(member.Name) != nil: // a map whose keys are hosts
			found.join(moves{changed: place.String()})
		}
		if inner == label && label != "" && isRelabelled {
			before = nil // the value stands under another name now
		}
		found.join(f.compare(member.Value, before, inner, place))
	}
	// At the top a body leaves out what only the API sets, such as the record's own link.
	if isKept := len(at) == 0 || f.merges && sent.Kind() == jsontree.Object; isKept {
		return found
	}
	for _, member := range tagged.Members() {
		if given.Get(member.Name) == nil {
			found.join(f.compare(nil, member.Value, member.Name, at.to(member.Name)))
		}
	}
	return found
}

func (f addressFinder) list(sent, tagged *jsontree.Value, name string, at path) (found moves) {
	for i, stored := range f.counterparts(sent.Items(), tagged.Items()) {
		item := sent.Items()[i]
		part := f.compare(item, stored, name, at.to(strconv.Itoa(i)))
		if isRecord := item.Kind() == jsontree.Object && !isSettingPair(item); isRecord {
			found.add(part)
		} else {
			found.join(part)
		}
	}
	return found
}

// isSettingPair knows {"name": "DB_HOST", "value": "db"}, and a notebook's cell: parts of one whole.
func isSettingPair(item *jsontree.Value) bool {
	return slices.ContainsFunc(item.Members(), func(m jsontree.Member) bool {
		return knownName(m.Name).is(holds) || slices.Contains([]string{"source", "run", "script"}, m.Name)
	})
}

func labelOf(pair *jsontree.Value) string {
	for _, member := range pair.Members() {
		if last := lastWord(member.Name); last == "name" || last == "key" {
			return member.Value.Text()
		}
	}
	return ""
}

var (
	addressWords = vocabularyOf(`url uri host hostname server endpoint address addr domain fqdn ip port proxy broker
		dsn remote upstream relay gateway registry instance subdomain site baseurl apiurl`)
	// proseNames hold what a person reads, in which a link leads nothing anywhere.
	proseNames = vocabularyOf("description title summary comment comments note notes")
	// privateSuffixes end the names of hosts that no public register knows.
	privateSuffixes = vocabularyOf("localhost local internal lan corp home svc test example invalid localdomain")
)

func lastWord(name string) string {
	_, last := lastTwo(wordsOf(name))
	return last
}

func isAddressName(name string) bool {
	qualifier, last := lastTwo(wordsOf(name))
	isHost := strings.HasSuffix(last, "host") || last == "base" && qualifier == "api" // PGHOST
	isHost = isHost || last == "name" && addressWords.has(qualifier)
	return isHost || addressWords.has(last) || addressWords.has(singular(last))
}

// addressesOf returns the addresses in a scalar or a list of them, in order.
func addressesOf(name string, value *jsontree.Value) []string {
	if isAddressName(name) && value.Kind() != jsontree.Bool {
		return value.Texts()
	}
	return addressesIn(strings.Join(value.Texts(), " "))
}

// addressesIn returns the words of a text that look like a URL or a host, or follow a name or option for one.
func addressesIn(s string) (addresses []string) {
	isNamed := false
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return isOneOf(ascii(r), delimiters+"=,;(){}`\\") }) {
		switch host := hostIn(word); {
		case isNamed || strings.Contains(word, "://"):
			addresses = append(addresses, word)
		case host != "":
			addresses = append(addresses, host)
		}
		isNamed = word == "-h" || isNamed && word == ":" || len(word) <= longestName && isAddressName(word)
	}
	return addresses
}

// hostIn returns the host with which a word begins, or "". What follows may be an image's version, and is left out.
func hostIn(word string) string {
	if address, err := netip.ParseAddr(word); err == nil {
		return address.String()
	}
	authority, _, _ := strings.Cut(word, "/")
	if address, err := netip.ParseAddrPort(authority); err == nil {
		return address.String()
	}
	host, port, _ := strings.Cut(strings.ToLower(authority[strings.LastIndexByte(authority, '@')+1:]), ":")
	host = strings.TrimRight(host, ".")
	if host == "" || wordEnd(host, 0) < len(host) {
		return ""
	}
	suffix, isPublic := publicsuffix.PublicSuffix(host)
	isDomain := strings.Contains(host, ".") && (isPublic || strings.Contains(suffix, ".") || privateSuffixes.has(suffix))
	hasPort := isLetter(host[0]) && len(port) > 1 && consistsOf(port, digits)
	if _, err := netip.ParseAddr(host); err == nil || isDomain || hasPort {
		return host
	}
	return ""
}
