// Package account tests IDENTITY=account against a provider of its own. test/clients/page has the real Gitea.
package account

import (
	"maps"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"specgate/internal/config"
	"specgate/test/kit"
)

const callers = `[{"name":"first","key":"caller-key-1"},{"name":"second","key":"caller-key-2"},
	{"name":"reader","key":"caller-key-3","readOnly":true}]`

var withOAuth = kit.Env{"CLIENT_ID": "specgate", "CLIENT_SECRET": clientSecret}

// start returns a server whose client is the first caller.
func (p *provider) start(t *testing.T, more ...kit.Env) *kit.Server {
	t.Helper()
	env := kit.Env{"IDENTITY": "account", "CALLERS": callers, "WHITELIST": "GET /me, POST /notes", "LOG_LEVEL": "debug"}
	for _, other := range more {
		maps.Copy(env, other)
	}
	s := kit.Start(t, kit.Setup{Spec: p.spec(), Env: env, API: p.api})
	s.Key = "caller-key-1"
	return s
}

// asked makes a call that must wait, and returns the page at its link.
func asked(c kit.Client, tool string, why ...string) kit.Screen {
	c.T.Helper()
	res := c.Call(tool, "")
	kit.Equal(c.T, res.IsError, true)
	kit.Contains(c.T, res.Text, why...)
	return c.Visit(kit.Link(c.T, res.Text))
}

func stopAtRedirects(b kit.Browser) kit.Browser {
	client := *b.HTTP
	client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	b.HTTP = &client
	return b
}

// consentURL presses Connect, and returns where that leads.
func consentURL(page kit.Screen) *url.URL {
	page.Browser = stopAtRedirects(page.Browser)
	address, _ := url.Parse(page.Press("Connect").Header.Get("Location"))
	return address
}

func TestEachPersonIsCalledAsThemselves(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	s := p.start(t, withOAuth)
	second := s.As("caller-key-2")
	seen := asked(s.Client, "me", "connect their account").Press("Connect").Body
	kit.Contains(t, seen, "is connected")
	page := asked(second, "me")
	kit.Equal(t, len(s.Requests()), 0)
	p.will(func(b *behaviour) { b.person, b.wantsForm = "second", true })
	seen += page.Press("Connect").Body
	for client, want := range map[*kit.Client]string{&s.Client: "first", &second: "second"} {
		res := client.OK("me", "")
		kit.Contains(t, res.Text, `"person":"`+want+`"`)
		seen += res.Text
	}
	kit.Lacks(t, seen+s.Log.String(), p.secrets()...)
	s.As(kit.AccessKey).Refused("me", "", "the access key is everybody's")
	kit.Lacks(t, s.As(kit.AccessKey).Visit(s.URL+"/page").Text, "Your accounts")
}

func TestOnlyTheScopesOfTheCallersOperationsAreAskedFor(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	scopeOf := func(c kit.Client) string { return consentURL(asked(c, "me")).Query().Get("scope") }
	s := p.start(t, withOAuth)
	kit.Equal(t, scopeOf(s.Client), "read write")
	kit.Equal(t, scopeOf(s.As("caller-key-3")), "read")
	kit.Equal(t, scopeOf(p.start(t, withOAuth, kit.Env{"WHITELIST": "*"}).Client), "admin write")
	own := kit.Env{"SCOPES": "mine", "AUTHORIZE_URL": p.URL + "/other?prompt=consent"}
	address := consentURL(asked(p.start(t, withOAuth, own).Client, "me"))
	kit.Equal(t, address.Path+" "+address.Query().Get("prompt")+" "+address.Query().Get("scope"), "/other consent mine")
}

func TestAnothersLinkOrCallbackConnectsNothing(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	s := p.start(t, withOAuth)
	own := asked(s.Client, "me")
	other := s.As("caller-key-2").Visit(own.URL.String())
	kit.Contains(t, other.Text, "This link is not for you")
	kit.Equal(t, other.Browser.Send(http.MethodPost, own.URL.String()+"/connect", nil).Status, http.StatusNotFound)

	callback := stopAtRedirects(own.Browser).Open(consentURL(own).String()).Header.Get("Location")
	kit.Contains(t, other.Browser.Open(callback).Text, "Nothing was connected")
	kit.Equal(t, kit.NewBrowser(t).Open(callback).URL.Path, "/page/signin")
	kit.Contains(t, own.Browser.Open(strings.Replace(callback, "state=", "state=x", 1)).Text, "Nothing was connected")
	live, _ := p.counts()
	kit.Equal(t, live, 0)

	kit.Contains(t, own.Browser.Open(callback).Text, "is connected")
	kit.Contains(t, own.Browser.Open(callback).Text, "used already")
	kit.Contains(t, other.Browser.Open(s.URL+"/page").Text, "Not connected")
}

