package api

import (
	"context"
	"strings"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

func (s *server) channelRoutes() {
	perform(s, route("POST /channels/{id}/test", "test-channel", "Send a sample message"), func(ctx context.Context, in *Named) error {
		_, err := s.manage.TestChannel(ctx, access.User(ctx), in.ID)
		return err
	})
	testUnsaved := route("POST /channels/test", "test-unsaved-channel", "Send a sample message through a channel, and do not save it")
	taking(s, store.KindChannel, testUnsaved, s.testUnsaved)
}

// testUnsaved tests a channel as saving it would leave it, so its address is never trusted.
// Hidden secrets come from the editable channel with its id.
func (s *server) testUnsaved(ctx context.Context, in *Sent) (*struct{}, error) {
	settings, err := in.settings()
	if err != nil {
		return nil, err
	}
	change := manage.Change{Kind: store.KindChannel, Settings: settings}
	if saved := s.View(ctx, access.User(ctx)).Plan.Channel(strings.TrimSpace(settings.Get("id").String())); saved != nil {
		change.ID = saved.ID
	}
	_, err = s.manage.TestUnsaved(ctx, access.User(ctx), change)
	return nil, err
}
