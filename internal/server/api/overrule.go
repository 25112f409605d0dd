package api

import (
	"context"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

type overruleRequest struct {
	Event int64            `json:"event,omitempty" doc:"Overrule all that was believed of this event, in place of a kind and place."`
	Kind  radar.BeliefKind `json:"kind,omitempty" doc:"As in the setting overrule, such as counter or same_row."`
	Place string           `json:"place,omitempty" doc:"The field or line. Default any."`
	Undo  bool             `json:"undo,omitempty" doc:"Take the overruling back."`
}

type offerRecord struct {
	Kind      store.DefinitionKind `json:"kind" enum:"target,group"`
	ID        string               `json:"id" doc:"The target or group that would get the rule."`
	About     string               `json:"about"`
	If        string               `json:"if" doc:"The condition of the rule, whose level is low."`
	Dismissed int                  `json:"dismissed" doc:"How many such events were marked as not interesting."`
	Stopped   []radar.EventRecord  `json:"stopped" nullable:"false" doc:"Last week's events that would not have alerted, the latest first."`
	Partial   bool                 `json:"partial" doc:"True if there may be earlier ones."`
}

type offerReply struct {
	Offer *offerRecord `json:"offer,omitempty" doc:"Absent until this event and a few like it are dismissed."`
}

func (s *server) overruleRoutes() {
	perform(s, route("POST /targets/{id}/overrule", "overrule", "Reject a judgement of noise or of the same row, or take that back"), s.overrule)
	answer(s, route("GET /events/{id}/offer", "get-offer", "Read the rule that would stop alerts like a dismissed event"), s.offer)
	perform(s, route("POST /events/{id}/offer", "take-offer", "Add the rule that is offered for an event"), s.takeOffer)
}

func (s *server) overrule(ctx context.Context, in *struct {
	Named
	Body overruleRequest
}) error {
	belief := radar.Belief{Kind: in.Body.Kind, Place: in.Body.Place}
	return s.manage.Overrule(ctx, access.User(ctx), manage.Overruling{Target: in.ID, Event: in.Body.Event, Belief: belief, Undo: in.Body.Undo})
}

func (s *server) offer(ctx context.Context, in *Numbered) (offerReply, error) {
	offer, err := s.manage.Offer(ctx, access.User(ctx), in.ID)
	if offer == nil {
		return offerReply{}, err
	}
	trial, err := s.manage.TryOffer(ctx, access.User(ctx), offer)
	return offerReply{&offerRecord{
		Kind: offer.Kind, ID: offer.ID, About: offer.What.EN, If: offer.Condition, Dismissed: offer.Dismissed,
		Stopped: each(trial.Stopped, manage.Stopped.Public), Partial: trial.Partial,
	}}, err
}

func (s *server) takeOffer(ctx context.Context, in *struct {
	Numbered
	Confirming
}) error {
	_, err := s.manage.TakeOffer(ctx, access.User(ctx), in.ID, in.consent())
	return err
}
