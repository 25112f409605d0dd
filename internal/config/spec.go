// Package config reads targets, groups and channels from any origin through
// one validator, and compiles them into the plan that every process works from.
package config

import (
	"plfm-radar/internal/channel"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/timing/pace"
)

// The types in this file spell the configuration. Their tags feed both the strict decoder and the JSON Schema.

type fileSpec struct {
	localSpec
	settingsSpec
	Channels []channelSpec `json:"channels,omitempty" jsonschema:"Where alerts go."`
	Groups   []groupSpec   `json:"groups,omitempty" jsonschema:"Targets that share keywords, channels and reports."`
	Targets  []targetSpec  `json:"targets,omitempty" jsonschema:"What to watch."`
}

// localSpec is what belongs to one process, and is not stored.
type localSpec struct {
	Database radar.Secret `json:"database,omitempty" jsonschema:"A SQLite file, relative to this file, or a postgres:// address. Default radar.db."`
	Archive  string       `json:"archive,omitempty" jsonschema:"The folder for old items and replies, or off to delete them. Default archive, beside the database."`
	Listen   string       `json:"listen,omitempty" jsonschema:"The dashboard's address. Any other than a loopback one needs a password or accounts. Default 127.0.0.1:8787."`
	Password radar.Secret `json:"password,omitempty" jsonschema:"The dashboard's password."`
	OIDC     OIDC         `json:"oidc,omitzero" jsonschema:"An OpenID Connect provider, through which people with accounts may log in."`
}

type settingsSpec struct {
	Timezone     zone                  `json:"timezone,omitempty" jsonschema:"For display, schedules and dates without a zone, such as Asia/Shanghai. Default the machine's."`
	Language     radar.Language        `json:"language,omitempty" jsonschema:"The language of alerts, reports and the dashboard. Default the machine's."`
	PublicURL    string                `json:"public_url,omitempty" jsonschema:"The address at which people reach the dashboard, for links in alerts."`
	HeartbeatURL radar.Secret          `json:"heartbeat_url,omitempty" jsonschema:"Requested every minute while the radar works."`
	IgnoreFields []string              `json:"ignore_fields,omitempty" jsonschema:"Field paths that no target reports."`
	Fetch        fetchSpec             `json:"fetch,omitempty" jsonschema:"How pages are requested."`
	Alerts       alertsSpec            `json:"alerts,omitempty" jsonschema:"When alerts leave."`
	Report       reportSpec            `json:"report,omitempty" jsonschema:"When reports are sent, unless a group says otherwise."`
	Retention    retentionSpec         `json:"retention,omitempty" jsonschema:"How long the history is kept."`
	AI           modelSpec             `json:"ai,omitempty" jsonschema:"An OpenAI-compatible language model, for interest, summarize and translate."`
	Defaults     targetSpec            `json:"defaults,omitempty" jsonschema:"Target settings that apply to all."`
	Templates    map[string]targetSpec `json:"templates,omitempty" jsonschema:"Partial targets, taken with use."`
}

type timingSpec struct {
	Window *duration `json:"window,omitempty" jsonschema:"After a normal alert, later ones are gathered for this long. Default 30m."`
	Hold   *duration `json:"hold,omitempty" jsonschema:"How long scored items and outages wait before they are sent. Default 5m."`
	Merge  *duration `json:"merge,omitempty" jsonschema:"After a high alert, later ones of its topic are gathered for this long. Default 10m."`
}

type alertsSpec struct {
	timingSpec
	Retry          []duration `json:"retry,omitempty" jsonschema:"The waits before each further try of a failed send. Default 0s, 30s, 5m, 30m, 2h, 6h."`
	HealthChannels []string   `json:"health_channels,omitempty" jsonschema:"The channels for health events, in place of each target's own."`
}

type channelSpec struct {
	ID   string `json:"id" jsonschema:"The name by which targets and groups refer to the channel."`
	Name string `json:"name,omitempty" jsonschema:"What people call it. Default the id."`
	channel.Settings
	Group      []string       `json:"group,omitempty" jsonschema:"The group or groups that own it. Other groups get it only by naming it."`
	Rate       rate           `json:"rate,omitempty" jsonschema:"The most messages in a span, such as 20/m. Default a little under the service's limit."`
	MinLevel   radar.Level    `json:"min_level,omitempty" jsonschema:"high sends only high alerts. Default normal."`
	QuietHours hours          `json:"quiet_hours,omitempty" jsonschema:"A daily span, such as 22:00-08:00, in which only high alerts leave."`
	Digest     duration       `json:"digest,omitempty" jsonschema:"Gather the normal alerts of all targets into one message this often."`
	Language   radar.Language `json:"language,omitempty" jsonschema:"The language of this channel's messages."`
}

