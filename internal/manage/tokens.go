package manage

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// An API token opens what its user's login does. A feed token opens feeds alone, and no other token opens them.
const (
	ScopeAPI  store.Scope = "api"
	ScopeFeed store.Scope = "feed"
)

const maxTokenName = 100

// CreateToken makes a token, and returns its text, which cannot be had again. It is the acting
// user's, unless UserName names another. Made with a token that expires, it ends no later than that.
func (m Manager) CreateToken(ctx context.Context, user radar.User, token store.Token) (radar.Secret, error) {
	token.Name = strings.TrimSpace(token.Name)
	token.CreatedAt = time.Now()
	token.ExpiresAt = cmp.Or(token.ExpiresAt, user.Expires)
	token.ReadOnly = token.ReadOnly || token.Scope == ScopeFeed
	text := "radar_" + string(token.Scope) + "_" + rand.Text()
	err := m.writeOwn(ctx, user, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		if err := checkToken(user, token); err != nil {
			return nil, err
		}
		holder, err := tokenHolder(ctx, tx, user, token.UserName)
		if err != nil {
			return nil, err
		}
		_, isFeed := FeedName(m.engine.Plan(), holder, token.Feed)
		if token.Feed != "" && (token.Scope != ScopeFeed || !isFeed) {
			return nil, refuse(Invalid, "A feed token can be kept to the feed of a target or group that exists, as targets/ID or groups/ID.",
				"订阅令牌只能限定为现有目标或分组的订阅，写作 targets/ID 或 groups/ID。")
		}
		token.UserID = holder.ID
		token.UserName = holder.Name
		return m.tokenEntry(radar.Created, token), tx.AddToken(ctx, TokenHash(text), token, user.ID)
	})
	if err != nil {
		return "", err
	}
	return radar.Secret(text), nil
}

func (m Manager) tokenEntry(action radar.AuditAction, token store.Token) []radar.AuditEntry {
	details := radar.AuditDetails{Detail: TokenLimits(token, m.engine.Plan().Zone)}
	if token.Scope == ScopeFeed {
		details.Detail = radar.Join(radar.Say("feeds only", "仅限订阅"), details.Detail)
	}
	return []radar.AuditEntry{{Action: action, Kind: radar.OnToken, Subject: token.Name, AuditDetails: details}}
}

func checkToken(maker radar.User, token store.Token) error {
	tooLong := utf8.RuneCountInString(token.Name) > maxTokenName
	switch {
	case token.Name == "" || tooLong || strings.ContainsFunc(token.Name, unicode.IsControl):
		return refuse(Invalid, "Give the token a name of up to %d characters, on one line.",
			"请为令牌取一个名称：一行，最多 %d 个字符。", maxTokenName)
	case token.Scope != ScopeAPI && token.Scope != ScopeFeed:
		return refuse(Invalid, "A token's scope is api or feed.", "令牌的用途只能是 api 或 feed。")
	case !token.ExpiresAt.IsZero() && !token.ExpiresAt.After(token.CreatedAt):
		return refuse(Invalid, "A token must expire in the future.", "令牌的到期时间必须晚于现在。")
	case !maker.Expires.IsZero() && token.ExpiresAt.After(maker.Expires):
		return refuse(Forbidden, "a token cannot make one that lasts longer than itself", "令牌不能创建有效期比自身更长的令牌")
	default:
		return nil
	}
}

// tokenHolder returns whose token it is to be.
func tokenHolder(ctx context.Context, tx store.Tx, maker radar.User, name string) (radar.User, error) {
	if name == "" || store.FoldName(name) == store.FoldName(maker.Name) {
		if maker.ID == 0 {
			return maker, nil
		}
		account, err := accountOf(ctx, tx.Reader, maker)
		return account.User, err
	}
	// An account's token ends with that account, which one made for somebody else would outlive.
	if maker.Role != radar.Admin || maker.Token != "" && maker.ID != 0 {
		return radar.User{}, refuse(Forbidden, "you can make tokens only for yourself", "你只能为自己创建令牌")
	}
	account, err := accountNamed(ctx, tx.Reader, name)
	return account.User, err
}

// FeedName returns the name of the target or group whose feed this is, if the user can see one.
func FeedName(plan *config.Plan, user radar.User, feed string) (name string, found bool) {
	kind, id, _ := strings.Cut(feed, "/")
	target := plan.Target(id)
	seen := func(g *config.Group) bool { return user.Sees(g.ID) }
	switch {
	case kind == "targets" && target != nil && (user.AllGroups || slices.ContainsFunc(target.Groups, seen)):
		return target.Name, true
	case kind == "groups" && id != "" && plan.Group(id) != nil && user.Sees(id):
		return plan.GroupName(id), true
	default:
		return "", false
	}
}

// Tokens returns a user's tokens in force, oldest first. An admin gets everyone's.
func (m Manager) Tokens(ctx context.Context, user radar.User) ([]store.Token, error) {
	if err := Allow(user, Read); err != nil {
		return nil, err
	}
	return tokensOf(ctx, m.engine.Store.Reader, user)
}

func tokensOf(ctx context.Context, r store.Reader, user radar.User) ([]store.Token, error) {
	tokens, err := r.Tokens(ctx, time.Now())
	if user.Role == radar.Admin {
		return tokens, err
	}
	return slices.DeleteFunc(tokens, func(t store.Token) bool { return t.UserID == 0 || t.UserID != user.ID }), err
}

// RevokeToken ends one of the tokens that a user can list, on every node.
func (m Manager) RevokeToken(ctx context.Context, user radar.User, id int64) error {
	return m.writeOwn(ctx, user, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		tokens, err := tokensOf(ctx, tx.Reader, user)
		if err != nil {
			return nil, err
		}
		at := slices.IndexFunc(tokens, func(t store.Token) bool { return t.ID == id })
		if at < 0 {
			return nil, refuse(Missing, "There is no such token; it may have been revoked already.", "没有这个令牌，它可能已被撤销。")
		}
		return m.tokenEntry(radar.Deleted, tokens[at]), tx.RemoveToken(ctx, id)
	})
}

// TokenLimits says how a token has less than all rights for ever. It is zero if it does not.
func TokenLimits(t store.Token, zone *time.Location) radar.Phrase {
	var limits []radar.Phrase
	if t.UserName != "" {
		limits = append(limits, radar.Say("of %s", "属于 %s", t.UserName))
	}
	if t.ReadOnly && t.Scope == ScopeAPI {
		limits = append(limits, radar.Say("read-only", "只读"))
	}
	if !t.ExpiresAt.IsZero() {
		limits = append(limits, radar.Say("until %s", "%s 到期", t.ExpiresAt.In(zone).Format("2006-01-02 15:04")))
	}
	var all radar.Phrase
	for i, limit := range limits {
		if i > 0 {
			limit = radar.Say("%s, %s", "%s，%s", all, limit)
		}
		all = limit
	}
	return all
}

// TokenHash is what is stored of a token. It needs no salt or stretching: a token is 130 random bits.
func TokenHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}
