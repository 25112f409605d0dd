package prune

import "bytes"

// Want describes elements to keep: those with this tag, in lower case, and with
// an attribute of this name that holds this value. Empty parts ask for nothing.
type Want struct{ Tag, Attribute, Value string }

// mayMatch errs towards yes.
func (w *Want) mayMatch(t *tag) bool {
	if w.Tag != "" && w.Tag != string(t.name) {
		return false
	}
	if w.Attribute == "" {
		return true
	}
	for _, a := range t.attributes {
		// In SVG, xlink:href counts as href; and an entity can spell anything.
		prefix := len(a.name) - len(w.Attribute)
		if (prefix == 0 || prefix > 0 && a.name[prefix-1] == ':') && bytes.EqualFold(a.name[prefix:], []byte(w.Attribute)) &&
			(bytes.Contains(a.value, []byte(w.Value)) || bytes.IndexByte(a.value, '&') >= 0) {
			return true
		}
	}
	return false
}
