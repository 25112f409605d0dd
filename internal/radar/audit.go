package radar

import "time"

// AuditAction is a kind of thing that a user did. It is stored, so it never changes once released.
type AuditAction string

// The actions. The first three apply to every kind of subject, users and tokens too.
const (
	Created AuditAction = "create"
	Changed AuditAction = "change"
	Deleted AuditAction = "delete"

	Restored  AuditAction = "restore"
	Imported  AuditAction = "import"
	Paused    AuditAction = "pause"
	Resumed   AuditAction = "resume"
	Snoozed   AuditAction = "snooze"
	Unsnoozed AuditAction = "unsnooze"
	Scanned   AuditAction = "scan"
	Accepted  AuditAction = "accept"
	Confirmed AuditAction = "confirm"
	Unmuted   AuditAction = "unmute"

	Tested    AuditAction = "test"
	Resent    AuditAction = "resend"
	Dismissed AuditAction = "dismiss"

	Rated     AuditAction = "rate"
	Unrated   AuditAction = "unrate"
	Handled   AuditAction = "handle"
	Unhandled AuditAction = "unhandle"

	Invited     AuditAction = "invite"
	SetPassword AuditAction = "password"
	SignedIn    AuditAction = "login"
	SignedOut   AuditAction = "logout"

	BackedUp AuditAction = "backup"
	Migrated AuditAction = "migrate"
)

// The ways of acting that have no user.
const (
	ViaFile Interface = "file"
	// ViaLink is a signed link in an alert.
	ViaLink Interface = "link"
)

// SubjectKind says what an action was done to.
type SubjectKind string

// The kinds of subject. What is done to an event has its target as the subject, and what is done to an alert its channel.
const (
	OnTarget   SubjectKind = "target"
	OnGroup    SubjectKind = "group"
	OnChannel  SubjectKind = "channel"
	OnSettings SubjectKind = "settings"
	OnUser     SubjectKind = "user"
	OnToken    SubjectKind = "token"
)

// AuditEntry is one action in the audit trail. It holds no secret but in Undo.
type AuditEntry struct {
	ID int64
	At time.Time
	// By keeps the user's ID, Name, Token and Via alone.
	By     User
	Action AuditAction
	Kind   SubjectKind
	// Subject is an id, or a user's or token's name. It is empty for the settings, and for an action on many.
	Subject string
	// Groups are those whose editors see the entry.
	Groups []string
	AuditDetails
	// Undo is the text of a deleted definition that had secrets.
	Undo Secret
}

// AuditDetails is what entries are not looked up by.
type AuditDetails struct {
	// Title is what people called the subject, unless that is its id.
	Title string `json:"title,omitempty"`
	// Detail completes the action, as in "for 2h" or "as an editor of tax".
	Detail Phrase `json:"detail,omitzero"`
	// Event is the one that was rated or handled.
	Event int64 `json:"event,omitempty"`
	// Before and After are a definition's settings, with their secrets concealed.
	Before Fields `json:"before,omitempty"`
	After  Fields `json:"after,omitempty"`
	// A restored version is trusted no further than its origin was.
	BeforeOrigin string `json:"before_origin,omitempty"`
	AfterOrigin  string `json:"after_origin,omitempty"`
	// Secrets are the paths of those that differ between the two.
	Secrets []string `json:"secrets,omitempty"`
}
