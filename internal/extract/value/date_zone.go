package value

import (
	"strings"
	"time"
)

const (
	universalZones wordList = "z|ut|utc|gmt"
	hour                    = 3600
	chinaOffset             = 8 * hour
)

// zoneOffsets are in seconds east of UTC.
var zoneOffsets = map[string]int{
	"z": 0, "ut": 0, "utc": 0, "gmt": 0,
	"est": -5 * hour, "edt": -4 * hour, "cst": -6 * hour, "cdt": -5 * hour, "mst": -7 * hour, "mdt": -6 * hour,
	"pst": -8 * hour, "pdt": -7 * hour, "akst": -9 * hour, "akdt": -8 * hour, "hst": -10 * hour, "brt": -3 * hour,
	"wet": 0, "west": hour, "bst": hour, "cet": hour, "cest": 2 * hour, "mez": hour, "mesz": 2 * hour,
	"eet": 2 * hour, "eest": 3 * hour, "msk": 3 * hour, "ist": 5*hour + 1800, "wib": 7 * hour,
	"hkt": 8 * hour, "sgt": 8 * hour, "awst": 8 * hour, "jst": 9 * hour, "kst": 9 * hour,
	"aest": 10 * hour, "aedt": 11 * hour, "nzst": 12 * hour, "nzdt": 13 * hour,
}

// seasonalZones are American names that leave summer time unsaid.
const seasonalZones wordList = "et|ct|mt|pt"

func knownZone(name string) bool {
	_, ok := zoneOffsets[name]
	return ok || seasonalZones.has(name)
}

// zoneOf returns the zone that the text names for c on day d, or else the reader's own.
func (r *dateReader) zoneOf(c clock, d day) *time.Location {
	own := r.now.Location()
	name := c.zoneName
	switch {
	case c.hasOffset:
		return time.FixedZone("", c.offset)
	case name == "" && (strings.Contains(r.s, "北京时间") || strings.Contains(r.s, "北京時間")):
		return time.FixedZone("", chinaOffset)
	case name == "":
		return own
	case seasonalZones.has(name) && americanSummer(d):
		name = name[:1] + "dt"
	case seasonalZones.has(name):
		name = name[:1] + "st"
	default:
		// CST is also China's time, and IST Ireland's and Israel's.
		ownName, ownOffset := d.midnight(own).Zone()
		if name == "cst" && ownOffset == chinaOffset || name == "ist" && ownName == "IST" {
			return own
		}
	}
	return time.FixedZone("", zoneOffsets[name])
}

// americanSummer runs from the second Sunday of March to the first of November.
func americanSummer(d day) bool {
	lastSunday := d.day - int(d.midnight(time.UTC).Weekday())
	return d.month > 3 && d.month < 11 || d.month == 3 && lastSunday >= 8 || d.month == 11 && lastSunday < 1
}
