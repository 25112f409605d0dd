package scan

import (
	"time"

	"plfm-radar/internal/fetch"
)

// Some servers answer "not modified" for ever, so that is believed only this often in a row, and this long.
const (
	maxUnseen     = 5
	maxUnseenTime = 6 * time.Hour
)

// validators are what the server may answer 304 to; none when the page is to be fetched in full.
func (r *run) validators() fetch.Validators {
	memory := &r.status.Memory
	if memory.Rules != r.Target.Fingerprint {
		memory.Distrusted = false
		return fetch.Validators{}
	}
	unseenFor := r.started.Sub(memory.SeenAt).Abs()
	// A 304 for the first page would say nothing of the others.
	if memory.Distrusted || r.Target.Pages > 1 || memory.Unseen >= maxUnseen || unseenFor >= maxUnseenTime {
		return fetch.Validators{}
	}
	return fetch.Validators{ETag: memory.ETag, LastModified: memory.LastModified}
}

// checkServer counts a 304, and holds a whole reply against what the server has been saying.
func (r *run) checkServer(reply fetch.Reply) {
	memory := &r.status.Memory
	if reply.NotModified {
		memory.Unseen++
		return
	}
	sameTag := memory.ETag != "" && memory.ETag == reply.Validators.ETag
	sameDate := memory.LastModified != "" && memory.LastModified == reply.Validators.LastModified
	saidUnchanged := memory.Unseen > 0 && memory.Rules == r.Target.Fingerprint && (sameTag || sameDate)
	if saidUnchanged && r.digestOf(reply.Document) != memory.Digest {
		memory.Distrusted = true
		r.Log.Info("the page changed while its server said that it had not, so it is always fetched in full", "target", r.Target.ID)
	}
	// A good read sets these again. After any other, a 304 would pass for a recovery.
	memory.ETag, memory.LastModified = "", ""
	memory.Unseen, memory.SeenAt = 0, r.started
}
