package store

import (
	"context"
	"errors"
	"os"
	"time"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"plfm-radar/internal/radar"
)

// Account is a user, with what they log in with.
type Account struct {
	radar.User
	Credentials
	// LinkExpires is when their invitation or reset link ends. It is zero if they have none.
	LinkExpires time.Time
}

// Credentials are empty until an invitation has been taken.
type Credentials struct {
	PasswordHash radar.Secret
	// Identity is the issuer and subject of an account at an OpenID Connect provider.
	Identity string
}

// Joined reports whether there is anything to log in with.
func (c Credentials) Joined() bool { return c != Credentials{} }

// FoldName spells alike the names that differ only in case or width.
func FoldName(name string) string { return cases.Fold().String(norm.NFKC.String(text(name))) }

// accounts reads the users and their groups in one statement, so that the two agree.
// A deleted group keeps its members, in case it comes back, but gives them nothing.
func (r Reader) accounts(ctx context.Context, where string, args ...any) (accounts []Account, err error) {
	var a Account
	var group string
	query := `SELECT u.id, u.name, u.role, u.all_groups, u.language, u.password, u.identity, u.link_expires_at, COALESCE(m.group_name, '')
		FROM users u LEFT JOIN members m ON m.user_id = u.id
			AND EXISTS (SELECT 1 FROM definitions d WHERE d.kind = 'group' AND d.name = m.group_name) ` + where + ` ORDER BY u.folded_name, m.group_name`
	expires := moment(&a.LinkExpires)
	columns := list(&a.ID, &a.Name, &a.Role, &a.AllGroups, &a.Language, &a.PasswordHash, &a.Identity, expires, &group)
	err = r.each(ctx, query, args, columns, func() error {
		if len(accounts) == 0 || accounts[len(accounts)-1].ID != a.ID {
			accounts = append(accounts, a)
		}
		if last := &accounts[len(accounts)-1]; group != "" {
			last.Groups = append(last.Groups, group)
		}
		return nil
	})
	return accounts, err
}

func (r Reader) account(ctx context.Context, where string, args ...any) (Account, bool, error) {
	accounts, err := r.accounts(ctx, where, args...)
	if err != nil || len(accounts) == 0 {
		return Account{}, false, err
	}
	return accounts[0], true, nil
}

// Accounts returns every account, by name.
func (r Reader) Accounts(ctx context.Context) ([]Account, error) { return r.accounts(ctx, "") }

// HasAccounts reports whether there is any account.
func (r Reader) HasAccounts(ctx context.Context) (bool, error) {
	return r.one(ctx, `SELECT 1 FROM users LIMIT 1`, nil, new(int))
}

