package store

import "context"

// NamedSecret is one of a request's, with the name that it has in the address, if any.
type NamedSecret struct{ Name, Value string }

// NoteRepeated keeps the secrets that a reply has repeated, and that are so in the history anyway.
func (tx Tx) NoteRepeated(ctx context.Context, secrets []NamedSecret) error {
	for _, s := range secrets {
		err := tx.run(ctx, `INSERT INTO repeated_secrets (digest, name, value) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			hash(s.Name+"="+s.Value), text(s.Name), text(s.Value))
		if err != nil {
			return err
		}
	}
	return nil
}

// RepeatedSecrets returns all that NoteRepeated has kept.
func (r Reader) RepeatedSecrets(ctx context.Context) ([]NamedSecret, error) {
	columns := func(s *NamedSecret) []any { return list(&s.Name, &s.Value) }
	return all(ctx, r.statements, `SELECT name, value FROM repeated_secrets`, nil, columns)
}