type conditionsSpec struct {
	AlertOn []judge.Trigger `json:"alert_on,omitempty" jsonschema:"The changes that alert; every other is low."`
	When    []ruleSpec      `json:"when,omitempty" jsonschema:"Conditions that set a level; the first match applies."`
}

type ruleSpec struct {
	If    string      `json:"if" jsonschema:"A condition, such as price < 1500."`
	Level radar.Level `json:"level" jsonschema:"The level of an event for which the condition holds."`
}

type groupSpec struct {
	ID        string       `json:"id" jsonschema:"The name by which targets refer to the group."`
	Name      string       `json:"name,omitempty" jsonschema:"What people call it. Default the id."`
	Channels  []string     `json:"channels,omitempty" jsonschema:"Where its alerts and reports go. Default every channel but other groups' own."`
	Mentions  []string     `json:"mentions,omitempty" jsonschema:"The people to notify in its alerts."`
	Keywords  keywordsSpec `json:"keywords,omitempty" jsonschema:"A list of keywords, or a map from keyword to weight."`
	Exclude   []string     `json:"exclude,omitempty" jsonschema:"Words that make an item low."`
	MatchCase bool         `json:"match_case,omitempty" jsonschema:"Tell upper from lower case in keywords."`
	Threshold *float64     `json:"threshold,omitempty" jsonschema:"A fixed score from which items alert, in place of the moving one."`
	Spread    int          `json:"spread,omitempty" jsonschema:"Make an event when a story reaches this many of the group's targets."`
	conditionsSpec
	Wish
	Alerts     timingSpec `json:"alerts,omitempty" jsonschema:"When its alerts leave."`
	Report     reportSpec `json:"report,omitempty" jsonschema:"When its reports are sent."`
	ReportOnly bool       `json:"report_only,omitempty" jsonschema:"Send changes in reports alone."`
}

type reportSpec struct {
	Daily  *schedule `json:"daily,omitempty" jsonschema:"The time of the daily report, or off. Default 09:00."`
	Weekly *schedule `json:"weekly,omitempty" jsonschema:"The day and time of the weekly report, or off. Default mon 09:00."`
}

type targetSpec struct {
	ID       string     `json:"id,omitempty" jsonschema:"A short name of letters, digits, - and _. The history is kept under it."`
	Name     string     `json:"name,omitempty" jsonschema:"What people call it. Default the id."`
	Link     string     `json:"link,omitempty" jsonschema:"The address that alerts link to. Default the url, without its secrets."`
	Use      string     `json:"use,omitempty" jsonschema:"The template to start from."`
	Preset   string     `json:"preset,omitempty" jsonschema:"A ready-made target to start from, such as weibo."`
	Enabled  *bool      `json:"enabled,omitempty" jsonschema:"false keeps the target and stops scanning it."`
	Group    []string   `json:"group,omitempty" jsonschema:"The group or groups that it belongs to."`
	Channels []string   `json:"channels,omitempty" jsonschema:"Where its alerts go, in place of its groups' channels."`
	Alerts   timingSpec `json:"alerts,omitempty" jsonschema:"When its alerts leave."`
	scheduleSpec
	requestSpec
	extractionSpec
	Terms         []string     `json:"terms,omitempty" jsonschema:"Search terms, each of which replaces {term} in the url and is watched as ID:TERM."`
	Pages         int          `json:"pages,omitempty" jsonschema:"How many pages every scan reads by following next. Default 3. More are read when all their rows are new."`
	FullText      bool         `json:"full_text,omitempty" jsonschema:"Open each new item's link for its main text and attached files."`
	Robots        robotsChoice `json:"robots,omitempty" jsonschema:"obey refuses an address that robots.txt disallows. Default warn."`
	Secret        radar.Secret `json:"secret,omitempty" jsonschema:"The secret that signs documents posted to a push target."`
	Stream        *Stream      `json:"stream,omitempty" jsonschema:"The Redis stream that a push target reads."`
	IgnoreFields  []string     `json:"ignore_fields,omitempty" jsonschema:"Field paths that make no event and no series."`
	Tolerance     *int         `json:"tolerance,omitempty" jsonschema:"A whole page's change within this many bits of SimHash is low."`
	QuietVersions bool         `json:"quiet_versions,omitempty" jsonschema:"A change of a version number alone is low."`
	LearnNoise    *bool        `json:"learn_noise,omitempty" jsonschema:"false takes nothing for noise: no clock, count or menu."`
	Overrule      []beliefSpec `json:"overrule,omitempty" jsonschema:"Judgements of noise or of the same row that are wrong for this target."`
	Confirm       int          `json:"confirm,omitempty" jsonschema:"Report a value only once this many scans in a row agree."`
	StaleAfter    duration     `json:"stale_after,omitempty" jsonschema:"Make an event when nothing has changed for this long."`
	TargetPrice   string       `json:"target_price,omitempty" jsonschema:"Alert, high, when something that can be bought comes down to this price, such as 86 or 86 EUR."`
	SameAs        string       `json:"same_as,omitempty" jsonschema:"The id of a target that is the same product at another shop, or none to ignore the page's GTIN."`
	conditionsSpec
	Wish
}

