package scan

import (
	"context"
	"maps"
	"slices"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// sumUp leaves of too many changes those that stand out, and one event for the rest.
// It judges them without their stories, which only those that stay are worth looking for.
func (c *commit) sumUp(ctx context.Context, changes []*news) ([]*news, error) {
	many := c.judge.Many()
	for i, change := range changes {
		e, verdicts := *change.Event, change.verdicts
		if !change.judged {
			record, err := c.recordOf(ctx, e)
			if err != nil {
				return nil, err
			}
			verdicts = c.judge.Judge(&e, record)
		}
		many.Add(i, e, verdicts)
	}
	numbers, rest := many.Split()
	var kept []*news
	for _, i := range numbers {
		kept = append(kept, changes[i])
	}
	byType := map[radar.EventType]int{}
	for _, class := range rest {
		byType[class.Type] += len(class.Members)
	}
	summary := c.summary(byType, *changes[rest[0].Members[0]].Event, len(kept) > 0)
	return append(kept, &news{Event: &summary, verdicts: c.judge.Sum(&summary, rest), judged: true}), nil
}

func grouped(count int) string {
	return describe.Reader{}.Value(radar.Int(int64(count)), radar.TypeNumber, "")
}

func (c *commit) summary(byType map[radar.EventType]int, example radar.Event, besideOthers bool) radar.Event {
	total := 0
	counts := radar.Fields{{Name: "changes"}}
	var kinds []radar.Phrase
	for _, kind := range slices.Sorted(maps.Keys(byType)) {
		count := byType[kind]
		total += count
		counts.Set(string(kind), radar.Int(int64(count)))
		kinds = append(kinds, radar.Say("%s %s", "%[2]s %[1]s 条", grouped(count), describe.Type(kind)))
	}
	counts.Set("changes", radar.Int(int64(total)))
	// The moments on either side of the scan, as compare takes them. A whole second would stand for all of that second.
	counts.Set("from", radar.Text(c.at.Add(-time.Microsecond).UTC().Format(time.RFC3339Nano)))
	counts.Set("to", radar.Text(c.at.UTC().Format(time.RFC3339Nano)))
	reason := radar.Say("%s changes in one scan, too many to list", "一次扫描发现 %s 条变化，无法逐条列出", grouped(total))
	if besideOthers {
		reason = radar.Say("%s more changes in this scan, too many to list", "这次扫描另有 %s 条变化，无法逐条列出", grouped(total))
	}
	if len(byType) > 1 {
		reason = radar.Say("%s (%s)", "%s（%s）", reason, radar.Join(kinds...))
	}
	line := func(language radar.Language) string {
		return describe.Reader{Language: language, Zone: c.Plan.Zone}.Event(example, 1).Line()
	}
	return radar.Event{
		Target: c.Target.ID, At: c.at, Type: radar.Summary, New: radar.Object(counts),
		Reason: radar.Say("%s. One of them: %s", "%s。其中一条：%s", reason, radar.Phrase{EN: line(radar.English), ZH: line(radar.Chinese)}),
	}
}
