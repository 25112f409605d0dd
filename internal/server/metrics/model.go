package metrics

import (
	"context"

	"plfm-radar/internal/history"
)

func (c *collector) model(ctx context.Context, view history.View, p *page) error {
	status, err := view.Model(ctx, c.engine.Scanner.Now())
	if err != nil || status == nil {
		return err
	}
	p.sample(p.family("radar_model_failures", "gauge", "The language model's latest failures in a row."), float64(status.Failures))
	p.sample(p.family("radar_model_requests_today", "gauge", "Requests to the language model since midnight."), float64(status.Spent))
	p.sample(p.family("radar_model_budget", "gauge", "The most requests to the language model in a day."), float64(status.Budget))
	return nil
}
