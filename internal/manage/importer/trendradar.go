package importer

import (
	"cmp"
	"net/url"
	"strings"
	"time"

	"golang.org/x/text/width"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

const (
	// trendGroup joins TrendRadar's platforms with its keywords, which come in two files.
	trendGroup = "TrendRadar"
	// trendAPI is the newsnow instance that TrendRadar asks unless told otherwise.
	trendAPI = "https://newsnow.busiyi.world/api/s"
	// trendInterval spares that shared instance a ranking's usual scan a minute.
	trendInterval = 30 * time.Minute
)

// readTrendRadar reads the platforms and feeds of a config.yaml in its old or new shape.
func readTrendRadar(c *contents, text string) error {
	root, err := parseYAML(text, 0)
	if err != nil {
		return err
	}
	if err := new(config.Extent).Add(root); err != nil {
		return err
	}
	file := optionsOf(valueOf(root))
	written := file.take("platforms")
	platforms, rss := optionsOf(written), optionsOf(file.take("rss"))
	api := cmp.Or(platforms.text("api_url"), trendAPI)
	for _, source := range append(written.List(), platforms["sources"].List()...) {
		o := optionsOf(source)
		id := strings.ToLower(width.Fold.String(o.text("id")))
		if id == "" {
			c.reject(0, o.text("name"), radar.Say("the platform has no id", "该平台没有 id"))
			continue
		}
		d := c.add(0, cmp.Or(o.text("name"), id), withQuery(api, "id="+url.QueryEscape(id)))
		d.wantedID = id
		d.set("preset", "newsnow")
		d.setSpan("interval", trendInterval)
		d.trendOptions(platforms, o)
	}
	for _, feed := range rss["feeds"].List() {
		o := optionsOf(feed)
		d := c.add(0, o.text("name"), o.text("url"))
		d.wantedID = o.text("id")
		d.set("kind", string(radar.KindFeed))
		d.trendOptions(rss, o)
	}
	for _, key := range file.rest() {
		if key == "notification" {
			c.whole.leaveOut(key, ownChannels)
		} else {
			c.whole.leaveOut(key, radar.Say("only the platforms and feeds are imported", "只导入平台和订阅源"))
		}
	}
	return nil
}

func (d *draft) trendOptions(section, own options) {
	if off := isOff(own.take("enabled")); off || isOff(section["enabled"]) {
		d.disable()
	}
	for _, key := range own.rest() {
		d.leaveOut(key, noCounterpart)
	}
}