// HoldsAccounts is HasAccounts for a database that is not open, and which it neither makes nor upgrades.
func HoldsAccounts(ctx context.Context, database string) (holds bool, err error) {
	if info, err := os.Stat(database); !IsPostgres(database) && (err != nil || info.Size() == 0) {
		return false, nil
	}
	engine := dialectOf(database)
	writers, readers, err := engine.open(database)
	if err != nil {
		return false, err
	}
	defer func() { err = errors.Join(err, readers.Close(), writers.Close()) }()
	if err := readers.QueryRowContext(ctx, engine.hasTable, "users").Scan(&holds); err != nil {
		return false, engine.cannotOpen(database, err)
	}
	if holds {
		err = readers.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM users)`).Scan(&holds)
	}
	return holds, err
}

// Account returns the account with an id.
func (r Reader) Account(ctx context.Context, id int64) (Account, bool, error) {
	return r.account(ctx, `WHERE u.id = $1`, id)
}

// AccountNamed returns the account with a name, in any case.
func (r Reader) AccountNamed(ctx context.Context, name string) (Account, bool, error) {
	return r.account(ctx, `WHERE u.folded_name = $1`, FoldName(name))
}

// AccountWithLink returns the account whose link has this hash and still holds.
func (r Reader) AccountWithLink(ctx context.Context, hash string, now time.Time) (Account, bool, error) {
	return r.account(ctx, `WHERE u.link = $1 AND u.link_expires_at > $2`, hash, millis(now))
}

// AccountWithIdentity returns the account that an identity logs in to.
func (r Reader) AccountWithIdentity(ctx context.Context, identity string) (Account, bool, error) {
	return r.account(ctx, `WHERE u.identity = $1 AND u.identity <> ''`, identity)
}

// AddAccount stores a user, and returns an id that nobody has had before.
func (tx Tx) AddAccount(ctx context.Context, u radar.User) (int64, error) {
	_, err := tx.one(ctx, `INSERT INTO users (name, folded_name, role, all_groups) VALUES ($1, $2, $3, $4) RETURNING id`,
		list(u.Name, FoldName(u.Name), u.Role, u.AllGroups), &u.ID)
	if err != nil {
		return 0, err
	}
	return u.ID, tx.addMemberships(ctx, u)
}

// SetRights stores a user's role and groups.
func (tx Tx) SetRights(ctx context.Context, u radar.User) error {
	if err := tx.run(ctx, `UPDATE users SET role = $1, all_groups = $2 WHERE id = $3`, u.Role, u.AllGroups, u.ID); err != nil {
		return err
	}
	if err := tx.run(ctx, `DELETE FROM members WHERE user_id = $1`, u.ID); err != nil {
		return err
	}
	return tx.addMemberships(ctx, u)
}

func (tx Tx) addMemberships(ctx context.Context, u radar.User) error {
	for _, group := range u.Groups {
		if err := tx.run(ctx, `INSERT INTO members (user_id, group_name) VALUES ($1, $2)`, u.ID, group); err != nil {
			return err
		}
	}
	return nil
}

// SetLanguage stores the language that a user chose.
func (tx Tx) SetLanguage(ctx context.Context, user int64, language radar.Language) error {
	return tx.run(ctx, `UPDATE users SET language = $1 WHERE id = $2`, language, user)
}

// SetLink gives a user a one-time link, in place of any earlier one.
func (tx Tx) SetLink(ctx context.Context, user, maker int64, hash string, expires time.Time) error {
	return tx.run(ctx, `UPDATE users SET link = $1, link_expires_at = $2, link_made_by = $3 WHERE id = $4`,
		hash, millis(expires), maker, user)
}

// SetCredentials replaces what a user logs in with, and ends their link and their sessions.
func (tx Tx) SetCredentials(ctx context.Context, user int64, c Credentials) error {
	err := tx.run(ctx, `UPDATE users SET password = $1, identity = $2, link = '', link_expires_at = 0 WHERE id = $3`,
		c.PasswordHash.Reveal(), c.Identity, user)
	if err != nil {
		return err
	}
	return tx.run(ctx, `DELETE FROM sessions WHERE user_id = $1`, user)
}

// EndWhatWasHandedOut ends the links and tokens that a user made for others. Their maker saw them, and could use them.
func (tx Tx) EndWhatWasHandedOut(ctx context.Context, maker int64) error {
	if err := tx.run(ctx, `DELETE FROM tokens WHERE made_by = $1 AND user_id <> $1`, maker); err != nil {
		return err
	}
	return tx.run(ctx, `UPDATE users SET link = '', link_expires_at = 0 WHERE link_made_by = $1 AND id <> $1`, maker)
}

// RemoveAccount deletes a user with all that is theirs.
func (tx Tx) RemoveAccount(ctx context.Context, user int64) error {
	if err := tx.EndWhatWasHandedOut(ctx, user); err != nil {
		return err
	}
	for _, table := range []string{"members", "sessions", "tokens", "read_marks"} {
		if err := tx.run(ctx, `DELETE FROM `+table+` WHERE user_id = $1`, user); err != nil {
			return err
		}
	}
	return tx.run(ctx, `DELETE FROM users WHERE id = $1`, user)
}
