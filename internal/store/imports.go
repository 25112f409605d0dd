package store

import (
	"context"
	"strings"
)

// ImportedAs returns, by target, the digests of the entry that it was imported from.
func (r Reader) ImportedAs(ctx context.Context) (map[string][]string, error) {
	imported := map[string][]string{}
	var target, digests string
	err := r.each(ctx, `SELECT name, imported_as FROM targets WHERE imported_as <> ''`, nil, list(&target, &digests), func() error {
		imported[target] = strings.Fields(digests)
		return nil
	})
	return imported, err
}

// SetImportedAs records the entry that a target stands for, unless it has one.
func (tx Tx) SetImportedAs(ctx context.Context, target string, digests []string) error {
	return tx.run(ctx, `UPDATE targets SET imported_as = $2 WHERE name = $1 AND imported_as = ''`, target, strings.Join(digests, " "))
}
