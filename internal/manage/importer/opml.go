package importer

import (
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"

	"plfm-radar/internal/radar"
)

// readOPML makes a feed of every outline that has an address, in a group for each folder around it.
func readOPML(c *contents, text string) error {
	const maxDepth = 64
	decoder := xml.NewDecoder(strings.NewReader(text))
	// Exporters leave & unescaped and use HTML's entities.
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	var folders []string
	for !c.full() {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return radar.Say("the OPML is damaged or cut short at line %d; export it again", "OPML 在第 %d 行损坏或不完整；请重新导出", line).Err()
		}
		switch element := token.(type) {
		case xml.StartElement:
			if len(folders) == maxDepth {
				return radar.Say("the OPML nests deeper than the limit of %d levels", "OPML 的嵌套超过 %d 层的上限", maxDepth).Err()
			}
			folders = append(folders, c.outline(line, element, folders))
		case xml.EndElement:
			folders = folders[:len(folders)-1]
		}
	}
	return nil
}

var feedScheme = regexp.MustCompile(`(?i)^feed:(?://|(https?://))`)

// outline returns the element's name if it is a folder.
func (c *contents) outline(line int, element xml.StartElement, folders []string) (folder string) {
	if !strings.EqualFold(element.Name.Local, "outline") {
		return ""
	}
	o := options{}
	for _, attribute := range element.Attr {
		if clean(attribute.Value) != "" {
			o[strings.ToLower(attribute.Name.Local)] = radar.Text(attribute.Value)
		}
	}
	name, feed, page, kind := o.text("title", "text"), o.text("xmlurl"), o.text("url"), strings.ToLower(o.text("type"))
	if feed == "" && page == "" && kind != "rss" && kind != "atom" {
		return name
	}
	if m := feedScheme.FindStringSubmatch(feed); m != nil {
		if feed = m[1] + feed[len(m[0]):]; m[1] == "" {
			feed = "http://" + feed
		}
	}
	var d *draft
	if feed == "" {
		d = c.add(line, name, page)
		d.guess()
	} else {
		d = c.add(line, name, feed)
		d.set("kind", string(radar.KindFeed))
	}
	d.join(folders...)
	// The rest are Miniflux's.
	d.setHeaders(radar.Fields{{Name: "User-Agent", Value: o.take("useragent")}})
	d.set("cookie", o.text("cookie"))
	if isSet(o.take("disabled")) {
		d.disable()
	}
	if isSet(o.take("crawler")) {
		d.settings.Set("full_text", radar.Bool(true))
	}
	if isSet(o.take("allowselfsignedcertificates")) {
		d.setIn("tls", "verify", radar.Bool(false))
	}
	for _, key := range o.rest() {
		if strings.HasSuffix(key, "rules") || key == "fetchviaproxy" {
			d.leaveOut(key, noCounterpart)
		}
	}
	return ""
}
