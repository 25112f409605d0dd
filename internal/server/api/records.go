package api

import (
	"time"

	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/history/export"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// These are the records that only the API has. Embedded types are exported, because huma skips those that are not.

type eventDetailRecord struct {
	radar.EventRecord
	Verdicts []verdictRecord  `json:"verdicts" nullable:"false"`
	Fates    []fateRecord     `json:"fates" nullable:"false"`
	Feedback []store.Feedback `json:"feedback" nullable:"false"`
}

type verdictRecord struct {
	Group  *string         `json:"group"`
	Level  string          `json:"level" enum:"low,normal,high"`
	Score  radar.Figure    `json:"score" nullable:"true"`
	Tags   []string        `json:"tags" nullable:"false"`
	Reason *string         `json:"reason"`
	Model  radar.ModelNote `json:"model,omitzero" required:"false"`
}

type fateRecord struct {
	Channel string     `json:"channel"`
	Group   *string    `json:"group"`
	Status  string     `json:"status" doc:"waiting or skipped, or else the status of the alert that carries the event."`
	Reason  *string    `json:"reason"`
	Alert   *string    `json:"alert"`
	Error   *string    `json:"error"`
	SentAt  *time.Time `json:"sent_at"`
}

type comparisonRecord struct {
	Target      string             `json:"target"`
	From        time.Time          `json:"from" doc:"The start of the history, if the moment asked for lies before it."`
	To          time.Time          `json:"to"`
	Differences []differenceRecord `json:"differences" nullable:"false"`
}

type differenceRecord struct {
	Type  radar.EventType `json:"type" example:"modified"`
	Item  *string         `json:"item" doc:"The item's key."`
	Field *string         `json:"field" doc:"Null for a whole item."`
	Old   radar.Value     `json:"old"`
	New   radar.Value     `json:"new"`
}

type previewRecord struct {
	Kind radar.Kind `json:"kind"`
	Extracted
	Matched
}

type suggestionRecord struct {
	Reason     string           `json:"reason"`
	Confidence float64          `json:"confidence" doc:"From 0 to 1. If the best is a weak guess, its warnings say so."`
	Definition targetDefinition `json:"definition"`
	Extracted
}

// Extracted is what a reply gave.
type Extracted struct {
	export.ContentsRecord
	Error    *string  `json:"error" doc:"Why a scan of this reply would be broken."`
	Warnings []string `json:"warnings" nullable:"false"`
}

// Warned is what the reply to a save adds.
type Warned struct {
	Warnings []huma.ErrorDetail `json:"warnings,omitzero" nullable:"false" doc:"After a save: what is allowed, but probably not meant."`
}

// Saved is what the reply to a save of one definition adds.
type Saved struct {
	Warned
	Matched
}

// defined is the record of something that has a definition, which lists leave out.
type defined[R any] interface {
	with(definition radar.Fields, saved Saved) R
}

type targetRecord struct {
	export.TargetRecord
	Definition *targetDefinition `json:"definition,omitempty"`
	Saved
}

func (r targetRecord) with(definition radar.Fields, saved Saved) targetRecord {
	r.Definition, r.Saved = &targetDefinition{definition}, saved
	return r
}

type groupRecord struct {
	ID         string           `json:"id"`
	Name       string           `json:"name"`
	Origin     string           `json:"origin"`
	Targets    []string         `json:"targets" nullable:"false"`
	Channels   []string         `json:"channels" nullable:"false"`
	Definition *groupDefinition `json:"definition,omitempty"`
	Saved
}

func (r groupRecord) with(definition radar.Fields, saved Saved) groupRecord {
	r.Definition, r.Saved = &groupDefinition{definition}, saved
	return r
}

type channelRecord struct {
	ID          string             `json:"id"`
	Name        string             `json:"name"`
	Type        string             `json:"type"`
	Origin      string             `json:"origin"`
	Error       *string            `json:"error" doc:"Why its latest send failed."`
	PausedUntil *time.Time         `json:"paused_until" doc:"When the pause that its service asked for ends."`
	Definition  *channelDefinition `json:"definition,omitempty"`
	Warned
}

func (r channelRecord) with(definition radar.Fields, saved Saved) channelRecord {
	r.Definition, r.Warned = &channelDefinition{definition}, saved.Warned
	return r
}

type settingsRecord struct {
	File       radar.Fields       `json:"file" doc:"What the file and the environment set, which goes before the definition."`
	Definition settingsDefinition `json:"definition"`
	Warned
}

func (r settingsRecord) with(definition radar.Fields, saved Saved) settingsRecord {
	r.Definition, r.Warned = settingsDefinition{definition}, saved.Warned
	return r
}

type tokenRecord struct {
	ID        int64       `json:"id"`
	Name      string      `json:"name"`
	Scope     store.Scope `json:"scope"`
	Feed      *string     `json:"feed" doc:"The only feed that a feed token opens. Null if it opens all."`
	CreatedAt time.Time   `json:"created_at"`
	User      *string     `json:"user" doc:"Whose rights it has. Null for the owner's, which are an admin's."`
	ReadOnly  bool        `json:"read_only"`
	ExpiresAt *time.Time  `json:"expires_at"`
}

// A definition has the schema of its part of the configuration file.
type (
	targetDefinition   struct{ radar.Fields }
	groupDefinition    struct{ radar.Fields }
	channelDefinition  struct{ radar.Fields }
	settingsDefinition struct{ radar.Fields }
)

func (targetDefinition) Schema(huma.Registry) *huma.Schema  { return definitionRef(store.KindTarget) }
func (groupDefinition) Schema(huma.Registry) *huma.Schema   { return definitionRef(store.KindGroup) }
func (channelDefinition) Schema(huma.Registry) *huma.Schema { return definitionRef(store.KindChannel) }
func (settingsDefinition) Schema(huma.Registry) *huma.Schema {
	return definitionRef(store.KindSettings)
}

func definitionRef(kind store.DefinitionKind) *huma.Schema {
	return &huma.Schema{Ref: schemaPrefix + definitionSchema(kind)}
}

// each converts rows, and is never nil, which JSON would spell as null.
func each[T, U any](rows []T, convert func(T) U) []U {
	out := make([]U, len(rows))
	for i, row := range rows {
		out[i] = convert(row)
	}
	return out
}
