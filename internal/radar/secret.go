package radar

// Hidden is what stands in the place of a secret.
const Hidden = "[hidden]"

// Secret is text that must not reach logs, errors, exports or pages. It prints
// and encodes as a placeholder; only Reveal gives the text.
type Secret string

// Reveal returns the text, for the one place that has to send it.
func (s Secret) Reveal() string { return string(s) }

// String hides the text from %s and %v.
func (Secret) String() string { return Hidden }

// GoString hides the text from %#v.
func (Secret) GoString() string { return Hidden }

// MarshalText hides the text from JSON and from logs.
func (Secret) MarshalText() ([]byte, error) { return []byte(Hidden), nil }
