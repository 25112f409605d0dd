package manage

import (
	"cmp"
	"maps"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// definitionEntry is the audit trail's entry for a definition that was created, changed or deleted.
// The version that does not exist is zero. The groups are those that it belonged to, before or after.
func definitionEntry(before, after store.Definition, groups []string) (radar.AuditEntry, error) {
	d := cmp.Or(after, before)
	entry := radar.AuditEntry{Action: radar.Changed, Kind: radar.SubjectKind(d.Kind), Subject: d.Name, Groups: groups}
	was, err := config.Settings(before.Body)
	if err != nil {
		return entry, err
	}
	now, err := config.Settings(after.Body)
	if err != nil {
		return entry, err
	}
	entry.Before = config.Conceal(d.Kind, before.Origin, was)
	entry.After = config.Conceal(d.Kind, after.Origin, now)
	entry.BeforeOrigin, entry.AfterOrigin = before.Origin, after.Origin
	if name := cmp.Or(now.Get("name"), was.Get("name")); !name.IsNull() {
		entry.Title = name.String()
	}
	oldSecrets := config.Secrets(d.Kind, before.Origin, was)
	newSecrets := config.Secrets(d.Kind, after.Origin, now)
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

// differing returns the paths at which two sets of secrets differ.
func differing(was, now map[string]radar.Secret) []string {
	either := maps.Clone(was)
	maps.Copy(either, now)
	same := func(path string) bool { return was[path] == now[path] }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(either)), same)
}
