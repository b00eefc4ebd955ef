package spec

import (
	"cmp"
	"slices"
	"strings"
)

// CodeFlow is a security scheme's way to a person's token, by OAuth's authorization code.
type CodeFlow struct {
	Scheme string
	// These are as the spec has them, and so may be relative. An OpenID Connect scheme has none.
	AuthorizeURL, TokenURL, RefreshURL string
	// Scopes are all that the scheme declares.
	Scopes []string
}

// CodeFlow returns the flow of the named scheme if it has one, or else the first with endpoints, or else the first
// OAuth scheme without any.
func (d *Document) CodeFlow(preferred string) (chosen CodeFlow) {
	for _, member := range d.declaredSchemes() {
		scheme, _ := d.Follow(member.Value)
		kind, flow := strings.ToLower(scheme.Get("type").Text()), scheme.Get("flows").Get("authorizationCode")
		if kind != "oauth2" && kind != "openidconnect" {
			continue
		}
		if strings.EqualFold(scheme.Get("flow").Text(), "accessCode") { // Swagger 2
			flow = scheme
		}
		found := CodeFlow{
			Scheme: member.Name, AuthorizeURL: flow.Get("authorizationUrl").Text(), TokenURL: flow.Get("tokenUrl").Text(),
			RefreshURL: flow.Get("refreshUrl").Text(),
		}
		for _, scope := range flow.Get("scopes").Members() {
			found.Scopes = append(found.Scopes, scope.Name)
		}
		if strings.EqualFold(member.Name, preferred) {
			return found
		}
		if chosen.Scheme == "" || chosen.TokenURL == "" && found.TokenURL != "" {
			chosen = found
		}
	}
	return chosen
}

// ScopesFor returns the scopes of a scheme that let a token use all of these operations, in the order of the alphabet.
// Where an operation offers a choice, it takes the one that adds the fewest and, of equals, one that only reads.
func ScopesFor(scheme string, operations []*Operation) []string {
	var choices [][][]string
	for _, op := range operations {
		if alternatives := op.scopeAlternatives(scheme); alternatives != nil {
			choices = append(choices, alternatives)
		}
	}
	// Those with no choice come first, since their scopes may serve the others.
	slices.SortStableFunc(choices, func(a, b [][]string) int { return cmp.Compare(len(a), len(b)) })
	var needed []string
	cost := func(scopes []string) (total int) {
		for _, scope := range scopes {
			switch {
			case slices.Contains(needed, scope):
			case strings.Contains(strings.ToLower(scope), "read") && !strings.Contains(strings.ToLower(scope), "write"):
				total += 2
			default:
				total += 3
			}
		}
		return total
	}
	for _, alternatives := range choices {
		needed = append(needed, slices.MinFunc(alternatives, func(a, b []string) int { return cost(a) - cost(b) })...)
		slices.Sort(needed)
		needed = slices.Compact(needed)
	}
	return needed
}

func (o *Operation) scopeAlternatives(scheme string) (alternatives [][]string) {
	for _, requirement := range o.field("security").Items() {
		if scopes := requirement.Get(scheme); scopes != nil {
			alternatives = append(alternatives, scopes.Texts())
		}
	}
	return alternatives
}

// PasswordLogin returns where a user's name and password get a token, as the spec has it, or "".
func (d *Document) PasswordLogin() string {
	for _, member := range d.declaredSchemes() {
		scheme, _ := d.Follow(member.Value)
		flow := scheme.Get("flows").Get("password")
		if strings.EqualFold(scheme.Get("flow").Text(), "password") { // Swagger 2
			flow = scheme
		}
		if address := strings.TrimSpace(flow.Get("tokenUrl").Text()); address != "" {
			return address
		}
	}
	return ""
}
