package value

import (
	"strings"
	"time"

	"plfm-radar/internal/radar/lazy"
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
	"acst": 9*hour + 1800, "acdt": 10*hour + 1800, "sast": 2 * hour, "cat": 2 * hour, "eat": 3 * hour, "wat": hour,
	"met": hour, "mest": 2 * hour, "trt": 3 * hour, "idt": 3 * hour, "irst": 3*hour + 1800, "pkt": 5 * hour, "npt": 5*hour + 2700,
	"ict": 7 * hour, "wita": 8 * hour, "wit": 9 * hour, "myt": 8 * hour, "pht": 8 * hour,
	"adt": -3 * hour, "nst": -3*hour - 1800, "ndt": -2*hour - 1800, "art": -3 * hour, "uyt": -3 * hour, "brst": -2 * hour,
	"clt": -4 * hour, "clst": -3 * hour, "vet": -4 * hour, "cot": -5 * hour, "pet": -5 * hour,
}

// zonePlaces are zones in words, by their names in the time zone database.
var zonePlaces = map[string]string{
	"eastern": "America/New_York", "central": "America/Chicago", "mountain": "America/Denver", "pacific": "America/Los_Angeles",
	"central european": "Europe/Berlin", "eastern european": "Europe/Athens", "british": "Europe/London", "greenwich": "UTC",
	"coordinated universal": "UTC", "moscow": "Europe/Moscow", "india": "Asia/Kolkata", "singapore": "Asia/Singapore",
	"china": "Asia/Shanghai", "beijing": "Asia/Shanghai", "hong kong": "Asia/Hong_Kong", "japan": "Asia/Tokyo", "korea": "Asia/Seoul",
}

// placePattern matches Europe/Lisbon, Pacific Standard Time, or the capitals of a zone that is not in zoneOffsets.
var placePattern = lazy.Regexp(`^ ?[(\[]?(?:` +
	`((?:Africa|America|Antarctica|Asia|Atlantic|Australia|Europe|Indian|Pacific|Etc|US|Canada)/[\w/+-]+)|` +
	`((?:[A-Z][a-z]+ ){1,3}?)(?:Standard |Daylight |Summer |Mean )?Time\b|([A-Z]{2,5}\b))`)

// notZones end as zones do, and are found beside the times of lists.
const notZones wordList = "hot|out|post|edit|start|next|last|text|event|alert|not|at"

// readPlace reads a zone that is neither an offset nor a known abbreviation, and reports whether one follows c.
func (r *dateReader) readPlace(c *clock) bool {
	m := placePattern().FindStringSubmatch(r.cased[c.end:])
	if m == nil || m[2] == "Local " || m[3] != "" && !r.unlistedZone(strings.ToLower(m[3])) {
		return false
	}
	c.end += len(m[0])
	if offset := zonePattern().FindStringSubmatch(r.s[c.end:]); offset[1] == "" && offset[2] != "" {
		return false // that says more than any name
	}
	name := m[1] + zonePlaces[strings.ToLower(strings.TrimSpace(m[2]))]
	place, err := time.LoadLocation(name)
	if name == "" || err != nil {
		r.unknownZone = true
		return true
	}
	c.place = place
	return true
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
	case c.place != nil:
		return c.place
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
	switch d.month {
	case 3:
		return lastSunday >= 8
	case 11:
		return lastSunday < 1
	default:
		return d.month > 3 && d.month < 11
	}
}

// mailDate is the form of RFC 822, in which whatever follows the time is its zone.
var mailDate = lazy.Regexp(`^(?:[a-z]{3}, )?\d\d? [a-z]{3} \d{2,4} [\d:]+ [a-z]+$`)

func (r *dateReader) unlistedZone(word string) bool {
	return !knownZone(word) && !notZones.has(word) && (strings.HasSuffix(word, "t") || mailDate().MatchString(r.s))
}
