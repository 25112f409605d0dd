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
	LinkPrefix  = "/login/link/"
	linkLife    = 7 * 24 * time.Hour
	minPassword = 8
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

func newLink(ctx context.Context, tx store.Tx, user, maker radar.User) (Link, error) {
	link := Link{user.Name, radar.Secret(rand.Text()), time.Now().Add(linkLife)}
	return link, tx.SetLink(ctx, user.ID, maker.ID, TokenHash(link.Secret.Reveal()), link.Expires)
}

// ResetUser returns a new link for an account, and ends any earlier one. The password holds until it is used.
func (m Manager) ResetUser(ctx context.Context, user radar.User, name string) (link Link, err error) {
	err = m.writeAccounts(ctx, user, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		account, err := accountNamed(ctx, tx.Reader, name)
		if err != nil {
			return nil, err
		}
		link, err = newLink(ctx, tx, account.User, user)
		return userEntry(radar.Invited, account.Name, radar.Phrase{}), err
	})
	return link, err
}

// Logins are the ways in which one can log in.
type Logins struct {
	Password, Accounts bool
	// Provider is what people call the OpenID Connect provider, if there is one.
	Provider string
}

// Logins tells anyone how one can log in.
func (m Manager) Logins(ctx context.Context) (Logins, error) {
	accounts, err := m.engine.Store.HasAccounts(ctx)
	return Logins{Password: m.engine.Password != "", Accounts: accounts, Provider: m.engine.OIDC.Name}, err
}

// Identified returns the account of someone whom the provider has signed in. Only a link can have tied the two.
func (m Manager) Identified(ctx context.Context, identity string) (store.Account, error) {
	account, found, err := m.engine.Store.AccountWithIdentity(ctx, identity)
	if err == nil && !found {
		err = refuse(Forbidden, "You have no account on this radar yet. Ask an admin for an invitation, and log in from its link.",
			"你在这个雷达上还没有账号。请向管理员索取邀请链接，并从该链接登录。")
	}
	return account, err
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
func (m Manager) JoinWithPassword(ctx context.Context, link radar.Secret, password NewPassword) (store.Account, error) {
	// Hashing is slow, so a wrong link must not get that far.
	account, err := m.Invited(ctx, link)
	if err != nil {
		return account, err
	}
	hash, err := password.hash()
	if err != nil {
		return account, err
	}
	account.Credentials = store.Credentials{PasswordHash: hash}
	return account, m.join(ctx, link, account, radar.Say("from a link", "通过链接"))
}

// JoinWithIdentity uses up a link to tie its account to one at the provider, in place of any password.
func (m Manager) JoinWithIdentity(ctx context.Context, link radar.Secret, identity string) (store.Account, error) {
	account, err := m.Invited(ctx, link)
	if err != nil {
		return account, err
	}
	account.Credentials = store.Credentials{Identity: identity}
	return account, m.join(ctx, link, account, radar.Say("chose single sign-on, from a link", "通过链接选择了单点登录"))
}

func (m Manager) join(ctx context.Context, link radar.Secret, account store.Account, how radar.Phrase) error {
	account.Via = radar.ViaPages
	return m.writeOwn(ctx, account.User, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		if _, err := invited(ctx, tx.Reader, link); err != nil { // it may have been used meanwhile
			return nil, err
		}
		other, taken, err := tx.AccountWithIdentity(ctx, account.Identity)
		if err != nil {
			return nil, err
		}
		if taken && other.ID != account.ID {
			return nil, refuse(Taken, "You already log in as %s in this way. Choose a password for this account instead.",
				"你已通过这种方式登录账号 %s。请改为给这个账号设置密码。", other.Name)
		}
		return userEntry(radar.SetPassword, account.Name, how), tx.SetCredentials(ctx, account.ID, account.Credentials)
	})
}

// MayChangePassword refuses all but a person who has logged in to their own account.
func MayChangePassword(user radar.User) error {
	if user.ID == 0 || user.Token != "" {
		return refuse(Forbidden, "log in to your own account to change its password", "请用自己的账号登录后再修改密码")
	}
	return nil
}

// ChangePassword gives the acting user a new password, and ends all their sessions.
// The account is the one that their present password has just opened.
func (m Manager) ChangePassword(ctx context.Context, user radar.User, opened store.Account, password NewPassword) (store.Account, error) {
	if err := MayChangePassword(user); err != nil {
		return opened, err
	}
	hash, err := password.hash()
	if err != nil {
		return opened, err
	}
	changed := opened
	changed.PasswordHash = hash
	return changed, m.writeOwn(ctx, user, func(ctx context.Context, tx store.Tx) ([]radar.AuditEntry, error) {
		stored, err := accountOf(ctx, tx.Reader, user)
		if err != nil || stored.Credentials != opened.Credentials {
			return nil, cmp.Or(err, refuse(Stale, "The password was changed meanwhile.", "密码刚刚已被修改。"))
		}
		return userEntry(radar.SetPassword, user.Name, radar.Phrase{}), tx.SetCredentials(ctx, user.ID, changed.Credentials)
	})
}

// NewPassword is one that was typed twice.
type NewPassword struct{ Typed, Again string }

// hash uses bcrypt, which needs 4 KiB of memory where its rivals need tens of MiB.
func (p NewPassword) hash() (radar.Secret, error) {
	if utf8.RuneCountInString(p.Typed) < minPassword {
		return "", refuse(Invalid, "Choose a password of at least %d characters.", "密码至少需要 %d 个字符。", minPassword)
	}
	if p.Typed != p.Again {
		return "", refuse(Invalid, "The two passwords differ. Type them again.", "两次输入的密码不一致，请重新输入。")
	}
	hash, err := bcrypt.GenerateFromPassword(digested(p.Typed), bcrypt.DefaultCost)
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
