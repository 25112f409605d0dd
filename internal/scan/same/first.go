package same

import (
	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
)

// BareError finds an API's error that has no data beside it, for a reply that has none before it to be compared with.
func BareError(doc radar.Document) extract.Defect {
	var fields radar.Fields
	if len(doc.Body) > extract.MaxErrorBytes || readObject(doc.Body, &fields) != nil {
		return extract.Defect{}
	}
	e := open(fields)
	if e.data > 0 || !e.failed && !suggest.TellsOfOutage(e.message) {
		return extract.Defect{}
	}
	return e.outage()
}
