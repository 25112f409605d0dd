package scan

import (
	"slices"

	"plfm-radar/internal/radar"
)

// stored yields the texts that the scan brings into the history. The first reply alone would
// miss further pages, the text behind links, and all that comes packed or in another encoding.
func (r *run) stored(yield func([]byte) bool) {
	own := r.log.Error.EN + "\n" + r.state.Snapshot.Fields.String()
	if !yield(r.reply.Body) || !yield([]byte(own)) {
		return
	}
	for _, item := range r.opened {
		if !yield([]byte(item.addTo(radar.Fields{}).String())) {
			return
		}
	}
	for _, i := range slices.Concat(r.diff.Arrived, r.diff.Edited, r.diff.Renewed) {
		row := r.diff.Next.Items[i]
		if !yield([]byte(row.Key + "\n" + row.Fields.String() + "\n" + r.raw(i))) {
			return
		}
	}
}
