package radar

import "time"

// Outcome says how a scan ended.
type Outcome string

// The outcomes of a scan.
const (
	ScanOK     Outcome = "ok"
	ScanFailed Outcome = "failed"
	ScanBroken Outcome = "broken"
)

// Scan is one attempt to read a target.
type Scan struct {
	Target     string
	At         time.Time
	Duration   time.Duration
	Outcome    Outcome
	HTTPStatus int
	Bytes      int
	Items      int
	Events     int
	Error      Phrase
}

// Health is how a target is doing.
type Health string

// The states of health. A target is Retrying after one or two failed fetches, and Failing from the third.
const (
	HealthNew      Health = "new"
	HealthOK       Health = "ok"
	HealthRetrying Health = "retrying"
	HealthFailing  Health = "failing"
	HealthBroken   Health = "broken"
	HealthStale    Health = "stale"
)

// IsDown reports whether the latest scan was not a good one.
func (h Health) IsDown() bool { return h == HealthRetrying || h == HealthFailing || h == HealthBroken }

// Status is a target's standing after its latest scan. A zero time means never, or none.
type Status struct {
	// Row is the target's internal id, and Revision counts the commits to it.
	Row, Revision int64
	Target        string
	Health        Health
	// Failures counts the failed fetches in a row.
	Failures int
	Error    Phrase
	// Warning is something amiss that does not stop the scans.
	Warning Phrase
	// ScannedAt is the latest scan, ReadAt the latest good one, and ChangedAt the latest that found a difference.
	ScannedAt, ReadAt, ChangedAt time.Time
	DueAt                        time.Time
	// NotBefore is when the site's Retry-After ends.
	NotBefore    time.Time
	SnoozedUntil time.Time
	Paused       bool
	Memory       Memory
}

// Memory is the little that every scan needs from the one before.
type Memory struct {
	// Rules identifies the request and rules that the validators and Digest belong to.
	Rules        string `json:"rules,omitempty"`
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	// SeenAt is when the reply last came in full, and Unseen counts the 304s since.
	SeenAt time.Time `json:"seen_at,omitzero"`
	Unseen int       `json:"unseen,omitempty"`
	// Distrusted is true of a server whose page changed while it answered 304.
	Distrusted bool `json:"distrusted,omitempty"`
	// Digest is a hash of the latest good reply.
	Digest string `json:"digest,omitempty"`
	// Gist is a hash of what the rules picked out of that reply, if comparing that with the State found nothing at all.
	Gist  string `json:"gist,omitempty"`
	Items int    `json:"items,omitempty"`
	// Weight is that of the replies behind the State, in the budget for replies: loading it takes as much as reading them.
	Weight int `json:"weight,omitempty"`
	// Announced lists the health events of the present outage.
	Announced []EventType `json:"announced,omitempty"`
	// Accepted is the code of a defect that the user took as the baseline; it is no fault while it lasts.
	Accepted string `json:"accepted,omitempty"`
	// Repairable is the code of the defect for which the error proposes a repair.
	Repairable string `json:"repairable,omitempty"`
	// TTL is how long a feed says that it may be cached.
	TTL    time.Duration `json:"ttl,omitempty"`
	Rhythm Rhythm        `json:"rhythm,omitzero"`
	// Reads counts the good scans.
	Reads int `json:"reads,omitempty"`
	// Shrunk is true after a scan that found under half the rows, which the next must confirm.
	Shrunk bool `json:"shrunk,omitempty"`
	// Unconfirmed is true while changes wait in the State for another scan to agree.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	// Flapping is true while a value in the State flaps, and its settling is yet to be told.
	Flapping bool `json:"flapping,omitempty"`
	// Landing is a hash of the address that the latest good reply came from, if a redirect led there.
	Landing string `json:"landing,omitempty"`
	// Doubted is true after one reply that was not the page, which is told only if the next is not either.
	Doubted bool `json:"doubted,omitempty"`
	// Blank is true while a page's filters have never found anything.
	Blank bool `json:"blank,omitempty"`
	// Guessed identifies, as Rules does, rules that were a weak guess and that nobody has confirmed.
	Guessed string `json:"guessed,omitempty"`
	// Unread are the recent items of which `full_text` has not read everything, and UnreadToldAt is when some were last reported.
	Unread       []Unread  `json:"unread,omitempty"`
	UnreadToldAt time.Time `json:"unread_told_at,omitzero"`
	// Jar is the target's saved cookies, which are secret.
	Jar []byte `json:"jar,omitempty"`
}

// Rhythm is how often a source changes, as sums that fade with time.
type Rhythm struct {
	// Recent counts the changes of the last minutes, and Changes those of the last Hours.
	Recent  float64 `json:"recent"`
	Changes float64 `json:"changes"`
	Hours   float64 `json:"hours"`
}

// State is a target's current snapshot, with the rules that it was read by.
type State struct {
	Snapshot Snapshot `json:"snapshot"`
	// Source identifies the address, method and body.
	Source    string   `json:"source"`
	Shape     Shape    `json:"shape"`
	Ignored   []string `json:"ignored,omitempty"`
	Extractor int      `json:"extractor"`
	// Reported is the SimHash of the last whole-page text that was not within `tolerance`.
	Reported *uint64   `json:"reported,omitempty"`
	Pending  []Pending `json:"pending,omitempty"`
	// Churn holds, for each field or line that changed lately, in which scans it did.
	Churn map[string]Churn `json:"churn,omitempty"`
	// Looked is the number of the good scan that last took a second look.
	Looked int `json:"looked,omitempty"`
	// Flaps holds the same places' last values.
	Flaps map[string]Flap `json:"flaps,omitempty"`
	// Noise is what was lately taken for noise, the latest last.
	Noise []Held `json:"noise,omitempty"`
	// GTIN is the last that a product's page stated, as in Quote.
	GTIN string `json:"gtin,omitempty"`
	Goal Goal   `json:"goal,omitzero"`
	// Prints go with a feed's items, and spare the next scan the entries that are as they were.
	Prints []uint64 `json:"prints,omitempty"`
}

// Churn has one bit for each recent good scan, set if there was a change. The lowest is that of scan number Read.
type Churn struct {
	Read int   `json:"read"`
	Bits uint8 `json:"bits"`
	// Fleeting is true if the place differed between two looks taken moments apart.
	Fleeting bool `json:"fleeting,omitempty"`
}

// Pending is a change that waits for `confirm` scans to agree.
type Pending struct {
	Event StoredEvent `json:"event"`
	// Since is when the new value was first seen, and Seen how many scans in a row have shown it.
	Since time.Time `json:"since"`
	Seen  int       `json:"seen"`
}
