package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func (s *server) channelRoutes() {
	perform(s, route("POST /channels/{id}/test", "test-channel", "Send a sample message"), func(ctx context.Context, in *Named) error {
		return s.testChannel(ctx, s.Plan(), in.ID)
	})
	taking(s, store.KindChannel, route("POST /channels/test", "test-unsaved-channel", "Send a sample message through a channel, and do not save it"), s.testUnsaved)
}

func (s *server) testChannel(ctx context.Context, plan *config.Plan, id string) error {
	channel := plan.Channel(id)
	if channel == nil {
		return missing("channel", id)
	}
	if err := s.Deliverer.Test(ctx, plan, channel); err != nil {
		return s.explain(http.StatusBadGateway, err)
	}
	return nil
}

// testUnsaved tests a channel as saving it would leave it, so its address is never trusted.
// Hidden secrets come from the editable channel with its id.
func (s *server) testUnsaved(ctx context.Context, in *Sent) (*struct{}, error) {
	settings, err := in.settings()
	if err != nil {
		return nil, err
	}
	id := cmp.Or(strings.TrimSpace(settings.Get("id").String()), s.freeChannelID())
	settings.Set("id", radar.Text(id))
	var old store.Definition
	if s.Plan().Channel(id) != nil {
		if old, err = (resource[channelShape]{server: s, kind: store.KindChannel}).editable(ctx, id, Guarded{}); err != nil {
			return nil, err
		}
	}
	edit, err := editOf(store.KindChannel, settings, old)
	if err != nil {
		return nil, err
	}
	plan, _, err := s.Live.Try(ctx, edit)
	if err != nil {
		return nil, err
	}
	return nil, s.testChannel(ctx, plan, id)
}

func (s *server) freeChannelID() string {
	id := "unsaved"
	for s.Plan().Channel(id) != nil {
		id += "-2"
	}
	return id
}
