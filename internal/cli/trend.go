package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/judge"
)

func (a *app) trendCommand() *cobra.Command {
	var since, bucket string
	var query trend.Query
	var asJSON bool
	command := &cobra.Command{
		Use:     "trend ID",
		Short:   "Show the low, high and change of a target's numbers, and a ranking's risers and fallers",
		Example: "  radar trend phone --since 30d --bucket 1d\n  radar trend hot --since 6h\n  radar trend hot --item 世界杯 --bucket 30m",
		Args:    takes(1, 1), ValidArgsFunction: a.completing(targetIDs),
		PreRunE: func(*cobra.Command, []string) (err error) {
			if bucket != "" {
				if query.Bucket, err = config.ParseDuration(bucket); err != nil || query.Bucket == 0 {
					return usage("--bucket: %q is not a width: write it like 30m, 2h or 1d", "--bucket：%q 不是有效的宽度；请写成 30m、2h 或 1d 的形式", bucket)
				}
			}
			return nil
		},
		RunE: a.withHistory(&since, func(ctx context.Context, h history, args []string) error {
			if err := checkHistory(ctx, h.store, h.plan, args[0]); err != nil {
				return err
			}
			now := time.Now()
			query.Target, query.Zone, query.Since, query.Until = args[0], h.plan.Zone, cmp.Or(h.since, now.AddDate(0, 0, -7)), now
			view, err := trend.Look(ctx, h.store.Reader, query)
			switch {
			case trend.IsBadQuery(err):
				return usageError{err}
			case err != nil:
				return err
			case asJSON:
				return printObject(a.out, view)
			}
			trendPrinter{a.out, reader(h.plan), now}.print(view)
			return nil
		}),
	}
	sinceFlag(command, &since, "7d")
	command.Flags().StringVar(&query.Item, "item", "", "the item with this `key`, instead of the page and its risers and fallers")
	command.Flags().StringVar(&query.Field, "field", "", "only the number with this `path`")
	command.Flags().StringVar(&bucket, "bucket", "", "also cut the span into slices of this `width`, such as 30m")
	command.Flags().BoolVar(&asJSON, "json", false, "print the trends as one JSON object")
	return command
}

type trendPrinter struct {
	out *terminal
	describe.Reader
	now time.Time
}

func (p trendPrinter) print(v trend.View) {
	var tables [][][]span
	table := func(title []span, rows [][]span) {
		if len(rows) > 0 {
			tables = append(tables, append([][]span{title}, rows...))
		}
	}
	columns := heading(p.Say("FIRST", "起始"), p.Say("LAST", "最新"), p.Say("LOW", "最低"), p.Say("HIGH", "最高"), p.Say("CHANGE", "变化"))
	var rows [][]span
	for _, s := range v.Series {
		rows = append(rows, append([]span{bold(s.Field)}, p.summary(s.Summary, true)...))
	}
	table(append(heading(p.Say("FIELD", "字段")), columns...), rows)
	if stay := v.Stay; stay != nil {
		table(heading(p.Say("FIRST SEEN", "首次上榜"), p.Say("PEAK", "最高排名"), p.Say("ON THE LIST", "在榜时长"), p.Say("RANK NOW", "当前排名")), [][]span{{
			plain(p.Time(stay.FirstSeen, p.now)), p.at(stay.Peak, stay.PeakAt), plain(describe.Span(stay.OnList).In(p.Language)), p.number(stay.Rank),
		}})
	}
	for _, s := range v.Series {
		rows = nil
		for _, b := range s.Buckets {
			rows = append(rows, append([]span{plain(p.Time(b.Start, p.now))}, p.summary(b.Summary, false)...))
		}
		table(append([]span{bold(s.Field)}, columns...), rows)
	}
	table(heading(p.Say("RISERS", "上升")), p.moves(v.Risers))
	table(heading(p.Say("FALLERS", "下降")), p.moves(v.Fallers))
	for i, rows := range tables {
		if i > 0 {
			p.out.line()
		}
		p.out.table(rows)
	}
	if len(tables) == 0 {
		p.out.line(plain(p.Say("No number has moved since %s.", "自 %s 起没有数值变动。", p.Time(v.Since, p.now))))
	}
}

func (p trendPrinter) number(v radar.Value) span { return plain(p.Value(v, radar.TypeNumber, "")) }

func (p trendPrinter) at(v radar.Value, when time.Time) span {
	return plain(p.number(v).text + " (" + p.Time(when, p.now) + ")")
}

func (p trendPrinter) summary(s trend.Summary, dated bool) []span {
	change := p.number(s.Change())
	if rise, _ := s.Change().Float(); rise > 0 {
		change.text = "+" + change.text
	}
	if percent, _ := s.Percent(); percent != 0 {
		change.text += " (" + judge.Percent(percent) + "%)"
	}
	if dated && !s.IsEmpty() {
		return []span{p.number(s.First), p.number(s.Last), p.at(s.Low, s.LowAt), p.at(s.High, s.HighAt), change}
	}
	return []span{p.number(s.First), p.number(s.Last), p.number(s.Low), p.number(s.High), change}
}

func (p trendPrinter) moves(moves []trend.Move) (rows [][]span) {
	for _, m := range moves {
		change := p.Event(radar.Event{Type: radar.Modified, Field: m.Field, FieldType: radar.TypeNumber, Old: m.From, New: m.To}, 1)
		rows = append(rows, []span{plain(describe.Clip(m.Title, 60)), plain(change.Line())})
	}
	return rows
}
