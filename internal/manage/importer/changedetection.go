package importer

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// datastore is what a changedetection.io backup holds, in either layout.
type datastore struct {
	*archive
	// root is the folder of the archive that it is in.
	root                  string
	requests, application options
	headers               radar.Fields
	// watches and tags are by UUID. A watch that cannot be read is nil.
	watches, tags map[string]options
	byAddress     []addressTag
}

// index is url-watches.json, or changedetection.json, which has no watches.
type index struct {
	Watching map[string]radar.Value `json:"watching"`
	Settings radar.Value            `json:"settings"`
}

func (s *datastore) readIndex(body []byte) error {
	var in index
	if err := json.Unmarshal(body, &in); err != nil {
		return radar.Say("the JSON with the watches and settings is damaged or cut short; make a new backup", "保存监测项和设置的 JSON 已损坏或不完整；请重新备份").Err()
	}
	settings := optionsOf(in.Settings)
	s.requests, s.application, s.headers = optionsOf(settings["requests"]), optionsOf(settings["application"]), settings["headers"].Object()
	for uuid, watch := range in.Watching {
		s.watches[uuid] = optionsOf(watch)
	}
	for _, tag := range s.application["tags"].Object() {
		s.tags[tag.Name] = optionsOf(tag.Value)
	}
	return nil
}

// readWatchList reads a url-watches.json that came without its archive.
func readWatchList(c *contents, text string) error {
	s := &datastore{archive: &archive{}, watches: map[string]options{}, tags: map[string]options{}}
	if err := s.readIndex([]byte(text)); err != nil {
		return err
	}
	c.whole.note("price history is in the backup archive; import that to get it", "历史价格保存在备份压缩包中；导入压缩包即可获得")
	return s.addTo(c)
}

func readBackup(c *contents, file File) error {
	a, err := openArchive(file, usualLimits)
	if err != nil {
		return err
	}
	s := &datastore{archive: a, watches: map[string]options{}, tags: map[string]options{}}
	// A backup may hold both layouts, and the old one is then out of date.
	found := map[string]string{}
	for name := range a.files {
		if base := path.Base(name); base == "changedetection.json" || base == "url-watches.json" || base == "watch.json" {
			found[base] = min(cmp.Or(found[base], name), name)
		}
	}
	if found["changedetection.json"]+found["url-watches.json"]+found["watch.json"] == "" {
		return a.mistaken().Err()
	}
	s.root = path.Dir(path.Dir(found["watch.json"]))
	if name := cmp.Or(found["changedetection.json"], found["url-watches.json"]); name != "" {
		s.root = path.Dir(name)
		body, _ := a.read(name) // what cannot be read is no valid JSON either
		if err := s.readIndex(body); err != nil {
			return cmp.Or(a.err, err)
		}
	}
	s.readFolders()
	return s.addTo(c)
}

// readFolders reads the new layout's file for each watch and tag.
func (s *datastore) readFolders() {
	for name := range s.files {
		into := map[string]map[string]options{"watch.json": s.watches, "tag.json": s.tags}[path.Base(name)]
		if folder := path.Dir(name); into != nil && path.Dir(folder) == s.root {
			into[path.Base(folder)], _ = s.object(name)
		}
	}
}

func (s *datastore) object(name string) (options, error) {
	var v radar.Value
	body, err := s.read(name)
	if err = cmp.Or(err, json.Unmarshal(body, &v)); err != nil {
		return nil, err
	}
	return optionsOf(v), nil
}

func (s *datastore) addTo(c *contents) error {
	created := func(uuid string) float64 { return number(s.watches[uuid]["date_created"]) }
	s.byAddress = s.addressTags()
	s.headers = slices.Concat(s.headers, s.headerFile("headers.txt"))
	for _, uuid := range slices.SortedFunc(maps.Keys(s.watches), func(a, b string) int { return cmp.Or(cmp.Compare(created(a), created(b)), cmp.Compare(a, b)) }) {
		if c.full() || s.err != nil {
			break
		}
		if s.watches[uuid] == nil {
			c.reject(0, uuid, radar.Say("its watch.json is damaged", "它的 watch.json 已损坏"))
		} else {
			s.addWatch(c, uuid)
		}
	}
	return s.err
}

func (s *datastore) headerFile(name ...string) (headers radar.Fields) {
	body, _ := s.read(path.Join(s.root, path.Join(name...))) // most backups have none
	for _, line := range lines(string(body)) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			headers = append(headers, radar.Field{Name: name, Value: radar.Text(clean(value))})
		}
	}
	return headers
}

var pastPrice = lazy.Regexp(`Price: *(\d+(?:\.\d+)?(?:e[-+]?\d+)?)\s*$`)

// prices reads the snapshots of a restock watch, and keeps those in which the price moved.
func (s *datastore) prices(d *draft, uuid string, inline radar.Value) {
	snapshots := map[int64]string{}
	for _, old := range inline.Object() {
		snapshots[int64(number(radar.Text(old.Name)))] = old.Value.String()
	}
	for _, list := range []string{"history.txt", "history-restock_diff.txt"} {
		body, err := s.read(path.Join(s.root, uuid, list))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			d.leaveOut(list, radar.Say("it is damaged", "文件已损坏"))
		}
		for _, line := range lines(string(body)) {
			if epoch, name, ok := strings.Cut(line, ","); ok {
				snapshots[int64(number(radar.Text(epoch)))] = name
			}
		}
	}
	lost, now := 0, time.Now().Unix()
	// Snapshots are named by their content, so a price that comes back names the same one.
	read := map[string]string{}
	for _, epoch := range slices.Sorted(maps.Keys(snapshots)) {
		name := path.Join(s.root, uuid, path.Base(strings.ReplaceAll(clean(snapshots[epoch]), `\`, "/")))
		if _, done := read[name]; !done {
			read[name] = s.snapshot(name)
		}
		price := pastPrice().FindStringSubmatch(read[name])
		if read[name] == "" || epoch <= 1 || epoch >= now {
			lost++
		} else if price != nil {
			d.addPrice(time.Unix(epoch, 0), radar.NumberLiteral(price[1]))
		}
	}
	if lost > 0 {
		d.note("%s left out: missing, damaged or wrongly dated", "未导入 %s：缺失、损坏或日期有误", radar.Count(lost, "snapshot is", "snapshots are", "个快照"))
	}
}

// snapshot returns the text under a name that may have gained or lost its .br; empty if it cannot be read.
func (s *datastore) snapshot(name string) string {
	for _, candidate := range []string{name, name + ".br", strings.TrimSuffix(name, ".br")} {
		if body, err := s.read(candidate); err == nil {
			return string(body)
		}
	}
	return ""
}

// addPrice skips 0, which is no price to a scan either.
func (d *draft) addPrice(at time.Time, price radar.Value) {
	if amount, ok := price.Float(); ok && amount > 0 && (len(d.prices) == 0 || !d.prices[len(d.prices)-1].Value.Equal(price)) {
		d.prices = append(d.prices, radar.Point{Field: radar.FieldPrice, At: at, Value: price})
	}
}
