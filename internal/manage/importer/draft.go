package importer

import (
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
	"unicode"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/pasted"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

const (
	maxName   = 200
	maxGroups = 100
)

// draft is a target on its way in.
type draft struct {
	Entry
	// settings are as the configuration spells them, without the id, name and groups.
	settings radar.Fields
	// wantedID is the id that the file gives it, if any.
	wantedID string
	// folders are the names of its groups.
	folders []string
	// notify holds its Apprise addresses.
	notify []string
	// newChannel is the one that this import makes of them, if the target is already there.
	newChannel string
	// bare is the file's address, if it says nothing on how to read it.
	bare string
	// awaitsName is true if Name only stands in until the first scan has read the page's own.
	awaitsName bool
	// prices is its history, oldest first.
	prices []radar.Point

	// compiled is set once the validator has accepted it.
	compiled *config.Target
	// existing is the target that already does the same, and twin the earlier draft that does.
	existing *config.Target
	twin     *draft
	// digests are how a later import knows its target; nil for a twin or a refused one.
	digests []string
}

// add starts a draft. People leave the scheme out of an address, so https is assumed.
func (c *contents) add(line int, name, address string) *draft {
	d := &draft{Entry: Entry{Kind: KindTarget, Status: Added, Line: line}}
	c.drafts = append(c.drafts, d)
	// Some tools name an entry by its address, secrets and all.
	if name = clean(withoutPasteMarks(name)); !strings.Contains(name, "://") {
		d.Name = d.shortened(strings.Join(strings.FieldsFunc(name, isGap), " "))
	}
	if address = clean(address); pasted.IsBare(address) {
		address = "https://" + address
	}
	u, err := url.Parse(address)
	switch {
	case address == "":
		d.refuse(radar.Say("it has no address", "没有网址"))
	case err != nil || !radar.IsWeb(u):
		d.refuse(radar.Say("its address is not a valid one that starts with http:// or https://", "网址无效，应以 http:// 或 https:// 开头"))
	default:
		d.URL = u.Scheme + "://" + u.Host + "/" // until the validator says how much of it may be shown
		d.set("url", u.Scheme+address[len(u.Scheme):])
	}
	return d
}

// shortened keeps the name of a target or group within its limit, and says so.
func (d *draft) shortened(name string) string {
	short := describe.Clip(name, maxName)
	if short != name {
		d.note("a name is cut to the limit of %d characters", "名称已截短至 %d 个字符的上限", maxName)
	}
	return short
}

// reject records an entry that cannot become a target.
func (c *contents) reject(line int, name string, reason radar.Phrase) {
	c.add(line, name, "").Reason = reason
}

// clean trims the spaces and invisible characters that pasting leaves around text.
func clean(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return isGap(r) || unicode.Is(unicode.Cf, r) })
}

var curlyQuoted = lazy.Regexp(`^(?:[“”]([^“”]*)[“”]|[‘’]([^‘’]*)[‘’])$`)

// uncurled takes off the quotes that an input method or a word processor made of straight ones.
func uncurled(text string) string {
	if m := curlyQuoted().FindStringSubmatch(text); m != nil {
		return m[1] + m[2]
	}
	return text
}

func isGap(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }

func (d *draft) set(key, text string) {
	if text != "" {
		d.settings.Set(key, radar.Text(text))
	}
}

func (d *draft) get(key string) string { return d.settings.Get(key).String() }

// extend appends to a setting that is a list.
func (d *draft) extend(key string, values ...radar.Value) {
	if len(values) > 0 {
		d.settings.Set(key, radar.List(append(d.settings.Get(key).List(), values...)))
	}
}

// setIn sets one member of a setting that is a map.
func (d *draft) setIn(key, member string, value radar.Value) {
	members := d.settings.Get(key).Object()
	members.Set(member, value)
	d.settings.Set(key, radar.Object(members))
}

// setHeaders lays each set of headers over those before it.
func (d *draft) setHeaders(layers ...radar.Fields) {
	merged := map[string]radar.Value{}
	for _, header := range slices.Concat(layers...) {
		if !header.Value.IsNull() {
			merged[http.CanonicalHeaderKey(clean(header.Name))] = radar.Text(header.Value.String())
		}
	}
	delete(merged, "Accept-Encoding") // the client asks for what it can decode
	var headers radar.Fields
	for _, name := range slices.Sorted(maps.Keys(merged)) {
		headers = append(headers, radar.Field{Name: name, Value: merged[name]})
	}
	if len(headers) > 0 {
		d.settings.Set("headers", radar.Object(headers))
	}
}

func (d *draft) setSpan(key string, span time.Duration) {
	if span > 0 {
		d.set(key, wholeUnits.Replace(span.String()))
	}
}

var wholeUnits = strings.NewReplacer("h0m0s", "h", "m0s", "m")

// step adds to what the browser does.
func (d *draft) step(action string, argument radar.Value, more ...radar.Field) {
	d.extend("steps", radar.Object(append(radar.Fields{{Name: action, Value: argument}}, more...)))
}

func (d *draft) disable() { d.settings.Set("enabled", radar.Bool(false)) }

func (d *draft) join(folders ...string) {
	for _, folder := range folders {
		switch folder = d.shortened(clean(folder)); {
		case folder == "" || slices.Contains(d.folders, folder):
		case len(d.folders) == maxGroups:
			d.note("it joins only the first %d of its groups", "只加入前 %d 个分组", maxGroups)
		default:
			d.folders = append(d.folders, folder)
		}
	}
}

func (d *draft) edit(id string) config.Edit {
	settings := radar.Fields{{Name: "id", Value: radar.Text(id)}}
	if d.Name != "" && !d.awaitsName {
		settings.Set("name", radar.Text(d.Name))
	}
	if len(d.Groups) > 0 {
		settings.Set("group", radar.TextList(d.Groups))
	}
	return config.Edit{Kind: store.KindTarget, Origin: store.OriginImport, Settings: slices.Concat(settings, d.settings)}
}
