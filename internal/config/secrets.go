package config

import (
	"errors"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Placeholder stands for a secret that is kept as it is.
const Placeholder = "[hidden]"

// Conceal replaces the secrets in a definition's settings by Placeholder. The
// origin is the definition's: more is concealed of the file's, whose values may have come from the environment.
func Conceal(_ store.DefinitionKind, _ string, _ radar.Fields) radar.Fields { return nil }

// Restore gives the placeholders in edited settings their stored values back. Its error is Mistakes.
func Restore(_ store.DefinitionKind, _, _ radar.Fields) (radar.Fields, error) {
	return nil, errors.ErrUnsupported
}

// Export writes definitions as one configuration file, with variables in place of the secrets.
func Export(_ []store.Definition) (string, error) { return "", errors.ErrUnsupported }
