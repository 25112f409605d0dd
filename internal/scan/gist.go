package scan

import (
	"context"
	"sync/atomic"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
)

// knownGist is that of a reading which is known to change nothing; "" if there is none.
func (r *run) knownGist() string {
	if r.status.Memory.Rules != r.Target.Fingerprint {
		return ""
	}
	return r.status.Memory.Gist
}

// extractReply reads the reply. With a known gist the state is loaded only here, and only if the reading is another.
func (r *run) extractReply(ctx context.Context) (extract.Result, error) {
	earlier := extract.Earlier{Rules: r.Target.Fingerprint, Items: r.state.Snapshot.Items, Prints: r.state.Prints, Gist: r.knownGist()}
	var made atomic.Int64 // an extraction that ran out of time may still be going on
	allowance := r.Claim.Allowance()
	earlier.Admit = func(output []byte) bool { return made.Add(int64(fetch.Weight(output))) <= allowance }
	fresh := r.Target.Extractor.After(earlier).Extract(r.reply, r.at, r.more...)
	r.jqWeight = int(min(made.Load(), fetch.MaxBody))
	if made.Load() > allowance {
		return fresh, &readAgain{weight: r.jqWeight}
	}
	if earlier.Gist == "" || fresh.Unchanged {
		return fresh, nil
	}
	return fresh, r.loadState(ctx)
}

// checkGist drops the gist unless the scan left all as it was, so that comparing the same reading again would too.
func (r *run) checkGist() {
	memory := &r.status.Memory
	isWaiting := memory.Unconfirmed || memory.Flapping
	foundSomething := r.saveState || r.hasChanges()
	// An accepted fault is looked for in the whole reply, and a pushed document is not compared alone.
	needsMore := memory.Accepted != "" || r.Target.Push != nil
	if foundSomething || isWaiting || needsMore {
		memory.Gist = ""
	}
}

// recycle gives back the memory of a reply that nothing can point into once the scan has ended.
func (r *run) recycle(reply fetch.Reply) {
	isOwn := !r.Plan.Shared(r.Target) && len(r.fetched) == 0
	if isOwn && r.asBefore && r.isIdle() {
		fetch.Recycle(reply.Body)
	}
}
