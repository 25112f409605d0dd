package importer

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/ids"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

var (
	// appriseService finds the service at the start of an Apprise address.
	appriseService = lazy.Regexp(`^([[:alnum:]][\w+.-]{0,30})://\S`)
	// ownRequests are the addresses that changedetection.io requests by itself, and that no Apprise server knows.
	ownRequests = lazy.Regexp(`(?i)^(get|post|put|patch|delete|head)s?://`)
)

// Why channels are left out.
var (
	needsApprise  = radar.Say("to keep it, give the import the address of an Apprise API server", "如需保留，请在导入时填写 Apprise API 服务器的地址")
	noSuchChannel = radar.Say("it cannot be imported; add a webhook or apprise channel for it", "无法直接导入，请为它添加 Webhook 或 Apprise 渠道")
)

// notifications gives a watch the addresses that it had: its own, or else its first unmuted tag's, or else everyone's.
func (w watch) notifications(whole *Entry) {
	const key = "notification_urls"
	var written []string
	isMuted := func(tag options) bool { return isSet(tag["notification_muted"]) }
	tags := slices.DeleteFunc(slices.Clone(w.tags), isMuted)
	for _, holder := range slices.Concat([]options{w.own}, tags, []options{w.store.application}) {
		if len(written) == 0 {
			written = texts(holder[key])
		}
	}
	// What is wrong with everyone's addresses is said once, not for each watch.
	owner := &w.Entry
	if slices.Equal(written, texts(w.store.application[key])) {
		owner = whole
	}
	for _, address := range written {
		switch address = clean(address); {
		case address == "" || strings.HasPrefix(address, "#"):
		case isTemplate(address):
			owner.leaveOut(key, jinja)
		case ownRequests().MatchString(address):
			owner.leaveOut(key, radar.Say("one is a plain web request, so make a webhook channel of it", "其中有普通的网络请求，请为它添加 Webhook 渠道"))
		case !appriseService().MatchString(address):
			owner.leaveOut(key, radar.Say("one is not an Apprise address", "其中有不是 Apprise 格式的地址"))
		default:
			w.notify = append(w.notify, address)
		}
	}
}

const maxRobots = 20

// robot is a channel that a file describes in full.
type robot struct {
	// service is the channel's type, and name what the file calls it.
	service, name string
	settings      radar.Fields
}

// with adds a setting, unless it is empty.
func (r robot) with(name, value string) robot {
	if value != "" {
		r.settings = append(slices.Clip(r.settings), radar.Field{Name: name, Value: radar.Text(value)})
	}
	return r
}

// id follows from where the messages go, so that a later import finds the channel. It gives no password away.
func (r robot) id() string {
	isPassword := func(f radar.Field) bool { return f.Name == "password" }
	return r.service + "-" + digestOf(radar.Object(slices.DeleteFunc(slices.Clone(r.settings), isPassword)).String())
}

// mailRobot takes the recipients as a list, or between commas.
func mailRobot(host string, port float64, from string, to radar.Value) robot {
	r := robot{service: "email", name: "email"}.with("host", host).with("from", from)
	r.settings.Set("to", radar.TextList(texts(to)))
	if port != 0 {
		r.settings.Set("port", radar.Int(int64(port)))
	}
	return r
}

// addChannels makes channels of the file's notification addresses, and sends the new targets' alerts to theirs.
func (c *contents) addChannels(ctx context.Context, live *config.Live) ([]config.Edit, error) {
	edits, err := c.addApprise(ctx, live)
	if len(c.robots) > maxRobots {
		c.robots = c.robots[:maxRobots]
		c.whole.note("only the first %d channels are imported", "只导入前 %d 个渠道", maxRobots)
	}
	for i := 0; i < len(c.robots) && err == nil; i++ {
		var edit []config.Edit
		edit, err = c.addRobot(ctx, live, c.robots[i])
		edits = append(edits, edit...)
	}
	if len(edits) > 0 && c.home == "" {
		c.whole.note("a target that names no channel alerts all channels, the new ones too", "没有指定渠道的目标会向所有渠道发送提醒，包括新增的渠道")
	}
	return edits, err
}

// addRobot refuses one whose settings are no good, such as a placeholder, or that might get each alert twice.
func (c *contents) addRobot(ctx context.Context, live *config.Live, r robot) ([]config.Edit, error) {
	id := ids.PrefixOf(c.home) + r.id()
	if slices.ContainsFunc(c.channels, func(e Entry) bool { return e.ID == id }) {
		return nil, nil
	}
	if c.seen.Channel(id) != nil {
		c.channels = append(c.channels, Entry{Kind: KindChannel, Status: Present, ID: id, Name: r.name})
		return nil, nil
	}
	mayBeTheSame := func(ch *config.Channel) bool { return ch.Type == r.service && ch.Origin != store.OriginImport }
	if slices.ContainsFunc(c.seen.Channels, mayBeTheSame) {
		c.refuseChannel(r.name, radar.Say("you have such a channel, which may be the same", "已有同类渠道，可能是同一个"))
		return nil, nil
	}
	edit := c.channelEdit(id, append(radar.Fields{{Name: "type", Value: radar.Text(r.service)}}, r.settings...))
	_, _, err := live.Try(ctx, edit)
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		c.refuseChannel(r.name, mistakes[0].Phrase)
		return nil, nil
	}
	c.channels = append(c.channels, Entry{Kind: KindChannel, Status: Added, ID: id, Name: r.name})
	return []config.Edit{edit}, err
}

