package api

import (
	"cmp"
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// maxPoints bounds the points and buckets of one reply.
const maxPoints = 50_000

type series struct {
	Target string  `json:"target"`
	Item   *string `json:"item"`
	Field  string  `json:"field"`
	trend.Summary
	Change  radar.Value          `json:"change" doc:"last less first."`
	Points  []export.PointRecord `json:"points,omitzero" nullable:"false" doc:"Led by the one that held at the start of the span, which may be earlier."`
	Buckets []trend.Bucket       `json:"buckets,omitzero" nullable:"false" doc:"In place of points."`
}

type seriesQuery struct {
	Named
	Item  string `query:"item" doc:"An item's key. Without one, the numbers of the page itself."`
	Field string `query:"field" doc:"Only this number."`
	Span
	Bucket string `query:"bucket" doc:"Sum the points up in slices of this width, such as 1h or 1d."`
}

func (s *server) series(ctx context.Context, in *seriesQuery) (out page[series], err error) {
	view := s.view(ctx)
	since, until, err := s.span(in.Span)
	if err = cmp.Or(err, s.hasHistory(ctx, in.ID)); err != nil {
		return out, err
	}
	until = cmp.Or(until, s.now().Add(time.Millisecond))
	since = cmp.Or(since, until.AddDate(0, 0, -30))
	fields, err := view.Store.NumbersOf(ctx, in.ID, in.Item, 0)
	if err != nil {
		return out, err
	}
	out.Data = []series{}
	size := 0
	for _, field := range slices.DeleteFunc(fields, func(f string) bool { return in.Field != "" && f != in.Field }) {
		loaded, err := trend.Load(ctx, view.Store, store.SeriesID{Target: in.ID, Item: in.Item, Field: field}, since, until)
		if err != nil {
			return out, err
		}
		one := series{Target: in.ID, Field: field, Summary: loaded.Summary, Change: loaded.Change()}
		if in.Item != "" {
			one.Item = &in.Item
		}
		if in.Bucket == "" {
			one.Points = each(loaded.Points, func(p radar.Point) export.PointRecord {
				return export.Point(store.Point{Point: p, Target: in.ID})
			})
		} else if one.Buckets, err = s.buckets(loaded.Points, since, until, in.Bucket); err != nil {
			return out, invalid("query.bucket", radar.Explain(err))
		}
		if size += len(one.Points) + len(one.Buckets); size > maxPoints {
			return out, invalid("query", radar.Say("that is over %d points; choose one field, a shorter span or a wider bucket",
				"超过了 %d 个点；请只选一个字段、缩短时间范围或加大 bucket", maxPoints))
		}
		out.Data = append(out.Data, one)
	}
	return out, nil
}

func (s *server) buckets(points []radar.Point, since, until time.Time, width string) ([]trend.Bucket, error) {
	span, err := config.ParseDuration(width)
	if err != nil {
		return nil, err
	}
	buckets, err := trend.Buckets(points, since, until, span, s.Plan().Zone)
	return append([]trend.Bucket{}, buckets...), err
}
