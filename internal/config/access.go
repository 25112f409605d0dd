package config

import (
	"cmp"
	"context"
	"net"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// OIDC is the provider through which people may sign in. It is zero if there is none.
type OIDC struct {
	Issuer       string       `json:"issuer" jsonschema:"The provider's address, as its tokens spell it."`
	ClientID     string       `json:"client_id" jsonschema:"The radar's id at the provider."`
	ClientSecret radar.Secret `json:"client_secret,omitempty" jsonschema:"Its secret there, unless it is a public client."`
	Name         string       `json:"name,omitempty" jsonschema:"What the login page calls the provider. Default its host."`
}

func (o OIDC) checked(check checker) OIDC {
	if o == (OIDC{}) {
		return o
	}
	if o.Issuer == "" || o.ClientID == "" {
		check.fail(radar.At("oidc"), "oidc needs an `issuer` and a `client_id`", "oidc 需要填写 `issuer` 和 `client_id`")
		return o
	}
	// Providers often show the address of their description, which is pasted in its place.
	o.Issuer = strings.TrimSuffix(strings.TrimSpace(o.Issuer), "/.well-known/openid-configuration")
	issuer := check.address(o.Issuer, "oidc", "issuer")
	if issuer == nil {
		return o
	}
	if issuer.Scheme != "https" && !IsLoopback(issuer.Hostname()) {
		check.fail(radar.At("oidc", "issuer"), "the issuer must be an https:// address, since logins rest on what it answers",
			"issuer 必须是 https:// 地址，因为登录依赖于它的应答")
	}
	o.Name = cmp.Or(o.Name, issuer.Hostname())
	return o
}

func (l Local) exposure(check checker) Mistakes {
	host, _, _ := net.SplitHostPort(l.Listen) // a malformed one is a mistake of its own
	if IsLoopback(host) || l.Password != "" || l.OIDC.Issuer != "" {
		return nil
	}
	return Mistakes{check.at(radar.At("listen"), radar.Say(
		"listening on %s opens the dashboard to other machines, so set `password` or RADAR_PASSWORD, or add an account with `radar user add`",
		"监听 %s 后，其他机器也能打开雷达的网页，请设置 `password` 或 RADAR_PASSWORD，或用 `radar user add` 添加账号", l.Listen))}
}

// CheckListen refuses to serve other machines unless people have to log in, which the database's accounts can make so.
func (f *File) CheckListen(ctx context.Context) error {
	if len(f.exposed) == 0 {
		return nil
	}
	if guarded, err := store.HoldsAccounts(ctx, f.Database.Reveal()); guarded || err != nil {
		return err
	}
	return f.exposed
}
