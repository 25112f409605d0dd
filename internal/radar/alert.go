package radar

import "time"

// AlertKind says why an alert was made.
type AlertKind string

// The kinds of alert. A notice tells of another channel's failure.
const (
	AlertChanges AlertKind = "changes"
	AlertHealth  AlertKind = "health"
	AlertReport  AlertKind = "report"
	AlertNotice  AlertKind = "notice"
)

// AlertStatus says how far an alert has come:
//
//	pending → sent     every part arrived
//	pending → failed   a permanent error, or the last retry failed
//	failed  → pending  resent by hand, or by itself when the channel next delivers
//	unsent  → dismissed  given up by hand, or with its channel
type AlertStatus string

// The statuses of an alert.
const (
	AlertPending   AlertStatus = "pending"
	AlertSent      AlertStatus = "sent"
	AlertFailed    AlertStatus = "failed"
	AlertDismissed AlertStatus = "dismissed"
)

// Alert is one message to one channel.
type Alert struct {
	Row int64
	// ID is the same on every try, so that a receiver can drop repeats.
	ID      string
	Channel string
	Kind    AlertKind
	Level   Level
	Title   string
	Events  int
	Status  AlertStatus
	// Attempts counts all tries; Retries only the steps of `retry` spent since it last became pending.
	Attempts, Retries int
	Error             Phrase
	// Temporary is true if the latest failure may pass by itself.
	Temporary                 bool
	PartsSent                 int
	CreatedAt, NextAt, SentAt time.Time
}

// DeliveryStatus says what became of an event on one channel.
type DeliveryStatus string

// The statuses of a delivery. A taken delivery shares the fate of its alert.
const (
	DeliveryWaiting DeliveryStatus = "waiting"
	DeliveryTaken   DeliveryStatus = "taken"
	DeliverySkipped DeliveryStatus = "skipped"
)

// Delivery is one event's way to one channel.
type Delivery struct {
	ID      int64
	Event   int64
	Type    EventType
	At      time.Time
	Target  string
	Channel string
	// Group is the one whose verdict, timing and mentions apply.
	Group string
	Level Level
	Topic string
	// Story is its event's, or 0.
	Story  int64
	Status DeliveryStatus
	// Hold is the moment before which it does not leave by itself.
	Hold time.Time
	// Reminder repeats a health event that the channel has heard of.
	Reminder bool
	// Note says why it was skipped, or why it waits.
	Note Phrase
}

// Timer names one of a channel's clocks. Target is empty for those of the whole channel.
type Timer struct{ Target, Name string }
