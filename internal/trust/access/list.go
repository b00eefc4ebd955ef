package access

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/secret"
	"specgate/internal/base/text"
	"specgate/internal/openapi/whitelist"
)

// NewCallers reads a JSON list of callers, and adds one without limits for the access key. Either may be unset.
func NewCallers(list, accessKey secret.Value) (Callers, error) {
	callers, err := parseList(list)
	if err != nil {
		return nil, err
	}
	if accessKey.IsSet() {
		callers = append(callers, &Caller{Name: DefaultName, key: accessKey})
	}
	names, keys := map[string]bool{}, map[[sha256.Size]byte]string{}
	for _, caller := range callers {
		caller.digest = sha256.Sum256([]byte(caller.key.Reveal()))
		if names[strings.ToLower(caller.Name)] {
			return nil, fmt.Errorf("two callers are named %q (the access key's is %q); rename one", caller.Name, DefaultName)
		}
		if other, taken := keys[caller.digest]; taken && caller.key.IsSet() {
			return nil, fmt.Errorf("the callers %q and %q have one key; give each its own", other, caller.Name)
		}
		names[strings.ToLower(caller.Name)], keys[caller.digest] = true, caller.Name
	}
	return callers, nil
}

// StillIn returns the callers that a list which cannot be read still mentions, by name and key. So a slip locks out
// nobody else, and a caller that was removed with it is gone all the same.
func (cs Callers) StillIn(list, accessKey secret.Value) Callers {
	mentions := func(value string) bool { return strings.Contains(list.Reveal(), `"`+value+`"`) }
	return slices.DeleteFunc(slices.Clone(cs), func(c *Caller) bool {
		isDefault := c.Name == DefaultName && accessKey.IsSet() && c.key.Reveal() == accessKey.Reveal()
		return !isDefault && (!mentions(c.Name) || c.key.IsSet() && !mentions(c.key.Reveal()))
	})
}

func parseList(list secret.Value) (Callers, error) {
	if !list.IsSet() {
		return nil, nil
	}
	data, err := text.Decode([]byte(list.Reveal()))
	if err != nil {
		return nil, err
	}
	parsed, err := jsontree.Parse(data)
	if err != nil {
		return nil, explainSyntax(data)
	}
	if len(parsed.Items()) == 0 {
		return nil, errNoList
	}
	var callers Callers
	for i, item := range parsed.Items() {
		caller, err := parseCaller(item)
		if err != nil {
			return nil, fmt.Errorf("caller %d: %w", i+1, err)
		}
		callers = append(callers, caller)
	}
	return callers, nil
}

var errNoList = errors.New(`it must be a JSON list of at least one caller, such as [{"name":"acme","key":"..."}]`)

// explainSyntax stands in for the parser's error, which would quote text that may be a key.
func explainSyntax(data []byte) error {
	if comma := regexp.MustCompile(`,\s*[\]}]`).FindIndex(data); comma != nil {
		line := 1 + bytes.Count(data[:comma[0]], []byte("\n"))
		return fmt.Errorf("line %d has a trailing comma, which JSON does not allow; remove it", line)
	}
	if bytes.ContainsAny(data, "“”") {
		return errors.New("it has curly quotes, where JSON needs straight ones")
	}
	return errNoList
}

var callerFields = map[string]jsontree.Kind{
	"name": jsontree.String, "key": jsontree.String, "header": jsontree.String, "claims": jsontree.Object,
	"apikey": jsontree.String, "apikeys": jsontree.Object, "pins": jsontree.Object, "readonly": jsontree.Bool,
	"tools": jsontree.Array, "unpinned": jsontree.Array,
}

