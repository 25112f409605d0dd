package store_test

import (
	"testing"
	"time"

	"plfm-radar/internal/store"
)

func TestAnUpgradeSumsUpStatesAndPartsCurrencies(t *testing.T) {
	eachDatabase(t, func(t *testing.T, database string) {
		err := store.SetUpEarlier(t.Context(), database, 2)
		if err == nil {
			err = store.AddEarlierChangeOfCurrency(t.Context(), database)
		}
		if err == nil && store.IsPostgres(database) {
			_, err = store.Upgrade(t.Context(), database, t.TempDir())
		}
		if err != nil {
			t.Fatal(err)
		}
		s, err := store.Open(t.Context(), database)
		if err != nil {
			t.Fatal(err)
		}
		defer func() { _ = s.Close() }()
		points, err := s.Curve(t.Context(), store.SeriesID{Target: "a", Field: "price"}, time.Time{}, time.UnixMilli(100))
		if err != nil || len(points) != 1 || points[0].Value.String() != "4700" {
			t.Errorf("the curve is %v (%v), want 4700 alone", points, err)
		}
		if current, err := s.Summary(t.Context(), "a"); err != nil || current.Quote.Price.String() != "4700" {
			t.Errorf("the summary is %+v (%v)", current, err)
		}
	})
}
