// Package audit reads the audit trail for one user, and puts it into words.
package audit

import (
	"cmp"
	"context"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Entry is an action as one user may see it. It holds no version of a definition, and no secret.
type Entry struct {
	ID      int64
	At      time.Time
	By      radar.User
	Action  radar.AuditAction
	Kind    radar.SubjectKind
	Subject string
	// Title is what people called the subject.
	Title  string
	Detail radar.Phrase
	Event  int64
	// Changes are empty for a viewer.
	Changes []Change
	// HasBefore and HasAfter say which versions the user is offered to restore.
	HasBefore, HasAfter bool
}

// Read returns the entries that a user may see, newest first.
func Read(ctx context.Context, r store.Reader, user radar.User, q store.AuditQuery) ([]Entry, error) {
	stored, err := r.Audit(ctx, user, q)
	entries := make([]Entry, len(stored))
	for i, e := range stored {
		entries[i] = Entry{
			ID: e.ID, At: e.At, By: e.By, Action: e.Action, Kind: e.Kind, Subject: e.Subject,
			Title: cmp.Or(e.Title, e.Subject), Detail: e.Detail, Event: e.Event,
		}
		if user.Role == radar.Viewer {
			continue
		}
		entries[i].Changes = Changes(user, WithoutOthersShop(r, e.Before), WithoutOthersShop(r, e.After), e.Secrets)
		if !user.ReadOnly && e.By.Via != radar.ViaFile {
			entries[i].HasBefore = len(e.Before) > 0 && !IsOthersToo(user, e.Before)
			entries[i].HasAfter = len(e.After) > 0 && !IsOthersToo(user, e.After)
		}
	}
	return entries, err
}

// Record is an entry as the API and the command line publish it.
type Record struct {
	ID      int64                 `json:"id"`
	At      time.Time             `json:"at"`
	User    *string               `json:"user" doc:"Null for the radar's owner, who has no account."`
	Token   *string               `json:"token" doc:"The name of the token that was used."`
	Via     radar.Interface       `json:"via" example:"pages"`
	Action  radar.AuditAction     `json:"action" example:"change"`
	Kind    radar.SubjectKind     `json:"kind" example:"target"`
	Subject *string               `json:"subject" doc:"An id, or the name of a user or token."`
	Event   *int64                `json:"event"`
	Text    string                `json:"text" doc:"The action in words."`
	Changes []SettingChangeRecord `json:"changes" nullable:"false" doc:"Empty for a viewer."`
}

// SettingChangeRecord is the published form of a Change.
type SettingChangeRecord struct {
	Change
	Text string `json:"text"`
}

// Public returns the entry's record.
func (e Entry) Public(language radar.Language) Record {
	record := Record{
		ID: e.ID, At: radar.Second(e.At), User: radar.OrNull(e.By.Name), Token: radar.OrNull(e.By.Token), Via: e.By.Via,
		Action: e.Action, Kind: e.Kind, Subject: radar.OrNull(e.Subject), Event: radar.OrNull(e.Event),
		Text: e.Sentence().In(language), Changes: []SettingChangeRecord{},
	}
	for _, c := range e.Changes {
		record.Changes = append(record.Changes, SettingChangeRecord{c, c.Phrase().In(language)})
	}
	return record
}
