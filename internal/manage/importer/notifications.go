package importer

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"slices"
	"strings"

	"plfm-radar/internal/config"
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

// notifications gives a watch the addresses that it had: its own, or else its first tag's, or else everyone's.
func (w watch) notifications() {
	const key = "notification_urls"
	var written []string
	for _, owner := range slices.Concat([]options{w.own}, w.tags, []options{w.store.application}) {
		if len(written) == 0 {
			written = texts(owner[key])
		}
	}
	for _, address := range written {
		switch address = clean(address); {
		case address == "" || strings.HasPrefix(address, "#"):
		case isTemplate(address):
			w.leaveOut(key, jinja)
		case ownRequests().MatchString(address):
			w.leaveOut(key, radar.Say("one is a plain web request, so make a webhook channel of it", "其中有普通的网络请求，请为它添加 Webhook 渠道"))
		case !appriseService().MatchString(address):
			w.leaveOut(key, radar.Say("one is not an Apprise address", "其中有不是 Apprise 格式的地址"))
		default:
			w.notify = append(w.notify, address)
		}
	}
}

// robot is a channel that needs only its address.
type robot struct {
	service, address string
	plainText        bool
}

// addChannels makes channels of the file's notification addresses, and sends the new targets' alerts to theirs.
func (c *contents) addChannels(ctx context.Context, live *config.Live) ([]config.Edit, error) {
	edits, err := c.addApprise(ctx, live)
	for i := 0; i < len(c.robots) && err == nil; i++ {
		var edit []config.Edit
		edit, err = c.addRobot(ctx, live, c.robots[i])
		edits = append(edits, edit...)
	}
	if len(edits) > 0 {
		c.whole.note("a target that names no channel alerts all channels, the new ones too", "没有指定渠道的目标会向所有渠道发送提醒，包括新增的渠道")
	}
	return edits, err
}

// addRobot leaves out one whose address is no good, such as a placeholder, or that might get each alert twice.
func (c *contents) addRobot(ctx context.Context, live *config.Live, r robot) ([]config.Edit, error) {
	id := r.service + "-" + digestOf(r.address)
	if live.Plan().Channel(id) != nil || slices.ContainsFunc(c.channels, func(e Entry) bool { return e.ID == id }) {
		return nil, nil
	}
	mayBeTheSame := func(ch *config.Channel) bool { return ch.Type == r.service && ch.Origin != store.OriginImport }
	if slices.ContainsFunc(live.Plan().Channels, mayBeTheSame) {
		c.whole.leaveOut("notification: "+r.service, radar.Say("you have such a channel, which may be the same", "已有同类渠道，可能是同一个"))
		return nil, nil
	}
	settings := radar.Fields{{Name: "type", Value: radar.Text(r.service)}, {Name: "url", Value: radar.Text(r.address)}}
	if r.plainText {
		settings.Set("plain_text", radar.Bool(true))
	}
	edit := channelEdit(id, settings)
	_, _, err := live.Try(ctx, edit)
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		c.whole.leaveOut("notification: "+r.service, mistakes[0].Phrase)
		return nil, nil
	}
	c.channels = append(c.channels, Entry{Kind: KindChannel, Status: Added, ID: id, Name: r.service})
	return []config.Edit{edit}, err
}

func channelEdit(id string, settings radar.Fields) config.Edit {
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
			c.whole.leaveOut("notification_urls", radar.Say("to keep them, give the import the address of an Apprise API server",
				"如需保留，请在导入时填写 Apprise API 服务器的地址"))
			return nil, nil
		}
		id, name := channelFor(d.notify)
		if !made[id] && live.Plan().Channel(id) == nil {
			made[id] = true
			c.channels = append(c.channels, Entry{Kind: KindChannel, Status: Added, ID: id, Name: name})
			edits = append(edits, channelEdit(id, radar.Fields{
				{Name: "name", Value: radar.Text(name)}, {Name: "type", Value: radar.Text("apprise")},
				{Name: "url", Value: radar.Text(c.apprise)}, {Name: "urls", Value: radar.TextList(d.notify)},
			}))
		}
		if d.Status == Added {
			d.extend("channels", radar.Text(id))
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
