package report

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

const (
	// These are in characters.
	maxText, maxName = 300, 40
	// maxDetails bounds the changed places of a text that stand under its line.
	maxDetails = 2
)

func (d *edition) name(target string) string { return describe.Clip(d.plan.Name(target), maxName) }

func (d *edition) about(target, what string) string {
	return d.Say("%s: %s", "%s：%s", d.name(target), what)
}

// isHeaded is true for a change of a page or of a variant. It has no title to lead with, so its target's name goes first.
func (d *edition) isHeaded(e radar.Event) bool {
	return e.Item == "" || d.isKind(e.Target, radar.KindProduct)
}

func (d *edition) headed(e radar.Event, headline string) string {
	if d.isHeaded(e) {
		headline = d.about(e.Target, headline)
	}
	return describe.Clip(headline, maxText)
}

// link leads to the source, which whoever is forwarded the report can open; failing that, to the event's page.
// Only that page leads on to the changes behind a summary.
func (d *edition) link(e radar.Event) string {
	u, err := url.Parse(d.plan.Original(e))
	hasSource := err == nil && radar.IsWeb(u) && u.User == nil
	hasPage := d.plan.PublicURL != "" && e.ID != 0
	switch {
	case hasPage && (!hasSource || e.Type == radar.Summary):
		return d.plan.PublicURL + "/events/" + strconv.FormatInt(e.ID, 10)
	case hasSource:
		return u.String()
	default:
		return ""
	}
}

// eventLine has no note yet.
func (d *edition) eventLine(e radar.Event) Line {
	line := Line{Target: e.Target, Link: d.link(e)}
	// How such a one fared is told by its sources and its peak.
	if d.isRanked(e) || e.Type.IsMilestone() {
		line.Text = describe.Clip(cmp.Or(e.Title, e.Item), maxText)
	} else {
		news := d.News(e)
		line.Text, line.Details = d.headed(e, news.Headline), news.Details
	}
	if len(line.Details) > maxDetails { // the headline has their number
		line.Details = line.Details[:maxDetails]
	}
	if quote := d.quote(e, line.Text+"\n"+joined(line.Details...)); quote != "" {
		line.Details = append(line.Details, quote)
	}
	line.Details = e.Model.Above(line.Details, d.Language)
	return line
}

func (d *edition) relatedLine(e radar.Event) Line {
	return Line{Target: e.Target, Text: describe.Clip(cmp.Or(e.Title, e.Item), maxText), Link: d.link(e), Note: d.name(e.Target)}
}

// when is the date of publication, or failing that, when the event was seen.
func (d *edition) when(e radar.Event) time.Time {
	if published, dated := e.New.Object().Get(radar.FieldPublished).Time(); dated {
		return published
	}
	return e.At
}

func (d *edition) date(e radar.Event) string {
	at := d.when(e)
	zones := []*time.Location{d.Zone, time.UTC}
	if t := d.plan.Target(e.Target); t != nil && t.Rules.Zone != nil {
		zones = append(zones, t.Rules.Zone)
	}
	for _, zone := range zones {
		// A date without a time is stored as midnight.
		if local := at.In(zone); !at.Equal(e.At) && local.Format(time.TimeOnly) == "00:00:00" {
			return d.day(local)
		}
	}
	return d.moment(at)
}

func (d *edition) day(t time.Time) string {
	if t.Year() != d.until.In(d.Zone).Year() {
		return t.Format(d.Say("Jan 2, 2006", "2006年1月2日"))
	}
	return t.Format(d.Say("Jan 2", "1月2日"))
}

func (d *edition) moment(t time.Time) string {
	t = t.In(d.Zone)
	return d.day(t) + t.Format(" 15:04")
}

// otherKeywords names those that an item matched beside the one that it stands under.
func (d *edition) otherKeywords(e radar.Event) string {
	var labels []string
	for _, keyword := range e.Tags[min(len(e.Tags), 1):] {
		if label := keywordLabel(keyword); label != "" {
			labels = append(labels, label)
		}
	}
	if len(labels) == 0 {
		return ""
	}
	return d.Say("also %s", "另含 %s", describe.Clip(strings.Join(labels, d.Say(", ", "、")), maxName))
}

func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), " · ")
}

func (d *edition) title() string {
	title := d.Say("Daily report", "日报")
	if d.period == Weekly {
		title = d.Say("Weekly report", "周报")
	}
	if name := cmp.Or(d.group.Name, d.group.ID); name != "" {
		return d.Say("%s: %s", "%s：%s", title, name)
	}
	return title
}