type robotsChoice string

type scheduleSpec struct {
	Interval    *duration     `json:"interval,omitempty" jsonschema:"The time between scans, 1s at least. The default depends on the kind."`
	Cron        string        `json:"cron,omitempty" jsonschema:"When to scan, as minute, hour, day, month and weekday, in place of an interval."`
	Adaptive    *adaptiveSpec `json:"adaptive,omitempty" jsonschema:"Follow the source's own rhythm, in place of an interval."`
	ActiveHours active        `json:"active_hours,omitempty" jsonschema:"When it is scanned at all, such as mon-fri 09:00-18:00."`
	Priority    pace.Priority `json:"priority,omitempty" jsonschema:"high goes ahead of other targets that are due."`
}

type adaptiveSpec struct {
	Min duration `json:"min" jsonschema:"The shortest interval."`
	Max duration `json:"max" jsonschema:"The longest interval."`
}

type extractionSpec struct {
	Kind         radar.Kind       `json:"kind,omitempty" jsonschema:"How the reply is read. Default page. Outside the file, auto has the first good scan work it out."`
	Fields       fieldsSpec       `json:"fields,omitempty" jsonschema:"The values to read, by name."`
	Items        *itemsSpec       `json:"items,omitempty" jsonschema:"The rows of a list or ranking."`
	Unwrap       string           `json:"unwrap,omitempty" jsonschema:"Take JSON out of the page: a script element's selector, or the text after which the JSON starts."`
	JQ           string           `json:"jq,omitempty" jsonschema:"A jq program that reshapes the JSON before the selectors."`
	Next         string           `json:"next,omitempty" jsonschema:"The selector of the link to a list's next page."`
	AllowEmpty   bool             `json:"allow_empty,omitempty" jsonschema:"A list without rows, or a filter that selects nothing, is not broken."`
	Select       string           `json:"select,omitempty" jsonschema:"The part of a whole page to watch."`
	Exclude      []string         `json:"exclude,omitempty" jsonschema:"Selectors for parts to leave out of a whole page's text."`
	Filters      []string         `json:"filters,omitempty" jsonschema:"Steps from the reply's source to the text to watch, such as text or keep Price."`
	IgnoreLines  []string         `json:"ignore_lines,omitempty" jsonschema:"Regular expressions for lines to leave out of a whole page's text."`
	IgnoreParams []string         `json:"ignore_params,omitempty" jsonschema:"Query parameters to remove from links."`
	Encoding     string           `json:"encoding,omitempty" jsonschema:"The reply's character set, such as gbk, where the site names a wrong one."`
	Timezone     zone             `json:"timezone,omitempty" jsonschema:"The zone of the site's dates."`
	Locale       string           `json:"locale,omitempty" jsonschema:"How the site writes numbers and dates, such as de or en-GB."`
	Currency     string           `json:"currency,omitempty" jsonschema:"The ISO code of prices that name none."`
	StockPhrases stockPhrasesSpec `json:"stock_phrases,omitempty" jsonschema:"The site's own words for stock."`
}

type stockPhrasesSpec struct {
	InStock    []string `json:"in_stock,omitempty" jsonschema:"Phrases that mean it can be bought."`
	OutOfStock []string `json:"out_of_stock,omitempty" jsonschema:"Phrases that mean it cannot."`
}

type itemsSpec struct {
	Select string     `json:"select,omitempty" jsonschema:"The selector that matches every row."`
	Key    string     `json:"key,omitempty" jsonschema:"The field that identifies a row. Default id, url or title."`
	Fields fieldsSpec `json:"fields,omitempty" jsonschema:"The values to read from each row, by name."`
}

type fieldSpec struct {
	Select   string          `json:"select,omitempty" jsonschema:"CSS with an optional @attribute, XPath or JSONPath."`
	Type     radar.FieldType `json:"type,omitempty" jsonschema:"How the text is read. The field's name gives a default."`
	Exclude  string          `json:"exclude,omitempty" jsonschema:"CSS for descendants to leave out of the text."`
	Regex    string          `json:"regex,omitempty" jsonschema:"Keep the first group, or the whole match."`
	Template string          `json:"template,omitempty" jsonschema:"Build the value from other fields, as in https://example.com/q/{id}."`
	Required bool            `json:"required,omitempty" jsonschema:"Without this field the scan is broken."`
	Quiet    *bool           `json:"quiet,omitempty" jsonschema:"Keep the number's series and make no event."`
}
