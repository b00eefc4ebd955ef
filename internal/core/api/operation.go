package api

import (
	"fmt"
	"net/url"
	"slices"
	"sync"

	"specgate/internal/base/jsontree"
	"specgate/internal/base/seal"
	"specgate/internal/config"
	"specgate/internal/core/keyring"
	"specgate/internal/openapi/spec"
	"specgate/internal/openapi/tool"
	"specgate/internal/openapi/whitelist"
	"specgate/internal/reply/redact"
	"specgate/internal/trust/access"
	"specgate/internal/trust/upstream"
)

// Operation is an exposed operation of one API, as all callers share it. Its parts are made when first needed.
type Operation struct {
	whitelist.Pick
	*binding
	// Index is its place in the Directory.
	Index    int
	ReadOnly bool
	// Tool is the operation as a caller without pins uses it. It fails where the spec is too broken here.
	Tool    func() (*tool.Tool, error)
	Replies func() spec.Replies
	// BaseURL returns the URL that the operation's path follows.
	BaseURL func() (*url.URL, error)

	// outlines holds a func() (*tool.Tool, error) for each set of pinned names.
	outlines sync.Map

	sampled sync.Once
	sample  *jsontree.Value
}

// binding is a Catalog with its API's credentials.
type binding struct {
	API     *API
	Catalog *Catalog

	credentials *keyring.Credentials
	policy      tool.Policy
	redactor    *redact.Redactor
}

func newBinding(c *Catalog, credentials *keyring.Credentials, redactor *redact.Redactor) *binding {
	return &binding{
		API: c.API, Catalog: c, credentials: credentials,
		policy:   tool.Policy{Credentials: credentials.Slots(c.Doc), Loose: c.API.Loose},
		redactor: redactor.Under(c.API.Redaction),
	}
}

func newOperation(b *binding, pick whitelist.Pick, index int) *Operation {
	op := &Operation{Pick: pick, binding: b, Index: index, ReadOnly: tool.IsReadOnly(pick)}
	op.Tool = sync.OnceValues(func() (*tool.Tool, error) { return op.newTool(nil) })
	op.Replies = sync.OnceValue(pick.Operation.Replies)
	op.BaseURL = sync.OnceValues(op.findBaseURL)
	return op
}

func (op *Operation) newTool(pins []jsontree.Member) (*tool.Tool, error) {
	policy := op.policy
	policy.Pins = pins
	t, err := tool.New(op.Pick, policy)
	if err != nil {
		op.API.Log.Warn("an operation is left out", "operation", op.Operation.String(), "error", err)
	}
	return t, err
}

// outline returns the tool with these names pinned to a stand-in, which every caller with such pins can be shown.
func (op *Operation) outline(key string, pins []jsontree.Member) (*tool.Tool, error) {
	made, known := op.outlines.Load(key)
	if !known {
		standIns := slices.Clone(pins)
		for i := range standIns {
			standIns[i].Value = jsontree.NewString("0")
		}
		made, _ = op.outlines.LoadOrStore(key, sync.OnceValues(func() (*tool.Tool, error) { return op.newTool(standIns) }))
	}
	return made.(func() (*tool.Tool, error))()
}

func (op *Operation) findBaseURL() (*url.URL, error) {
	server, err := op.Operation.Server()
	base := op.API.BaseURL
	switch {
	case base == nil && err != nil:
		return nil, fmt.Errorf("%w; the operator must set %s", err, op.API.Setting(config.BaseURL))
	case base == nil:
		return server, nil
	case base.Path == "":
		return &url.URL{Scheme: base.Scheme, Host: base.Host, Path: server.Path, RawPath: server.RawPath}, nil
	default:
		return base, nil
	}
}

// NeedsConfirmation reports whether a person must agree to each call.
func (op *Operation) NeedsConfirmation() bool { return op.API.confirms(op.Pick) }

func (a *API) confirms(pick whitelist.Pick) bool {
	return pick.Entry.Confirm || pick.MatchesAnyName(a.Confirm) || a.ConfirmsDestructive && tool.IsDestructive(pick)
}

// Client returns a person's way to the operation's API. Its error matches keyring.ErrNoIdentity.
func (op *Operation) Client(p *access.Principal) (*upstream.Client, error) {
	return op.credentials.Client(p, op.Catalog.Origin)
}

// Sample returns the spec's ReplySample, which all callers share and none may change.
func (op *Operation) Sample() *jsontree.Value {
	op.sampled.Do(func() { op.sample = op.Operation.ReplySample() })
	return op.sample
}

// Redactor returns the rules for the operation's replies to one person.
func (op *Operation) Redactor(p *access.Principal) *redact.Redactor {
	redactor := op.redactor
	if op.Entry.Redact != nil || op.Entry.Keep != nil {
		redactor = redactor.Under(redact.Rules{Remove: op.Entry.Redact, Keep: op.Entry.Keep})
	}
	return redactor.With(p.Secrets()...)
}

// CursorKey returns the key that signs a caller's cursors on the operation's API.
func (op *Operation) CursorKey(caller *access.Caller) seal.Sealer {
	return op.credentials.CursorKey(caller)
}
