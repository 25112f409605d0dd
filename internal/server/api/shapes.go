package api

import (
	"time"

	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// These types describe records in the OpenAPI document.

// EventShape is exported, like the other embedded types here, because huma skips embedded types that are not.
type EventShape struct {
	ID          int64       `json:"id"`
	At          time.Time   `json:"at"`
	Target      string      `json:"target"`
	Type        string      `json:"type" example:"modified"`
	Item        *string     `json:"item" doc:"The item's key."`
	Field       *string     `json:"field" doc:"Null for a whole item."`
	Old         radar.Value `json:"old"`
	New         radar.Value `json:"new"`
	Level       string      `json:"level" enum:"low,normal,high"`
	Reason      string      `json:"reason"`
	Currency    string      `json:"currency,omitempty"`
	Score       *float64    `json:"score,omitempty" nullable:"true"`
	Tags        []string    `json:"tags,omitempty" nullable:"false"`
	DuplicateOf radar.Value `json:"duplicate_of,omitempty" doc:"Null, or the target and item that an added item repeats."`
	RelatedTo   radar.Value `json:"related_to,omitempty" doc:"Null, or the target and item of an earlier headline on the same topic."`
	Returned    bool        `json:"returned,omitempty"`
}

type eventDetailShape struct {
	EventShape
	Verdicts []verdictShape `json:"verdicts" nullable:"false"`
	Fates    []fateShape    `json:"fates" nullable:"false"`
	Feedback []string       `json:"feedback" nullable:"false"`
}

type verdictShape struct {
	Group  *string  `json:"group"`
	Level  string   `json:"level" enum:"low,normal,high"`
	Score  *float64 `json:"score"`
	Tags   []string `json:"tags" nullable:"false"`
	Reason *string  `json:"reason"`
}

type fateShape struct {
	Channel string     `json:"channel"`
	Group   *string    `json:"group"`
	Status  string     `json:"status" doc:"waiting or skipped, or else the status of the alert that carries the event."`
	Reason  *string    `json:"reason"`
	Alert   *string    `json:"alert"`
	Error   *string    `json:"error"`
	SentAt  *time.Time `json:"sent_at"`
}

type itemShape struct {
	Target    string         `json:"target"`
	Key       string         `json:"key"`
	FirstSeen time.Time      `json:"first_seen"`
	LeftAt    *time.Time     `json:"left_at"`
	Fields    map[string]any `json:"fields"`
	Raw       *string        `json:"raw" doc:"The source row. Null in lists."`
	ID        int64          `json:"id"`
	Story     int64          `json:"story"`
}

type storyShape struct {
	ID    int64       `json:"id"`
	Items []itemShape `json:"items" nullable:"false" doc:"The first one first."`
}

type pointShape struct {
	Target string    `json:"target"`
	Item   *string   `json:"item"`
	Field  string    `json:"field"`
	At     time.Time `json:"at"`
	Value  *float64  `json:"value" doc:"Null where the number or its item went away."`
}

// ContentsShape is what was extracted.
type ContentsShape struct {
	Fields map[string]any   `json:"fields"`
	Items  []map[string]any `json:"items" nullable:"false" doc:"Each has its key and its fields."`
}

type snapshotShape struct {
	ID     int64     `json:"id"`
	Target string    `json:"target"`
	At     time.Time `json:"at" doc:"When the latest change in it was seen."`
	ContentsShape
}

type comparisonShape struct {
	Target      string            `json:"target"`
	From        time.Time         `json:"from" doc:"The start of the history, if the moment asked for lies before it."`
	To          time.Time         `json:"to"`
	Differences []differenceShape `json:"differences" nullable:"false"`
}

type differenceShape struct {
	Type  string      `json:"type" example:"modified"`
	Item  *string     `json:"item" doc:"The item's key."`
	Field *string     `json:"field" doc:"Null for a whole item."`
	Old   radar.Value `json:"old"`
	New   radar.Value `json:"new"`
}

type importShape struct {
	Format  string             `json:"format"`
	DryRun  bool               `json:"dry_run"`
	Added   int64              `json:"added"`
	Present int64              `json:"present"`
	Refused int64              `json:"refused"`
	Points  int64              `json:"points" doc:"Past prices that were added."`
	Notes   []string           `json:"notes" nullable:"false"`
	Entries []importEntryShape `json:"entries" nullable:"false"`
}

type importEntryShape struct {
	Kind   string   `json:"kind" example:"target"`
	Status string   `json:"status" example:"added"`
	Line   *int64   `json:"line"`
	ID     *string  `json:"id"`
	Name   *string  `json:"name"`
	URL    *string  `json:"url"`
	Groups []string `json:"groups" nullable:"false"`
	Points int64    `json:"points"`
	Reason *string  `json:"reason" doc:"Why it was refused."`
	Notes  []string `json:"notes" nullable:"false"`
}

type previewShape struct {
	Kind string `json:"kind"`
	ContentsShape
	Error    *string  `json:"error" doc:"Why a scan of this reply would be broken."`
	Warnings []string `json:"warnings" nullable:"false"`
}

type suggestionShape struct {
	Reason     string           `json:"reason"`
	Definition targetDefinition `json:"definition"`
	ContentsShape
	Error    *string  `json:"error"`
	Warnings []string `json:"warnings" nullable:"false"`
}

type scanShape struct {
	Target     string    `json:"target"`
	At         time.Time `json:"at"`
	Status     string    `json:"status" example:"ok"`
	DurationMS int64     `json:"duration_ms"`
	HTTPStatus *int64    `json:"http_status"`
	Bytes      int64     `json:"bytes"`
	Items      int64     `json:"items"`
	Events     int64     `json:"events"`
	Error      *string   `json:"error"`
}

type alertShape struct {
	ID        string     `json:"id"`
	Channel   string     `json:"channel"`
	Status    string     `json:"status" example:"sent"`
	Attempts  int64      `json:"attempts"`
	Error     *string    `json:"error"`
	Kind      string     `json:"kind" example:"changes"`
	Level     string     `json:"level" enum:"low,normal,high"`
	Title     *string    `json:"title"`
	Events    int64      `json:"events"`
	CreatedAt time.Time  `json:"created_at"`
	SentAt    *time.Time `json:"sent_at"`
	NextAt    *time.Time `json:"next_at"`
}

// WarnedShape is what the reply to a save adds.
type WarnedShape struct {
	Warnings []huma.ErrorDetail `json:"warnings,omitempty" nullable:"false" doc:"After a save: what is allowed, but probably not meant."`
}

type targetShape struct {
	ID           string           `json:"id"`
	Name         string           `json:"name"`
	URL          *string          `json:"url" doc:"The address to show people."`
	Kind         string           `json:"kind"`
	Origin       string           `json:"origin" doc:"What comes from the file is read-only."`
	Groups       []string         `json:"groups" nullable:"false"`
	Interval     int64            `json:"interval" doc:"In seconds."`
	Enabled      bool             `json:"enabled"`
	Paused       bool             `json:"paused"`
	SnoozedUntil *time.Time       `json:"snoozed_until"`
	Health       string           `json:"health" example:"ok"`
	Failures     int64            `json:"failures"`
	Error        *string          `json:"error"`
	Warning      *string          `json:"warning"`
	ScannedAt    *time.Time       `json:"scanned_at"`
	ChangedAt    *time.Time       `json:"changed_at"`
	DueAt        *time.Time       `json:"due_at"`
	Definition   targetDefinition `json:"definition,omitempty"`
	WarnedShape
}

type groupShape struct {
	ID         string          `json:"id"`
	Name       string          `json:"name"`
	Origin     string          `json:"origin"`
	Targets    []string        `json:"targets" nullable:"false"`
	Channels   []string        `json:"channels" nullable:"false"`
	Definition groupDefinition `json:"definition,omitempty"`
	WarnedShape
}

type channelShape struct {
	ID          string            `json:"id"`
	Name        string            `json:"name"`
	Type        string            `json:"type"`
	Origin      string            `json:"origin"`
	Error       *string           `json:"error" doc:"Why its latest send failed."`
	PausedUntil *time.Time        `json:"paused_until" doc:"When the pause that its service asked for ends."`
	Definition  channelDefinition `json:"definition,omitempty"`
	WarnedShape
}

type settingsShape struct {
	File       map[string]any     `json:"file" doc:"What the file and the environment set, which goes before the definition."`
	Definition settingsDefinition `json:"definition"`
	WarnedShape
}

type tokenShape struct {
	ID        int64     `json:"id"`
	Name      string    `json:"name"`
	Scope     string    `json:"scope"`
	CreatedAt time.Time `json:"created_at"`
}

type (
	targetDefinition   struct{}
	groupDefinition    struct{}
	channelDefinition  struct{}
	settingsDefinition struct{}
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
