package importer

import (
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// Status says what became of an entry.
type Status string

// The statuses. In a dry run, Added is what would be.
const (
	Added   Status = "added"
	Present Status = "present"
	Refused Status = "refused"
)

// Kind says what an entry is.
type Kind string

// The kinds of entry.
const (
	KindTarget   Kind = "target"
	KindGroup    Kind = "group"
	KindChannel  Kind = "channel"
	KindKeywords Kind = "keywords"
)

// Entry is one thing that a file held. It shows no secret.
type Entry struct {
	Kind   Kind
	Status Status
	// Line is where it starts in a text file, and otherwise 0.
	Line int
	// ID is that of the target or group; for keywords, their group's. It is empty if the entry was refused.
	ID, Name, URL string
	Groups        []string
	// Points counts the past prices that were added.
	Points int
	// Reason says why it was refused.
	Reason radar.Phrase
	// Notes tell of its settings that were left out, or work otherwise here.
	Notes []radar.Phrase
}

func (e *Entry) refuse(reason radar.Phrase) {
	if e.Status != Refused {
		e.Status, e.Reason = Refused, reason
	}
}

func (e *Entry) note(en, zh string, args ...any) {
	const most = 50 // of one entry, which also bounds the search for repeats
	switch note := radar.Say(en, zh, args...); {
	case len(e.Notes) == most:
		e.Notes = append(e.Notes, radar.Say("further notes are not listed", "其余说明从略"))
	case len(e.Notes) < most && !slices.Contains(e.Notes, note):
		e.Notes = append(e.Notes, note)
	}
}

func (e *Entry) leaveOut(setting string, why radar.Phrase) {
	e.note("`%s` is left out: %s", "未导入 `%s`：%s", describe.Clip(setting, 60), why)
}

// Why settings are left out.
var (
	noCounterpart = radar.Say("the radar has no such setting", "雷达没有对应的设置")
	neverRun      = radar.Say("an import never runs a command", "导入从不执行命令")
	noPause       = radar.Say("the browser waits for an element, not for a time; add a `wait_for` step", "浏览器按元素而非按时间等待；请添加 `wait_for` 步骤")
)

// Result is what an import did, or in a dry run would do.
type Result struct {
	Format Format
	DryRun bool
	// Entries has the new groups and channels first, and then the file's order.
	Entries []Entry
	// Notes concern the whole file.
	Notes []radar.Phrase
}

func (c *contents) result(groups *grouping, dryRun bool) Result {
	r := Result{Format: c.format, DryRun: dryRun, Notes: c.whole.Notes}
	for _, g := range groups.made {
		r.Entries = append(r.Entries, Entry{Kind: KindGroup, Status: Added, ID: g.id, Name: g.name})
	}
	r.Entries = append(r.Entries, c.channels...)
	for _, k := range c.keywords {
		r.Entries = append(r.Entries, k.Entry)
	}
	r.Entries = slices.Grow(r.Entries, len(c.drafts))
	for _, d := range c.drafts {
		if d.Status == Refused {
			d.Notes = nil
		}
		r.Entries = append(r.Entries, d.Entry)
	}
	return r
}

// Count returns how many of the file's entries have a status. The groups and channels made for them do not count.
func (r Result) Count(status Status) (n int) {
	for _, e := range r.Entries {
		isMadeFor := e.Kind == KindGroup || e.Kind == KindChannel && r.Format != reporterFile
		if e.Status == status && !isMadeFor {
			n++
		}
	}
	return n
}

// Points returns how many past prices were added.
func (r Result) Points() (n int) {
	for _, e := range r.Entries {
		n += e.Points
	}
	return n
}

// Summary gives the counts in one sentence.
func (r Result) Summary() radar.Phrase {
	summary := radar.Say("%s: %d %s, %d already there, %d refused", "%[1]s：%[3]s %[2]d 项，已存在 %[4]d 项，无法导入 %[5]d 项",
		r.Format.Name(), r.Count(Added), r.Say(Added), r.Count(Present), r.Count(Refused))
	if points := r.Points(); points > 0 {
		return radar.Join(summary, radar.Count(points, "past price", "past prices", "条历史价格"))
	}
	return summary
}

// Say puts a status into words.
func (r Result) Say(status Status) radar.Phrase {
	switch {
	case status == Present:
		return radar.Say("already there", "已存在")
	case status == Refused:
		return radar.Say("refused", "无法导入")
	case r.DryRun:
		return radar.Say("to add", "将添加")
	default:
		return radar.Say("added", "已添加")
	}
}

// Label returns what to call the entry.
func (e Entry) Label() radar.Phrase {
	switch e.Kind {
	case KindGroup:
		return radar.Say("group %s", "分组 %s", e.Name)
	case KindChannel:
		return radar.Say("channel %s", "渠道 %s", e.Name)
	case KindKeywords:
		return radar.Say("keywords %s", "关键词 %s", e.Name)
	default:
		return radar.Verbatim(e.Name)
	}
}

// Remarks returns all that there is to say under the entry.
func (e Entry) Remarks() (remarks []radar.Phrase) {
	if !e.Reason.IsZero() {
		remarks = append(remarks, e.Reason)
	}
	if e.Points > 0 {
		remarks = append(remarks, radar.Count(e.Points, "past price", "past prices", "条历史价格"))
	}
	return append(remarks, e.Notes...)
}
