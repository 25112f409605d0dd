package values

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/store"
)

// RecordAt returns the page or item that a series belongs to, as it stood at a moment. It tells a price's currency and stock state.
func RecordAt(ctx context.Context, r store.Reader, id store.SeriesID, at time.Time) (radar.Record, error) {
	then, _, err := r.SnapshotAt(ctx, id.Target, at)
	if id.Item == "" {
		return then.Record, err
	}
	for _, item := range then.Items {
		if item.Key == id.Item {
			return item.Record, err
		}
	}
	return radar.Record{}, err
}

// Prices returns a shop's curve, or none if the span ended while it priced in another currency.
func Prices(ctx context.Context, r store.Reader, shop shops.Shop, since, until time.Time) ([]radar.Point, error) {
	id := store.SeriesID{Target: shop.ID, Field: radar.FieldPrice}
	then, err := RecordAt(ctx, r, id, until)
	if err != nil || then.Quote().Currency != shop.Quote.Currency {
		return nil, err
	}
	return r.Curve(ctx, id, since, until)
}
