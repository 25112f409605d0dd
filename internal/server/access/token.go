package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

type (
	// Scope says what a token opens.
	Scope = store.Scope
	// Token describes a token; its text is not kept.
	Token = store.Token
)

// An API token opens all that a login does. A feed token opens the feeds alone, and no other token opens them.
const (
	ScopeAPI  Scope = "api"
	ScopeFeed Scope = "feed"
)

const maxName = 100

// The reasons for which CreateToken and Revoke refuse; radar.Explain words them for people.
var (
	ErrTokenName  = radar.Say("Give the token a name of up to %d characters, on one line.", "请为令牌取一个名称：一行，最多 %d 个字符。", maxName).Err()
	ErrTokenScope = radar.Say("A token's scope is api or feed.", "令牌的用途只能是 api 或 feed。").Err()
	ErrNoToken    = radar.Say("There is no such token; it may have been revoked already.", "没有这个令牌，它可能已被撤销。").Err()
)

// Keyring makes, lists and revokes tokens. Every Gate has one.
type Keyring struct{ store *store.Store }

// NewKeyring returns the keyring of a database.
func NewKeyring(s *store.Store) Keyring { return Keyring{s} }

// CreateToken returns a new token's text, which cannot be had again.
func (k Keyring) CreateToken(ctx context.Context, name string, scope Scope) (radar.Secret, error) {
	if name = strings.TrimSpace(name); name == "" || utf8.RuneCountInString(name) > maxName || strings.ContainsFunc(name, unicode.IsControl) {
		return "", ErrTokenName
	}
	if scope != ScopeAPI && scope != ScopeFeed {
		return "", ErrTokenScope
	}
	token := "radar_" + string(scope) + "_" + rand.Text()
	if err := k.store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		return tx.AddToken(ctx, hash(token), Token{Name: name, Scope: scope, CreatedAt: time.Now()})
	}); err != nil {
		return "", err
	}
	return radar.Secret(token), nil
}

// Tokens returns the tokens in force, oldest first.
func (k Keyring) Tokens(ctx context.Context) ([]Token, error) { return k.store.Tokens(ctx) }

// Revoke ends a token on every node, or returns ErrNoToken.
func (k Keyring) Revoke(ctx context.Context, id int64) error {
	return k.store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		found, err := tx.RemoveToken(ctx, id)
		if err == nil && !found {
			return ErrNoToken
		}
		return err
	})
}

func (k Keyring) opens(ctx context.Context, token string, scope Scope) (bool, error) {
	return k.store.HasToken(ctx, hash(strings.TrimSpace(token)), scope)
}

// hash needs no salt or stretching: a token is 130 random bits.
func hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

func bearer(r *http.Request) (token string, given bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token, strings.EqualFold(scheme, "Bearer")
}

// Feed guards a feed with the feed token in ?token=. Only this machine, with no password set, needs none.
func (g *Gate) Feed(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		token := r.URL.Query().Get("token")
		if token == "" && !g.HasPassword() && isLocal(r) {
			next(w, r)
			return
		}
		switch admitted, err := g.opens(r.Context(), token, ScopeFeed); {
		case err != nil:
			g.fail(w, r, err)
		case admitted:
			next(w, r)
		default:
			g.Refuse(w, r, http.StatusUnauthorized, radar.Say(
				"Add a valid feed token to the address, as ?token=TOKEN. `radar token create NAME --feed` makes one.",
				"请在地址后加上有效的订阅令牌：?token=TOKEN。可用 `radar token create 名称 --feed` 创建。"))
		}
	}
}
