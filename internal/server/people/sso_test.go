package people_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/browsertest"
)

type object = map[string]any

// provider follows OpenID Connect Core 1.0 (section 3.1), Discovery 1.0 and RFC 7636. It signs in whoever is its subject.
type provider struct {
	*httptest.Server
	key ed25519.PrivateKey

	mu      sync.Mutex
	subject string
	// claims replace those of a right ID token, and signer its key.
	claims         object
	signer         ed25519.PrivateKey
	down, refusing bool
	requests       int
	granted        map[string]url.Values
}

var encode = base64.RawURLEncoding.EncodeToString

func newKey() ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed([]byte(rand.Text() + rand.Text())[:ed25519.SeedSize])
}

func newProvider(t *testing.T) *provider {
	p := &provider{key: newKey(), subject: "1001", granted: map[string]url.Values{}}
	p.signer = p.key
	p.Server = httptest.NewServer(p)
	t.Cleanup(p.Close)
	return p
}

func (p *provider) set(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

func (p *provider) settings() string {
	return groups + fmt.Sprintf("oidc: {issuer: %q, client_id: radar, client_secret: hush, name: Company}\n", p.URL)
}

func (p *provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.requests++
	answer := func(status int, body object) {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body)
	}
	switch path := r.URL.Path; {
	case p.down:
		w.WriteHeader(http.StatusServiceUnavailable)
	case path == "/.well-known/openid-configuration":
		answer(http.StatusOK, object{
			"issuer": p.URL, "authorization_endpoint": p.URL + "/authorize", "token_endpoint": p.URL + "/token", "jwks_uri": p.URL + "/keys",
			"id_token_signing_alg_values_supported": []string{"EdDSA"},
		})
	case path == "/keys":
		answer(http.StatusOK, object{"keys": []object{{"kty": "OKP", "crv": "Ed25519", "kid": "1", "x": encode(p.key[ed25519.SeedSize:])}}})
	case path == "/authorize":
		http.Redirect(w, r, p.authorize(r.URL.Query()), http.StatusFound)
	case path == "/token":
		answer(p.token(r))
	}
}

func (p *provider) authorize(asked url.Values) string {
	reply := url.Values{"state": {asked.Get("state")}, "error": {"access_denied"}}
	proper := asked.Get("response_type") == "code" && asked.Get("scope") == "openid" && asked.Get("code_challenge_method") == "S256"
	if proper && asked.Get("nonce") != "" && !p.refusing {
		reply.Del("error")
		reply.Set("code", rand.Text())
		p.granted[reply.Get("code")] = asked
	}
	return asked.Get("redirect_uri") + "?" + reply.Encode()
}

func (p *provider) token(r *http.Request) (int, object) {
	if client, secret, _ := r.BasicAuth(); client != "radar" || secret != "hush" {
		return http.StatusUnauthorized, object{"error": "invalid_client"}
	}
	asked := p.granted[r.PostFormValue("code")]
	delete(p.granted, r.PostFormValue("code"))
	challenge := sha256.Sum256([]byte(r.PostFormValue("code_verifier")))
	if asked.Get("code_challenge") != encode(challenge[:]) || asked.Get("redirect_uri") != r.PostFormValue("redirect_uri") {
		return http.StatusBadRequest, object{"error": "invalid_grant"}
	}
	claims := object{
		"iss": p.URL, "sub": p.subject, "aud": "radar", "nonce": asked.Get("nonce"), "exp": time.Now().Add(time.Hour).Unix(),
		"iat": time.Now().Unix(), "email": "ana", "email_verified": true, "preferred_username": "ana",
	}
	maps.Copy(claims, p.claims)
	payload, _ := json.Marshal(claims)
	signed := encode([]byte(`{"alg":"EdDSA","kid":"1"}`)) + "." + encode(payload)
	signed += "." + encode(ed25519.Sign(p.signer, []byte(signed)))
	return http.StatusOK, object{"access_token": "unused", "token_type": "Bearer", "id_token": signed}
}

// signInFrom follows the provider's button on a page.
func (v *visitor) signInFrom(path string) page {
	return v.get(v.get(path).is(200, "Log in with Company").Find(`[href^="/login/sso"]`).AttrOr("href", ""))
}

