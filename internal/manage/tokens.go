package manage

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// An API token opens all that a login does. A feed token opens feeds alone, and no other token opens them.
const (
	ScopeAPI  store.Scope = "api"
	ScopeFeed store.Scope = "feed"
)

const maxTokenName = 100

// CreateToken makes a token with a name and a scope, and returns its text, which cannot be had again.
func (m Manager) CreateToken(ctx context.Context, _ radar.User, token store.Token) (radar.Secret, error) {
	token.Name = strings.TrimSpace(token.Name)
	tooLong := utf8.RuneCountInString(token.Name) > maxTokenName
	if token.Name == "" || tooLong || strings.ContainsFunc(token.Name, unicode.IsControl) {
		return "", refuse(Invalid, "Give the token a name of up to %d characters, on one line.",
			"请为令牌取一个名称：一行，最多 %d 个字符。", maxTokenName)
	}
	if token.Scope != ScopeAPI && token.Scope != ScopeFeed {
		return "", refuse(Invalid, "A token's scope is api or feed.", "令牌的用途只能是 api 或 feed。")
	}
	if token.Feed != "" && (token.Scope != ScopeFeed || !m.isFeed(token.Feed)) {
		return "", refuse(Invalid, "A feed token can be kept to the feed of a target or group that exists, as targets/ID or groups/ID.",
			"订阅令牌只能限定为现有目标或分组的订阅，写作 targets/ID 或 groups/ID。")
	}
	token.CreatedAt = time.Now()
	text := "radar_" + string(token.Scope) + "_" + rand.Text()
	err := m.engine.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		return tx.AddToken(ctx, TokenHash(text), token)
	})
	if err != nil {
		return "", err
	}
	return radar.Secret(text), nil
}

func (m Manager) isFeed(feed string) bool {
	plan := m.engine.Plan()
	kind, id, _ := strings.Cut(feed, "/")
	switch kind {
	case "targets":
		return plan.Target(id) != nil
	case "groups":
		return id != "" && plan.Group(id) != nil
	default:
		return false
	}
}

// Tokens returns the tokens in force, oldest first.
func (m Manager) Tokens(ctx context.Context, _ radar.User) ([]store.Token, error) {
	return m.engine.Store.Tokens(ctx)
}

// RevokeToken ends a token on every node.
func (m Manager) RevokeToken(ctx context.Context, _ radar.User, id int64) error {
	return m.engine.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		found, err := tx.RemoveToken(ctx, id)
		if err == nil && !found {
			return refuse(Missing, "There is no such token; it may have been revoked already.", "没有这个令牌，它可能已被撤销。")
		}
		return err
	})
}

// TokenHash is what is stored of a token. It needs no salt or stretching: a token is 130 random bits.
func TokenHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
