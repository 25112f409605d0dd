package dashboard

import (
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
)

// judgement is a belief, with the button that overrules it or takes that back.
type judgement struct {
	radar.Belief
	Target    string
	Overruled bool
}

// What says what the radar takes it for.
func (j judgement) What() radar.Phrase { return manage.Judgement(j.Kind) }

// judgements leaves out noise where the target takes nothing for that.
func judgements(t *config.Target, beliefs []radar.Belief) (all []judgement) {
	for _, belief := range beliefs {
		if t.LearnNoise || belief.Kind.Noise().IsZero() {
			all = append(all, judgement{belief, t.ID, t.Judging.Overruled.Covers(belief)})
		}
	}
	return all
}

// Judgements are what the target's page lists: what it mutes, and what was overruled.
func (p targetPage) Judgements() []judgement {
	return judgements(p.Target, slices.Concat(p.Muted, p.Judging.Overruled))
}

// Judged reports whether a belief decided what the event is. Noise beside a real change did not.
func (r row) Judged() bool {
	aboutRows := func(j judgement) bool { return j.Kind.Noise().IsZero() }
	return len(r.Judgements) > 0 && (r.Noisy || r.Flap != "" || slices.ContainsFunc(r.Judgements, aboutRows))
}

// Overruled reports whether all that was believed of the event has been overruled since.
func (r row) Overruled() bool {
	return !slices.ContainsFunc(r.Judgements, func(j judgement) bool { return !j.Overruled })
}

func (v *visit) overrule() error {
	o := manage.Overruling{
		Target: v.r.PathValue("id"), Event: number(v.r.PostFormValue("event")), Undo: v.r.PostFormValue("undo") != "",
		Belief: radar.Belief{Kind: radar.BeliefKind(v.r.PostFormValue("kind")), Place: v.r.PostFormValue("place")},
	}
	done := radar.Say("From the next scan, such changes count as news. The target's page lists what you overruled.",
		"从下次扫描起，这类变化会照常提醒。目标页面列出了你否决过的判断。")
	if o.Undo {
		done = radar.Say("The radar judges such changes by itself again.", "这类变化已恢复由雷达自行判断。")
	}
	return v.answer(ui.Action{Back: ui.Path("/targets/%s", o.Target), Done: done}, v.manage.Overrule(v.ctx, v.user(), o))
}