func (c *contents) refuseChannel(name string, why radar.Phrase) {
	c.channels = append(c.channels, Entry{Kind: KindChannel, Status: Refused, Name: describe.Clip(name, 60), Reason: why})
}

func (c *contents) channelEdit(id string, settings radar.Fields) config.Edit {
	if c.home != "" {
		settings = append(settings, radar.Field{Name: "group", Value: radar.Text(c.home)})
	}
	body := radar.Object(slices.Concat(radar.Fields{{Name: "id", Value: radar.Text(id)}}, settings))
	return config.Edit{Kind: store.KindChannel, Origin: store.OriginImport, Body: config.YAML(body)}
}

// addApprise makes an apprise channel of each set of addresses.
func (c *contents) addApprise(ctx context.Context, live *config.Live) (edits []config.Edit, err error) {
	made := map[string]bool{}
	for _, d := range c.drafts {
		if len(d.notify) == 0 || d.Status == Refused {
			continue
		}
		if c.apprise == "" {
			c.whole.leaveOut("notification_urls", needsApprise)
			return nil, nil
		}
		id, name := channelFor(d.notify)
		id = ids.PrefixOf(c.home) + id
		if !made[id] && c.seen.Channel(id) == nil {
			made[id] = true
			c.channels = append(c.channels, Entry{Kind: KindChannel, Status: Added, ID: id, Name: name})
			edits = append(edits, c.channelEdit(id, radar.Fields{
				{Name: "name", Value: radar.Text(name)}, {Name: "type", Value: radar.Text("apprise")},
				{Name: "url", Value: radar.Text(c.apprise)}, {Name: "urls", Value: radar.TextList(d.notify)},
			}))
		}
		if d.Status == Added {
			d.extend("channels", radar.Text(id))
		} else if made[id] {
			d.newChannel = id
		}
	}
	if len(edits) == 0 {
		return nil, nil
	}
	_, _, err = live.Try(ctx, edits...)
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		return nil, FileError{radar.Say("the Apprise server cannot be used: %s", "无法使用这个 Apprise 服务器：%s", mistakes[0].Phrase).Err()}
	}
	return edits, err
}

// connect gives the channels that a later import makes to the targets of an earlier one, which would otherwise all alert each of them.
// A target keeps the channels that it alerts now, and one that names its own stays as it is.
func (c *contents) connect(ctx context.Context, s *store.Store, plan *config.Plan, member *radar.User) (edits []config.Edit, err error) {
	for _, d := range c.drafts {
		if d.newChannel == "" || d.existing == nil {
			continue
		}
		if member != nil && plan.Share(*member, store.KindTarget, d.ID) != config.AllTheirs {
			continue
		}
		stored, exists, err := s.Definition(ctx, store.KindTarget, d.ID)
		if err != nil {
			return nil, err
		}
		if !exists || stored.Origin == store.OriginFile {
			continue
		}
		settings, err := config.Settings(stored.Body)
		if err != nil {
			return nil, err
		}
		if !settings.Get("channels").IsNull() {
			continue
		}
		settings.Set("channels", radar.TextList(append(channelsOf(d.existing), d.newChannel)))
		edits = append(edits, config.Edit{
			Kind: store.KindTarget, ID: d.ID, Origin: stored.Origin, Settings: settings, Version: config.Version(stored),
		})
		d.note("it now alerts %s", "现在会向 %s 发送提醒", d.newChannel)
	}
	return edits, nil
}

func channelsOf(t *config.Target) (ids []string) {
	for _, g := range t.Groups {
		for _, ch := range t.Channels(g) {
			if !slices.Contains(ids, ch.ID) {
				ids = append(ids, ch.ID)
			}
		}
	}
	return ids
}

// channelFor names a channel by its services. Its id follows from the addresses, so that a later import finds it.
func channelFor(addresses []string) (id, name string) {
	addresses = slices.Sorted(slices.Values(addresses))
	var services []string
	for _, address := range addresses {
		services = append(services, strings.ToLower(appriseService().FindStringSubmatch(address)[1]))
	}
	short := digestOf(strings.Join(addresses, "\n"))
	return "apprise-" + short, describe.Clip(strings.Join(slices.Compact(services), ", "), 60) + " (" + short[:4] + ")"
}

func digestOf(addresses string) string {
	sum := sha256.Sum256([]byte(addresses))
	return hex.EncodeToString(sum[:4])
}