// readFields returns an entry's fields under their folded names. A mistyped or empty limit would be no limit.
func readFields(item *jsontree.Value) (*jsontree.Value, error) {
	fields := jsontree.NewObject()
	for _, member := range item.Members() {
		name := text.Fold(member.Name)
		kind, known := callerFields[name]
		switch {
		case !known:
			return nil, fmt.Errorf("unknown field %q; use name, key, claims, header, apiKey, apiKeys, pins, unpinned, "+
				"tools or readOnly", text.Clip(member.Name, 12))
		case member.Value.Kind() != kind || kind == jsontree.String && trimmed(member.Value) == "":
			return nil, fmt.Errorf("%s must be a JSON %s, and not empty", member.Name, kind)
		case fields.Get(name) != nil:
			return nil, fmt.Errorf("%s is given twice; keep one", member.Name)
		case hasControl(member.Value):
			return nil, fmt.Errorf("%s holds a line break or control character", member.Name)
		}
		fields.Set(name, member.Value)
	}
	return fields, nil
}

func parseCaller(item *jsontree.Value) (*Caller, error) {
	fields, err := readFields(item)
	if err != nil {
		return nil, err
	}
	c := &Caller{
		Name:     text.Line(trimmed(fields.Get("name"))),
		Header:   http.CanonicalHeaderKey(trimmed(fields.Get("header"))),
		ReadOnly: fields.Get("readonly").IsTrue(),
		Pins:     fields.Get("pins").Members(),
		Unpinned: patterns(fields.Get("unpinned")),
		key:      secret.New(trimmed(fields.Get("key"))),
		claims:   fields.Get("claims").Members(),
		tools:    patterns(fields.Get("tools")),
	}
	c.APIKeys, err = readAPIKeys(fields)
	if err != nil {
		return nil, err
	}
	if fields.Get("claims") != nil && c.claims == nil || slices.ContainsFunc(c.claims, isEmpty) {
		return nil, fmt.Errorf("the claims of %q are empty, and would match every token; name a claim and its value", c.Name)
	}
	return c, c.check()
}

func (c *Caller) check() error {
	isVerified := c.key.IsSet() || c.claims != nil
	switch {
	case c.Name == "":
		return errors.New("it needs a name")
	case slices.ContainsFunc(c.Pins, isEmpty):
		return fmt.Errorf("a pin of %q is empty; give it a value", c.Name)
	case slices.ContainsFunc(slices.Concat(c.tools, c.Unpinned), whitelist.LooksLikeExclusion):
		return fmt.Errorf("the patterns of %q cannot exclude; list only the tools that it may use", c.Name)
	case !isVerified && c.Header == "":
		return fmt.Errorf("%q needs a key or claims, or a header", c.Name)
	case c.Header == "":
		return nil
	case isVerified || c.APIKeys != nil:
		return fmt.Errorf("%q admits anyone with its header, and so can have no key, claims or apiKey", c.Name)
	case !httpguts.ValidHeaderFieldName(c.Header) || c.Header == "Authorization":
		return fmt.Errorf("the header of %q must be a header's name, and not Authorization", c.Name)
	default:
		return nil
	}
}

func readAPIKeys(fields *jsontree.Value) (map[string]secret.Value, error) {
	members := fields.Get("apikeys").Members()
	if lone := fields.Get("apikey"); lone != nil {
		members = append(members, jsontree.Member{Value: lone})
	}
	if members == nil {
		return nil, nil
	}
	keys := map[string]secret.Value{}
	for _, member := range members {
		if member.Value.Kind() != jsontree.String || trimmed(member.Value) == "" || hasControl(member.Value) {
			return nil, errors.New("each of apiKeys must be a JSON string on one line, and not empty")
		}
		keys[strings.ToLower(strings.TrimSpace(member.Name))] = secret.New(trimmed(member.Value))
	}
	return keys, nil
}

func trimmed(value *jsontree.Value) string { return strings.TrimSpace(value.Text()) }

func hasControl(value *jsontree.Value) bool {
	return strings.ContainsFunc(trimmed(value), unicode.IsControl)
}

func isEmpty(m jsontree.Member) bool {
	return text.Fold(m.Name) == "" || m.Value.Texts() == nil && m.Value.Members() == nil
}

// patterns returns nil only for a list that is left out, since an empty one allows nothing.
func patterns(list *jsontree.Value) []string {
	if list == nil {
		return nil
	}
	all := []string{}
	for _, pattern := range list.Texts() {
		all = append(all, strings.TrimSpace(pattern))
	}
	return all
}