func TestARefusedConsentAndFewerScopesSayWhatToDo(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	s := p.start(t, withOAuth)
	p.will(func(b *behaviour) { b.person = "" })
	page := asked(s.Client, "me").Press("Connect")
	kit.Contains(t, page.Text, "You did not allow access")
	p.will(func(b *behaviour) { b.person, b.grants = "first", "read" })
	kit.Contains(t, page.Press("Try again").Press("Connect").Text, "did not grant write", "connect again")
	s.OK("me", "")
	page = asked(s.Client, "add_note", "403", "did not grant the scope write")
	p.will(func(b *behaviour) { b.grants = "" })
	page.Press("Connect")
	s.OK("add_note", "")
}

func TestAWrongPastedKeyIsAskedForAgain(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	s := p.start(t)
	page := asked(s.Client, "me")
	kit.Contains(t, page.Press("Connect", "key", "two\nlines").Text, "That is not a key")
	page.Press("Connect", "key", "a-wrong-key")
	page = asked(s.Client, "me", "401")
	kit.Contains(t, page.Text, "The API refused your key")
	page = page.Press("Connect", "key", "\ufeff key-first\r\n")
	res := s.OK("me", "")
	kit.Equal(t, s.Last().Header.Get("Authorization"), "Bearer key-first")
	kit.Lacks(t, res.Text+page.Body+s.Log.String(), "key-first", "a-wrong-key")
}

func TestARepeatedCallWaitsForTheAccount(t *testing.T) {
	t.Parallel()
	s := newProvider(t).start(t)
	page := asked(s.Client, "me")
	answered := make(chan kit.Result)
	go func() { answered <- s.Call("me", "") }()
	kit.Contains(t, page.Browser.Open(s.URL+"/page").Text, "1 request for you", "Connect your Test account")
	page.Press("Connect", "key", "key-first")
	kit.Contains(t, (<-answered).Text, `"person":"first"`)
}

func TestAnAccountThatIsGivenDuringACallIsNotAskedForAgain(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	arrived, replaced := make(chan struct{}), make(chan struct{})
	holding := func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") == "Bearer a-wrong-key" {
			close(arrived)
			<-replaced
		}
		p.api(w, r)
	}
	s := kit.Start(t, kit.Setup{Spec: p.spec(), Env: kit.Env{"IDENTITY": "account", "CALLERS": callers}, API: holding})
	c := s.As("caller-key-1")
	page := asked(c, "me")
	page.Press("Connect", "key", "a-wrong-key")
	answered := make(chan kit.Result)
	go func() { answered <- c.Call("me", "") }()
	<-arrived
	page.Press("Connect", "key", "key-first")
	close(replaced)
	kit.Contains(t, (<-answered).Text, `"person":"first"`)
}

func TestRemovingRevokesWhereThatIsOffered(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	s := p.start(t, withOAuth)
	kit.Contains(t, asked(s.Client, "me").Press("Connect").Press("Remove").Text, "is removed", "revoked too")
	live, _ := p.counts()
	kit.Equal(t, live, 0)
	asked(s.Client, "me", "connect their account")
	pasted := asked(p.start(t).Client, "me").Press("Connect", "key", "key-first")
	kit.Contains(t, pasted.Press("Remove").Text, "works until you delete it")
}

