package config

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/store"
)

// MostAudited is how many targets one action may concern and still have an entry for each.
const MostAudited = 100

// Summary counts the targets of a large action, in one audit entry for each action and set of groups.
type Summary struct {
	entries []radar.AuditEntry
	counts  []int
	places  map[string]int
}

// Add counts one target.
func (s *Summary) Add(action radar.AuditAction, groups []string) {
	k := string(action) + " " + strings.Join(groups, " ")
	i, known := s.places[k]
	if !known {
		if s.places == nil {
			s.places = map[string]int{}
		}
		i = len(s.entries)
		s.places[k] = i
		s.entries = append(s.entries, radar.AuditEntry{Action: action, Kind: radar.OnTarget, Groups: groups})
		s.counts = append(s.counts, 0)
	}
	s.counts[i]++
}

// Entries returns the counts so far.
func (s *Summary) Entries() []radar.AuditEntry {
	for i, count := range s.counts {
		s.entries[i].Detail = radar.Count(count, "target", "targets", "个目标")
	}
	return s.entries
}

// AuditEntries returns what the audit trail is to say of the edits.
func (r Revision) AuditEntries(edits []Edit) ([]radar.AuditEntry, error) {
	entries, err := auditEntries(slices.AppendSeq(make([]Replacement, 0, len(r.edited)), r.Replacements()), r.Before, r.After)
	if len(edits) != 1 || edits[0].Restores.IsZero() {
		return entries, err
	}
	for i, entry := range entries {
		if entry.Kind == radar.SubjectKind(edits[0].Kind) { // a template's hosts may have changed along with a target
			entries[i].Action = radar.Restored
			entries[i].Detail = edits[0].Restores
		}
	}
	return entries, err
}

// replacements compares the file with the stored definitions of its origin.
func (f *File) replacements(stored []store.Definition) (found []Replacement) {
	left := map[key]*store.Definition{}
	for i := range stored {
		if isFromFile(stored[i]) {
			left[keyOf(&stored[i])] = &stored[i]
		}
	}
	for i := range f.definitions {
		d := &f.definitions[i]
		if old := left[keyOf(d)]; old == nil || old.Body != d.Body {
			found = append(found, Replacement{d.Kind, d.Name, old, d})
		}
		delete(left, keyOf(d))
	}
	for k, old := range left {
		found = append(found, Replacement{k.kind, k.name, old, nil})
	}
	return found
}

func recordFile(ctx context.Context, tx store.Tx, replacements []Replacement, after *Plan) error {
	entries, err := auditEntries(replacements, nil, after)
	if err != nil {
		return err
	}
	return tx.AddAudit(ctx, radar.User{Via: radar.ViaFile}, time.Now(), entries...)
}

// auditEntries needs no plan before for the file's definitions, which inherit nothing once they are stored.
func auditEntries(replacements []Replacement, before, after *Plan) (entries []radar.AuditEntry, err error) {
	var summary Summary
	many := len(replacements) > MostAudited
	for _, r := range replacements {
		groups := slices.Concat(before.groupsOf(r.Before), after.groupsOf(r.After))
		slices.Sort(groups)
		groups = slices.Compact(groups)
		if many && r.Kind == store.KindTarget {
			summary.Add(r.action(), groups)
			continue
		}
		none := &store.Definition{}
		entry, err := definitionEntry(*cmp.Or(r.Before, none), *cmp.Or(r.After, none), groups)
		if err != nil {
			return nil, err
		}
		if !entry.Before.Equal(entry.After) || len(entry.Secrets) > 0 {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b radar.AuditEntry) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Subject, b.Subject))
	})
	return append(entries, summary.Entries()...), nil
}

func (r Replacement) action() radar.AuditAction {
	switch {
	case r.Before == nil:
		return radar.Created
	case r.After == nil:
		return radar.Deleted
	default:
		return radar.Changed
	}
}