func TestOnlyAnInvitationLetsAnIdentityIn(t *testing.T) {
	p := newProvider(t)
	r := newRig(t, p.settings())
	r.stranger().get("/").is(200, "radar user add")
	ana := r.add("ana", radar.Admin)
	r.stranger().signInFrom("/login").is(403, "no account")

	r.stranger().signInFrom(ana.Link.Under("")).is(200)
	r.stranger().get(ana.Link.Under("")).is(404)
	v := r.stranger()
	v.signInFrom("/tokens").is(200, "Create a token")
	v.isLoggedInAs("ana")

	bo := r.add("bo", radar.Viewer)
	r.stranger().signInFrom(bo.Link.Under("")).is(403, "already log in as ana")
	p.set(func() { p.subject = "1002" })
	r.stranger().signInFrom("/login").is(403, "no account")
	v.signInFrom(bo.Link.Under(""))
	v.isLoggedInAs("bo")
	r.must(r.manage.RemoveUser(t.Context(), owner, "bo"))
	r.add("bo", radar.Viewer)
	v.signInFrom("/login").is(403, "no account")
}

func TestAWrongIDTokenLogsNobodyIn(t *testing.T) {
	p := newProvider(t)
	r := newRig(t, p.settings())
	link := r.add("ana", radar.Admin).Link.Under("")
	for _, claims := range []object{{"nonce": "other"}, {"aud": "other"}, {"iss": p.URL + "/other"}, {"exp": 1}, {"sub": ""}} {
		p.set(func() { p.claims = claims })
		r.stranger().signInFrom(link).is(502, "failed")
	}
	p.set(func() { p.claims, p.signer = nil, newKey() })
	r.stranger().signInFrom(link).is(502, "failed")
	p.set(func() { p.signer, p.refusing = p.key, true })
	r.stranger().signInFrom(link).is(403, "did not sign you in")
	p.set(func() { p.refusing = false })
	r.stranger().signInFrom(link).is(200)
}

func TestAnAnswerHoldsOnceAndInTheBrowserThatAsked(t *testing.T) {
	p := newProvider(t)
	r := newRig(t, p.settings())
	r.stranger().signInFrom(r.add("ana", radar.Admin).Link.Under(""))
	begin := func() (v *visitor, answer string) {
		v = r.stranger()
		v.client.CheckRedirect = func(next *http.Request, _ []*http.Request) error {
			if answer = next.URL.String(); strings.HasPrefix(answer, r.base) {
				return http.ErrUseLastResponse
			}
			return nil
		}
		v.get("/login/sso?next=//elsewhere.example")
		v.client.CheckRedirect = nil
		return v, answer
	}
	asker, answer := begin()
	other, _ := begin()
	other.get(answer).is(400)
	r.stranger().get(answer).is(400)
	if home := asker.get(answer).is(200); home.path != "/" {
		t.Errorf("it led to %s", home.path)
	}
	asker.get(answer).is(400)
}

func TestAProviderThatIsDownStopsNothingElse(t *testing.T) {
	p := newProvider(t)
	p.set(func() { p.down = true })
	r := newRig(t, p.settings())
	r.joined(r.add("ana", radar.Admin)).isLoggedInAs("ana")
	p.set(func() {
		if p.requests > 0 {
			t.Error("the provider was asked before anyone wanted it")
		}
	})
	link := r.add("bo", radar.Viewer).Link.Under("")
	r.stranger().signInFrom(link).is(502, "log says why").lacks(p.URL)
	p.set(func() { p.down = false })
	r.stranger().signInFrom(link).is(200)
}

// The radar is at localhost and the provider at 127.0.0.1, so the browser takes them for two sites.
func TestBrowserSignsInAtTheProvider(t *testing.T) {
	r := newRig(t, newProvider(t).settings())
	link := r.add("ana", radar.Admin).Link.Under(strings.Replace(r.base, "127.0.0.1", "localhost", 1))
	browsertest.Do(browsertest.Start(t), t, chromedp.Navigate(link), browsertest.Click("a.primary"), chromedp.WaitVisible(chromedp.CSS(".who")))
}