func TestAnAccountServesOnlyItsOwnAPI(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	entry := `"spec":` + kit.Quote(p.spec()) + `,"baseUrl":"$API","identity":"account"}`
	env := kit.Env{"APIS": `[{"name":"crm",` + entry + `,{"name":"wiki",` + entry + `]`, "CALLERS": callers, "STORE": t.TempDir()}
	s := kit.Start(t, kit.Setup{Env: env, API: p.api})
	c := s.As("caller-key-1")
	asked(c, "crm_me").Press("Connect", "key", "key-at-crm")
	asked(c, "wiki_me").Press("Connect", "key", "key-at-wiki")
	kit.Contains(t, c.OK("crm_me", "").Text, `"person":"at-crm"`)
	kit.Contains(t, c.OK("wiki_me", "").Text, `"person":"at-wiki"`)
	elsewhere := kit.Start(t, kit.Setup{Env: env, API: p.api}) // the same store and names, and another base URL
	asked(elsewhere.As("caller-key-1"), "crm_me")
	kit.Equal(t, len(elsewhere.Requests()), 0)
}

func TestSettingsThatCannotWorkStopTheStart(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	for _, c := range []struct {
		spec string
		env  kit.Env
		want string
	}{
		{p.spec(), kit.Env{"STORE": "none"}, "needs SPECGATE_STORE"},
		{p.spec(), kit.Env{"IDENTITY": "account, shared"}, "takes account alone"},
		{p.spec(), kit.Env{"TOKEN_URL": p.URL}, "also needs SPECGATE_CLIENT_ID"},
		{p.spec(), kit.Env{"IDENTITY": "", "AUTHORIZE_URL": p.URL}, "needs SPECGATE_IDENTITY=account"},
		{kit.Spec(`{"/me":{"get":{}}}`), withOAuth, "set SPECGATE_AUTHORIZE_URL"},
		{strings.ReplaceAll(p.spec(), p.URL, "http://provider.example"), withOAuth, "does not use https"},
	} {
		env := kit.Env{"IDENTITY": "account"}
		maps.Copy(env, c.env)
		_, err := kit.TryStart(t, kit.Setup{Spec: c.spec, Env: env})
		if !config.IsError(err) {
			t.Fatalf("%v: want a fault in the settings, got %v", c.env, err)
		}
		kit.Contains(t, err.Error(), c.want)
	}
}

func TestAScriptsCallSaysWhatToDoAndDoesNotCountAsAsking(t *testing.T) {
	t.Parallel()
	s := newProvider(t).start(t, kit.Env{"SCRIPTS": "write", "CONFIRM": "add_note"})
	for _, tool := range []string{"run_script", "plan_changes"} {
		res := s.Call(tool, `{"code":"return await call('me', {})"}`)
		kit.Contains(t, res.Text, "connect their account", "directly")
		kit.Lacks(t, res.Text, "/page")
	}
	kit.Contains(t, s.Visit(s.URL+"/page").Text, "Nothing waits for you")
}

func TestRemovingAnAccountDropsItsPlans(t *testing.T) {
	t.Parallel()
	s := newProvider(t).start(t, kit.Env{"CONFIRM": "add_note"})
	account := asked(s.Client, "add_note", "connect their account").Press("Connect", "key", "key-first")
	approved := asked(s.Client, "add_note", "approve it").Press("Approve")
	account.Press("Remove")
	kit.Contains(t, approved.Reload().Text, "is not here")
	asked(s.Client, "add_note", "connect their account").Press("Connect", "key", "key-second")
	asked(s.Client, "add_note", "approve it")
	kit.Equal(t, len(s.Requests()), 0)
}

func TestAReplyKeptUnderARemovedAccountIsNotServed(t *testing.T) {
	t.Parallel()
	p := newProvider(t)
	s := kit.Start(t, kit.Setup{
		Spec: p.spec(), Env: kit.Env{"IDENTITY": "account", "CALLERS": callers, "MAX_RESULT": "600"},
		API: func(w http.ResponseWriter, r *http.Request) {
			_, person, _ := strings.Cut(r.Header.Get("Authorization"), "key-")
			kit.JSON("["+strings.Repeat(`{"of":"`+person+`"},`, 200)+"{}]")(w, r)
		},
	})
	c := s.As("caller-key-1")
	account := asked(c, "me").Press("Connect", "key", "key-work")
	more := `{"_cursor":"` + c.OK("me", "").Cursor() + `"}`
	kit.Contains(t, c.OK("me", more).Text, `"of":"work"`)
	account.Press("Remove")
	asked(c, "me").Press("Connect", "key", "key-home")
	kit.Lacks(t, c.Call("me", more).Text, `"of":"work"`)
}