// groupsOf returns the groups that own a definition; the empty one, if none does. The plan may be nil.
func (p *Plan) groupsOf(d *store.Definition) []string {
	switch {
	case d == nil || d.Kind == store.KindSettings:
		return nil
	case d.Kind == store.KindGroup:
		return []string{d.Name}
	case d.Kind == store.KindTarget && p != nil:
		return p.Named(d.Name)[0].GroupIDs()
	}
	settings, _ := Settings(d.Body) // it has been compiled
	named := settings.Get("group")
	var groups []string
	for _, id := range named.List() {
		groups = append(groups, id.String())
	}
	switch {
	case len(groups) > 0:
		return groups
	case named.IsNull() || named.Kind() == radar.ListValue:
		return []string{""}
	default:
		return []string{named.String()}
	}
}

// definitionEntry is the audit trail's entry for a definition that was created, changed or deleted.
// The version that does not exist is zero. The groups are those that it belonged to, before or after.
func definitionEntry(before, after store.Definition, groups []string) (radar.AuditEntry, error) {
	d := cmp.Or(after, before)
	entry := radar.AuditEntry{Action: radar.Changed, Kind: radar.SubjectKind(d.Kind), Subject: d.Name, Groups: groups}
	was, err := Settings(before.Body)
	if err != nil {
		return entry, err
	}
	now, err := Settings(after.Body)
	if err != nil {
		return entry, err
	}
	var oldSecrets, newSecrets map[string]radar.Secret
	entry.Before, oldSecrets = ForTrail(d.Kind, before.Origin, was)
	entry.After, newSecrets = ForTrail(d.Kind, after.Origin, now)
	entry.BeforeOrigin, entry.AfterOrigin = before.Origin, after.Origin
	if name := cmp.Or(now.Get("name"), was.Get("name")); !name.IsNull() {
		entry.Title = name.String()
	}
	entry.Secrets = differing(oldSecrets, newSecrets)
	switch {
	case d.Kind == store.KindSettings:
		entry.Subject = ""
	case before.Body == "":
		entry.Action = radar.Created
	case after.Body == "":
		entry.Action = radar.Deleted
		if len(oldSecrets) > 0 {
			entry.Undo = radar.Secret(before.Body)
		}
	}
	return entry, nil
}

var longWord = lazy.Regexp(`[\w+-]{16,}`)

// ForTrail returns settings as the audit trail keeps them, and the values that it took something from, by path.
// Beyond Conceal, it hides whatever looks like a key in an address, a body or a header, since the trail outlasts them.
func ForTrail(kind store.DefinitionKind, origin string, settings radar.Fields) (radar.Fields, map[string]radar.Secret) {
	secrets := map[string]radar.Secret{}
	kept := replaceSecrets(kind, settings, func(s secret) radar.Value {
		text := Placeholder
		if s.readable(origin) {
			text = hideKeys(s.value.String(), s.key() == "url")
			if text == s.value.String() {
				return s.value
			}
		}
		secrets[strings.Join(s.path, ".")] = radar.Secret(s.value.String())
		return radar.Text(text)
	})
	return kept, secrets
}

// hideKeys spares the words of an address that name its page.
func hideKeys(text string, isAddress bool) string {
	_, query, _ := strings.Cut(text, "?")
	return longWord().ReplaceAllStringFunc(text, func(word string) string {
		namesPage := isAddress && isSlug(word) && !strings.Contains(query, word)
		if looksLikeKey(word) && !namesPage {
			return Placeholder
		}
		return word
	})
}

// FromTrail makes a placeholder of each value that ForTrail took anything from, and returns their paths.
func FromTrail(kind store.DefinitionKind, kept radar.Fields) (settings radar.Fields, lost []string) {
	settings = replaceSecrets(kind, kept, func(s secret) radar.Value {
		if !strings.Contains(s.value.String(), Placeholder) {
			return s.value
		}
		lost = append(lost, strings.Join(s.path, "."))
		return radar.Text(Placeholder)
	})
	return settings, lost
}

// differing returns the paths at which two sets of secrets differ.
func differing(was, now map[string]radar.Secret) []string {
	either := maps.Clone(was)
	maps.Copy(either, now)
	same := func(path string) bool { return was[path] == now[path] }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(either)), same)
}
