package config

import (
	"errors"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

const longest = 100 * 365 * 24 * time.Hour

var durationPart = lazy.Regexp(`^(\d+(?:\.\d+)?) *([a-z]+|秒钟?|分钟?|个?小时|天|周) *`)

var units = map[string]time.Duration{
	"ms": time.Millisecond,
	"s":  time.Second, "sec": time.Second, "second": time.Second, "秒": time.Second, "秒钟": time.Second,
	"m": time.Minute, "min": time.Minute, "minute": time.Minute, "分": time.Minute, "分钟": time.Minute,
	"h": time.Hour, "hr": time.Hour, "hour": time.Hour, "小时": time.Hour, "个小时": time.Hour,
	"d": 24 * time.Hour, "day": 24 * time.Hour, "天": 24 * time.Hour,
	"w": 7 * 24 * time.Hour, "week": 7 * 24 * time.Hour, "周": 7 * 24 * time.Hour,
}

// typed undoes what an input method or the shift key may have done to a setting.
func typed(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) { // folding allocates
		text = width.Fold.String(text)
	}
	return strings.ToLower(strings.TrimSpace(text))
}

// ParseDuration reads 90s, 5m, 1h30m, 7d, or a bare number of seconds.
func ParseDuration(text string) (time.Duration, error) {
	rest := typed(text)
	if strings.Trim(rest, "0123456789.") == "" {
		rest += "s"
	}
	var total float64
	for rest != "" {
		part := durationPart().FindStringSubmatch(rest)
		var unit time.Duration
		if part != nil {
			if unit = units[part[2]]; unit == 0 {
				unit = units[strings.TrimSuffix(part[2], "s")]
			}
		}
		if unit == 0 {
			return 0, radar.Say("%q is not a duration: write it like 90s, 5m, 2h or 7d",
				"%q 不是有效的时长，请写成 90 秒、5 分钟、2 小时、7 天，或 90s、5m、2h、7d", text).Err()
		}
		count, _ := strconv.ParseFloat(part[1], 64) // too large a count is caught below
		total, rest = total+count*float64(unit), rest[len(part[0]):]
	}
	if total > float64(longest) {
		return 0, radar.Say("%q is longer than 100 years", "%q 超过了 100 年", text).Err()
	}
	return time.Duration(total), nil
}

// ParseMoment reads a date, a date and time, or a span back from now such as 7d.
func ParseMoment(text string, now time.Time, zone *time.Location) (time.Time, error) {
	const shortestStamp = len("20260305")
	if span, err := ParseDuration(text); err == nil && (len(text) < shortestStamp || strings.Trim(text, "0123456789") != "") {
		return now.Add(-span), nil
	}
	if at, _, ok := value.Date(text, now, zone, value.Locale{}); ok {
		return at, nil
	}
	return time.Time{}, radar.Say("%q is not a time: write it like 2026-03-05, \"2026-03-05 08:30\" or 7d",
		`%q 不是有效的时间，请写成 2026-03-05、"2026-03-05 08:30" 或 7d`, text).Err()
}

type duration time.Duration

func (d *duration) UnmarshalText(text []byte) error {
	parsed, err := ParseDuration(string(text))
	*d = duration(parsed)
	return err
}

func (d *duration) or(fallback time.Duration) time.Duration {
	if d == nil {
		return fallback
	}
	return time.Duration(*d)
}

type rate radar.Rate

func (r *rate) UnmarshalText(text []byte) error {
	count, per, _ := strings.Cut(typed(string(text)), "/")
	if per = strings.TrimSpace(per); strings.IndexAny(per, "0123456789") != 0 && per != "" {
		per = "1" + per
	}
	var countErr, perErr error
	r.Count, countErr = strconv.Atoi(strings.TrimSpace(count))
	r.Per, perErr = ParseDuration(per)
	if countErr != nil || perErr != nil || r.Count < 1 || r.Per < time.Millisecond {
		return radar.Say("%q is not a rate: write it like 20/m, 1/s or 100/2h", "%q 不是有效的频率，请写成 20/m（每分钟 20 条）、1/s 或 100/2h", text).Err()
	}
	return nil
}

type zone struct{ *time.Location }

func (z *zone) UnmarshalText(text []byte) (err error) {
	if z.Location, err = time.LoadLocation(string(text)); err != nil {
		return radar.Say("unknown time zone %q: use a name such as Asia/Shanghai, Europe/Berlin or UTC",
			"无法识别时区 %q，请写成 Asia/Shanghai、Europe/Berlin 或 UTC 这样的名称", text).Err()
	}
	return nil
}

type network netip.Prefix

func (n *network) UnmarshalText(text []byte) error {
	prefix, err := netip.ParsePrefix(string(text))
	if address, addressErr := netip.ParseAddr(string(text)); addressErr == nil {
		prefix, err = address.Prefix(address.BitLen())
	}
	if err != nil {
		return radar.Say("%q is not a network: write it like 192.168.1.0/24", "%q 不是有效的网段，请写成 192.168.1.0/24", text).Err()
	}
	*n = network(prefix.Masked())
	return nil
}

// minutes reads 9:00 as the minutes after midnight.
func minutes(text string) (int, error) {
	if text = strings.TrimSpace(text); text == "24:00" {
		return 0, nil
	}
	t, err := time.Parse("15:04", text)
	return t.Hour()*60 + t.Minute(), err
}

type hours struct{ from, to int }

func (h *hours) UnmarshalText(text []byte) error {
	from, to, _ := strings.Cut(strings.NewReplacer("~", "-", "–", "-", "—", "-").Replace(typed(string(text))), "-")
	var fromErr, toErr error
	h.from, fromErr = minutes(from)
	h.to, toErr = minutes(to)
	if errors.Join(fromErr, toErr) != nil || h.from == h.to {
		return radar.Say("%q is not a span of the day: write it like 22:00-08:00", "%q 不是有效的时段，请写成 22:00-08:00", text).Err()
	}
	return nil
}

// Schedule is a time of every day, or of one day of the week.
type Schedule struct {
	Off bool
	// Minute counts from midnight.
	Minute int
	// Day is set when Weekly is.
	Weekly bool
	Day    time.Weekday
}

type schedule Schedule

func (s *schedule) UnmarshalText(text []byte) (err error) {
	words := strings.Fields(typed(string(text)))
	if len(words) == 1 && slices.Contains([]string{"off", "false", "no", "never"}, words[0]) {
		s.Off = true
		return nil
	}
	if len(words) == 2 {
		if s.Day, s.Weekly = weekday(words[0]); s.Weekly {
			words = words[1:]
		}
	}
	if s.Minute, err = minutes(strings.Join(words, " ")); err != nil {
		return radar.Say(`%q is not a time: write it like "09:00", "mon 09:00" or off`,
			`%q 不是有效的时间，请写成 "09:00"、"周一 09:00" 或 off`, text).Err()
	}
	return nil
}
