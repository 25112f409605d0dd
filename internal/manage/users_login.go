package manage

import (
	"cmp"
	"context"
	"crypto/rand"
	"time"
	"unicode/utf8"

	"golang.org/x/crypto/bcrypt"
	"golang.org/x/text/unicode/norm"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const (
	// LinkPrefix is the path of every link, before its secret.
	LinkPrefix = "/login/link/"
	linkLife   = 7 * 24 * time.Hour
	// MinPassword is the fewest characters in an account's password.
	MinPassword = 8
)

// Link is an invitation or a reset. Whoever holds it can choose, once, what its account logs in with.
type Link struct {
	// Name is the user's.
	Name    string
	Secret  radar.Secret
	Expires time.Time
}

// Under returns the link's address at a dashboard.
func (l Link) Under(base string) string { return base + LinkPrefix + l.Secret.Reveal() }

func newLink(ctx context.Context, tx store.Tx, user radar.User) (Link, error) {
	link := Link{user.Name, radar.Secret(rand.Text()), time.Now().Add(linkLife)}
	return link, tx.SetLink(ctx, user.ID, TokenHash(link.Secret.Reveal()), link.Expires)
}

// ResetUser returns a new link for an account, and ends any earlier one. The password holds until it is used.
func (m Manager) ResetUser(ctx context.Context, user radar.User, name string) (link Link, err error) {
	err = m.changeAccounts(ctx, user, func(ctx context.Context, tx store.Tx) error {
		account, err := accountNamed(ctx, tx.Reader, name)
		if err != nil {
			return err
		}
		link, err = newLink(ctx, tx, account.User)
		return err
	})
	return link, err
}

// Invited returns the account that a link is for, without using the link up.
func (m Manager) Invited(ctx context.Context, link radar.Secret) (store.Account, error) {
	return invited(ctx, m.engine.Store.Reader, link)
}

func invited(ctx context.Context, r store.Reader, link radar.Secret) (store.Account, error) {
	account, found, err := r.AccountWithLink(ctx, TokenHash(link.Reveal()), time.Now())
	if err == nil && !found {
		err = refuse(Missing, "This link is incomplete, used or expired. Ask an admin for a new one.",
			"这个链接不完整、已被使用或已过期。请向管理员索取新的链接。")
	}
	return account, err
}

// JoinWithPassword uses up a link to set its account's password.
func (m Manager) JoinWithPassword(ctx context.Context, link radar.Secret, password string) (store.Account, error) {
	// Hashing is slow, so a wrong link must not get that far.
	if _, err := m.Invited(ctx, link); err != nil {
		return store.Account{}, err
	}
	hash, err := hashPassword(password)
	if err != nil {
		return store.Account{}, err
	}
	return m.join(ctx, link, store.Credentials{PasswordHash: hash})
}

// JoinWithIdentity uses up a link to tie its account to one at the provider.
func (m Manager) JoinWithIdentity(ctx context.Context, link radar.Secret, identity string) (store.Account, error) {
	return m.join(ctx, link, store.Credentials{Identity: identity})
}

func (m Manager) join(ctx context.Context, link radar.Secret, with store.Credentials) (account store.Account, err error) {
	err = m.engine.Store.Write(ctx, func(ctx context.Context, tx store.Tx) (err error) {
		if account, err = invited(ctx, tx.Reader, link); err != nil {
			return err
		}
		other, taken, err := tx.AccountWithIdentity(ctx, with.Identity)
		if err != nil {
			return err
		}
		if taken && other.ID != account.ID {
			return refuse(Taken, "You already log in as %s in this way. Choose a password for this account instead.",
				"你已通过这种方式登录账号 %s。请改为给这个账号设置密码。", other.Name)
		}
		account.Credentials = with
		return tx.SetCredentials(ctx, account.ID, with)
	})
	return account, err
}

// ChangePassword gives the acting user a new password, and ends all their sessions.
// The account is the one that their present password has just opened.
func (m Manager) ChangePassword(ctx context.Context, user radar.User, account store.Account, password string) (store.Account, error) {
	if user.ID == 0 || user.ID != account.ID || user.Token != "" {
		return account, refuse(denied, "Log in with your own account to change its password.", "请用自己的账号登录后再修改密码。")
	}
	hash, err := hashPassword(password)
	if err != nil {
		return account, err
	}
	changed := account
	changed.PasswordHash = hash
	return changed, m.engine.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		stored, _, err := tx.Account(ctx, user.ID)
		if err != nil || stored.Credentials != account.Credentials {
			return cmp.Or(err, refuse(Stale, "The password was changed meanwhile.", "密码刚刚已被修改。"))
		}
		return tx.SetCredentials(ctx, user.ID, changed.Credentials)
	})
}

// hashPassword uses bcrypt, which needs 4 KiB of memory where its rivals need tens of MiB.
func hashPassword(password string) (radar.Secret, error) {
	if utf8.RuneCountInString(password) < MinPassword {
		return "", refuse(Invalid, "Choose a password of at least %d characters.", "密码至少需要 %d 个字符。", MinPassword)
	}
	hash, err := bcrypt.GenerateFromPassword(digested(password), bcrypt.DefaultCost)
	return radar.Secret(hash), err
}

// IsPassword reports whether a password has a hash. Without a hash it takes as long, so that no name stands out.
func IsPassword(hash radar.Secret, password string) bool {
	if hash == "" {
		_, _ = bcrypt.GenerateFromPassword(digested(password), bcrypt.DefaultCost)
		return false
	}
	return bcrypt.CompareHashAndPassword([]byte(hash.Reveal()), digested(password)) == nil
}

// digested fits a password of any length into bcrypt's 72 bytes, however a keyboard composes its letters.
func digested(password string) []byte {
	return []byte(TokenHash("radar password " + norm.NFKC.String(password)))
}

// LoginOf words how an account logs in.
func LoginOf(account store.Account) radar.Phrase {
	switch {
	case account.Identity != "":
		return radar.Say("single sign-on", "单点登录")
	case account.Joined():
		return radar.Say("password", "密码")
	case account.LinkExpires.After(time.Now()):
		return radar.Say("invited", "已邀请")
	default:
		return radar.Say("invitation expired", "邀请已过期")
	}
}
