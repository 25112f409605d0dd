package report

import (
	"context"
	"sync"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/store"
)

// census is what a report asks about all targets. It is read when first needed, once for any number of groups.
type census struct {
	standing func() (standing, error)
	// products are by the ids of their shops' groups.
	products func() (map[string][]shops.Product, error)
}

// standing has the targets' statuses by id, and their ids by row.
type standing struct {
	statuses map[string]radar.Status
	names    map[int64]string
}

func newCensus(ctx context.Context, s store.Reader, plan *config.Plan) census {
	return census{
		standing: sync.OnceValues(func() (standing, error) { return readStanding(ctx, s) }),
		products: sync.OnceValues(func() (map[string][]shops.Product, error) { return readProducts(ctx, s, plan) }),
	}
}

func readStanding(ctx context.Context, s store.Reader) (standing, error) {
	statuses, err := s.Statuses(ctx)
	all := standing{statuses: statuses, names: make(map[int64]string, len(statuses))}
	for name, status := range statuses {
		all.names[status.Row] = name
	}
	return all, err
}

// readProducts gives each group the linked products that it has shops of, with those shops alone.
func readProducts(ctx context.Context, s store.Reader, plan *config.Plan) (map[string][]shops.Product, error) {
	products, err := shops.Linked(ctx, s, plan)
	byGroup := map[string][]shops.Product{}
	for _, product := range products {
		own := map[string]shops.Product{}
		for _, shop := range product {
			for _, g := range shop.Groups {
				own[g.ID] = append(own[g.ID], shop)
			}
		}
		for group, part := range own {
			byGroup[group] = append(byGroup[group], part)
		}
	}
	return byGroup, err
}
