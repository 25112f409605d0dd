package manage

import (
	"context"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/noise"
	"plfm-radar/internal/signal/describe"
)

// SecondLook is what came of reading a new target's page twice, to find what changes by itself.
type SecondLook struct {
	// Result is what the target read.
	Result extract.Result
	// Restless are the fields and lines that differed, and are noise for as long as they go on changing.
	Restless []string
	// Failure says why a look failed, which does not stand in the way of saving.
	Failure radar.Phrase
}

// Remark says what is restless.
func (l SecondLook) Remark() radar.Phrase {
	return radar.Say("What differed between two looks makes no alert while it goes on changing: %s",
		"两次访问之间不同的内容，在持续变化期间不会提醒：%s", describe.Clip(strings.Join(l.Restless, ", "), 200))
}

// lookTwice reads a target's page, and reads it again if it is watched whole: fields that were chosen are never restless.
func (m Manager) lookTwice(ctx context.Context, user radar.User, t *config.Target, first Page) (look SecondLook) {
	// Over a longer time, what differs may be news.
	const apart = time.Minute
	if t.Request.URL == "" {
		return look
	}
	request, shape := AsUser(user, t.Request), t.Judging.Shape
	if first.Key != request.Key() || time.Since(first.At) > apart {
		var err error
		if first, err = m.Fetch(ctx, user, request); err != nil {
			look.Failure = radar.Say("it could not be read just now: %s", "目前无法读取：%s", radar.Explain(err))
			return look
		}
	}
	look.Result = Extract(ctx, t, first.Document, time.Now())
	if !look.Result.Defect.IsZero() || !t.LearnNoise || !shape.WholePage && !shape.WholeJSON {
		return look
	}
	select {
	case <-ctx.Done():
	case <-time.After(time.Second): // so that a clock on the page has moved
	}
	second, err := m.Fetch(ctx, user, request)
	if err != nil {
		look.Failure = secondLookFailed(err)
		return look
	}
	if again := Extract(ctx, t, second.Document, time.Now()); again.Defect.IsZero() {
		look.Restless = noise.Restless(look.Result.Snapshot, again.Snapshot, shape, time.Now())
	}
	return look
}

// seed hands what a second look found to saved targets. Without it they learn the same within a few scans.
func (m Manager) seed(ctx context.Context, look *SecondLook, targets ...string) {
	if err := m.engine.Scanner.Seed(ctx, look.Restless, targets...); err != nil {
		look.Restless, look.Failure = nil, secondLookFailed(err)
	}
}

func secondLookFailed(err error) radar.Phrase {
	return radar.Say("the second look, which finds counters and clocks, failed: %s",
		"用于识别计数器和时钟的第二次访问失败：%s", radar.Explain(err))
}
