package store

import "context"

// NamedSecret is one of a request's, with the name that it has in the address, if any.
type NamedSecret struct{ Name, Value string }

// NoteRepeated keeps the secrets that a target's reply has repeated, and that are so in the history anyway.
func (tx Tx) NoteRepeated(ctx context.Context, target int64, secrets []NamedSecret) error {
	for _, s := range secrets {
		err := tx.run(ctx, `INSERT INTO repeated_secrets (target_id, digest, name, value) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			target, hash(s.Name+"="+s.Value), text(s.Name), text(s.Value))
		if err != nil {
			return err
		}
	}
	return nil
}

// RepeatedSecrets returns what NoteRepeated has kept of the targets in sight.
func (r Reader) RepeatedSecrets(ctx context.Context, sight *Sight) (secrets []NamedSecret, err error) {
	const query = `SELECT t.name, s.name, s.value FROM repeated_secrets s JOIN targets t ON t.id = s.target_id`
	var target string
	var secret NamedSecret
	err = r.each(ctx, query, nil, list(&target, &secret.Name, &secret.Value), func() error {
		if sight.Sees(target) {
			secrets = append(secrets, secret)
		}
		return nil
	})
	return secrets, err
}
