package report

import (
	"context"
	"slices"
	"strings"

	"plfm-radar/internal/history/stories"
	"plfm-radar/internal/radar"
)

// entryLines gives a story one line that names its sources. Whatever is no mere copy
// stands beneath that with its own link, since a topic can be wrong.
func (d *edition) entryLines(ctx context.Context, entries []*entry) ([]Line, error) {
	var ids []int64
	for _, entry := range entries {
		ids = append(ids, entry.others...)
	}
	others := make(map[int64]radar.Event, len(ids))
	if err := d.store.GroupEvents(ctx, d.group.ID, ids, func(e radar.Event) { others[e.ID] = e }); err != nil {
		return nil, err
	}
	return worded(ctx, d, entries, func(entry *entry, first radar.Event) Line {
		line, sources := d.eventLine(first), []string{first.Target}
		line.High = entry.high
		for _, id := range entry.others {
			other, kept := others[id]
			if !kept {
				continue
			}
			if !slices.Contains(sources, other.Target) {
				sources = append(sources, other.Target)
			}
			if other.RelatedTo != nil || other.Title != first.Title && other.DuplicateOf == nil {
				line.Related = append(line.Related, d.eventLine(other))
			}
		}
		if len(sources) > 1 {
			line.Note = d.note(first, d.names(sources))
		}
		return line
	})
}

// topStories leaves out those that a list above has.
func (d *edition) topStories(ctx context.Context) ([]Line, error) {
	top := slices.DeleteFunc(d.stories.best(), func(r reach) bool {
		_, matched := d.matches.held(subject{story: r.story})
		_, urgent := d.urgent.held(subject{story: r.story})
		return matched || urgent && d.group.ReportOnly
	})
	for i, r := range top {
		if len(r.targets) == 0 {
			continue
		}
		story, err := stories.Load(ctx, d.store.Reader, d.plan, r.story)
		if err != nil {
			return nil, err
		}
		top[i].targets = slices.DeleteFunc(story.Sources(), func(id string) bool { return !slices.Contains(r.targets, id) })
	}
	return worded(ctx, d, top, func(r reach, e radar.Event) Line {
		line := d.eventLine(e)
		if len(r.targets) > 1 {
			line.Note = d.note(e, d.Say("%d sources: %s", "%d 个来源：%s", len(r.targets), d.names(r.targets)))
		}
		return line
	})
}

func (d *edition) names(targets []string) string {
	const shown = 6
	var names []string
	for _, id := range targets[:min(len(targets), shown)] {
		names = append(names, d.name(id))
	}
	if len(targets) > shown {
		names = append(names, "…")
	}
	return strings.Join(names, d.Say(", ", "、"))
}
