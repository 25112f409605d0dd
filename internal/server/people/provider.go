package people

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"sync/atomic"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"plfm-radar/internal/config"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// provider is the OpenID Connect provider. It is first asked when somebody signs in, so its outage stops nothing else.
type provider struct {
	config.OIDC
	client     *fetch.Client
	discovered atomic.Pointer[oidc.Provider]
}

// attempt is what ties the provider's answer to the browser that asked. Back is the callback's address.
type attempt struct{ state, nonce, verifier, back string }

func (p *provider) guarded(ctx context.Context) context.Context {
	return oidc.ClientContext(ctx, &http.Client{Transport: p})
}

func (p *provider) discover(ctx context.Context, try attempt) (*oidc.Provider, *oauth2.Config, error) {
	found := p.discovered.Load()
	if found == nil {
		var err error
		if found, err = oidc.NewProvider(p.guarded(ctx), p.Issuer); err != nil {
			return nil, nil, err
		}
		p.discovered.Store(found)
	}
	return found, &oauth2.Config{
		ClientID: p.ClientID, ClientSecret: p.ClientSecret.Reveal(), Endpoint: found.Endpoint(),
		RedirectURL: try.back, Scopes: []string{oidc.ScopeOpenID},
	}, nil
}

// address returns where a browser signs in.
func (p *provider) address(ctx context.Context, try attempt) (string, error) {
	_, flow, err := p.discover(ctx, try)
	if err != nil {
		return "", err
	}
	return flow.AuthCodeURL(try.state, oidc.Nonce(try.nonce), oauth2.S256ChallengeOption(try.verifier)), nil
}

// identity returns who signed in, as issuer and subject: the only claims that never pass to another person.
func (p *provider) identity(ctx context.Context, try attempt, code string) (string, error) {
	found, flow, err := p.discover(ctx, try)
	if err != nil {
		return "", err
	}
	answer, err := flow.Exchange(p.guarded(ctx), code, oauth2.VerifierOption(try.verifier))
	if err != nil {
		return "", err
	}
	signed, _ := answer.Extra("id_token").(string) // a missing one fails as malformed
	token, err := found.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, signed)
	if err != nil {
		return "", err
	}
	if token.Nonce != try.nonce || token.Subject == "" {
		return "", errors.New("the ID token is for another sign-in, or names nobody")
	}
	return p.Issuer + " " + strconv.Quote(token.Subject), nil
}

// RoundTrip sends the libraries' requests through the radar's one client. Only the issuer's own host was typed into the file.
func (p *provider) RoundTrip(r *http.Request) (*http.Response, error) {
	issuer, _ := url.Parse(p.Issuer) // it has been validated
	request := fetch.Request{
		URL: radar.Secret(r.URL.String()), Method: r.Method, Headers: map[string]radar.Secret{},
		Trusted: r.URL.Host == issuer.Host, Confidential: true,
	}
	for name := range r.Header {
		request.Headers[name] = radar.Secret(r.Header.Get(name))
	}
	if r.Body != nil {
		body, err := io.ReadAll(r.Body)
		if err := errors.Join(err, r.Body.Close()); err != nil {
			return nil, err
		}
		request.Body = radar.Secret(body)
	}
	reply, err := p.client.Send(r.Context(), request)
	if err != nil {
		return nil, err
	}
	return &http.Response{
		StatusCode: reply.Status, Status: strconv.Itoa(reply.Status), Header: reply.Header,
		Body: io.NopCloser(bytes.NewReader(reply.Body)), Request: r,
	}, nil
}
