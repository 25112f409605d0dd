package importer

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/signal/describe"
)

// watch is one of changedetection.io's, with what it inherits from.
type watch struct {
	*draft
	store *datastore
	uuid  string
	own   options
	tags  []options
	// source is true if it watches the markup, and not what that shows.
	source bool
}

var jinja = radar.Say("it is a Jinja template", "它是 Jinja 模板")

func isTemplate(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%")
}

func (s *datastore) addWatch(c *contents, uuid string) {
	own := s.watches[uuid]
	address, source := strings.CutPrefix(own.text("url"), "source:")
	w := watch{draft: c.add(0, cmp.Or(own.text("title"), own.text("page_title")), address), store: s, uuid: uuid, own: own, source: source}
	if isTemplate(address) || isTemplate(own["body"].String()) {
		w.Status, w.Reason = Refused, radar.Say("its address or body is a Jinja template, which an import does not expand", "网址或请求体是 Jinja 模板，导入不会展开")
	}
	if w.Status == Refused {
		return
	}
	for _, id := range s.tagsOf(own, address) {
		tag := s.tags[id]
		if w.join(tag["title"].String()); tag != nil && len(w.tags) < maxGroups {
			w.tags = append(w.tags, tag)
		}
	}
	w.join(strings.Split(own.text("tag"), ",")...)
	if isSet(own["paused"]) || isSet(s.application["all_paused"]) {
		w.disable()
	}
	w.request()
	w.browser()
	w.schedule()
	switch processor := own.text("processor"); processor {
	case "restock_diff":
		w.restock()
	case "", "text_json_diff":
		w.text()
	default:
		w.refuse(radar.Say("it detects changes with %s, which the radar cannot do", "它用 %s 检测变化，雷达无法做到", describe.Clip(processor, 60)))
	}
	if isSet(own["notification_muted"]) || isSet(s.application["all_muted"]) {
		w.lowIf("true")
		w.note("it was muted, so it does not alert until you remove its last `when` rule", "它原已静音；删除最后一条 `when` 规则后才会提醒")
	}
	w.notifications(&c.whole)
	for _, key := range []string{"ignore_status_codes", "notification_title", "notification_body"} {
		if isSet(own[key]) {
			w.leaveOut(key, noCounterpart)
		}
	}
	if slices.ContainsFunc(own["conditions"].List(), func(c radar.Value) bool { return isSet(c.Object().Get("value")) }) {
		w.leaveOut("conditions", radar.Say("write them again as `when` rules", "请改写为 `when` 规则"))
	}
}

// tagsOf lists a watch's own tags, and then those whose pattern takes in its address.
func (s *datastore) tagsOf(own options, address string) []string {
	ids := texts(own["tags"])
	for _, tag := range s.byAddress {
		if tag.pattern.MatchString(address) && !slices.Contains(ids, tag.uuid) {
			ids = append(ids, tag.uuid)
		}
	}
	return ids
}

// addressTag is a tag that watches get by their address.
type addressTag struct {
	uuid    string
	pattern *regexp.Regexp
}

var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".", `\[!`, "[^", `\[`, "[", `\]`, "]")

// addressTags reads each pattern as a part of an address, or with wildcards as all of one.
func (s *datastore) addressTags() (tags []addressTag) {
	for _, uuid := range slices.Sorted(maps.Keys(s.tags)) {
		written := clean(s.tags[uuid]["url_match_pattern"].String())
		pattern := regexp.QuoteMeta(written)
		if strings.ContainsAny(written, "*?[") {
			pattern = "^" + wildcards.Replace(pattern) + "$"
		}
		if re, err := regexp.Compile("(?i)" + pattern); err == nil && written != "" {
			tags = append(tags, addressTag{uuid, re})
		}
	}
	return tags
}

// gather returns a list setting of the watch, of its tags and, where there is one, of the whole application.
func (w watch) gather(key string) []string {
	list := texts(w.own[key])
	for _, tag := range w.tags {
		list = append(list, texts(tag[key])...)
	}
	return append(list, texts(w.store.application["global_"+key])...)
}

var notInFileName = lazy.Regexp(`[\W_]`)

func (w watch) request() {
	if method := strings.ToUpper(w.own.text("method")); method != "GET" {
		w.set("method", method)
		w.set("body", w.own["body"].String())
	}
	headers := slices.Concat(w.store.headers, w.own["headers"].Object(), w.store.headerFile(w.uuid, "headers.txt"))
	for _, tag := range w.tags {
		headers = append(headers, w.store.headerFile("headers-"+strings.ToLower(notInFileName().ReplaceAllString(tag["title"].String(), ""))+".txt")...)
	}
	w.setHeaders(slices.DeleteFunc(headers, func(header radar.Field) bool {
		template := isTemplate(header.Value.String())
		if template {
			w.leaveOut("headers."+header.Name, jinja)
		}
		return template
	}))
	proxy := cmp.Or(w.own.text("proxy"), w.store.requests["proxy"].String())
	for i, extra := range w.store.requests["extra_proxies"].List() {
		if known := optionsOf(extra); proxy == "ui-"+strconv.Itoa(i)+known["proxy_name"].String() {
			w.set("proxy", known.text("proxy_url"))
		}
	}
	if proxy == "no-proxy" {
		w.set("proxy", "direct")
	} else if proxy != "" && w.get("proxy") == "" {
		w.leaveOut("proxy", radar.Say("the backup does not hold its address", "备份中没有该代理的地址"))
	}
}

func (w watch) browser() {
	backend := w.own.text("fetch_backend")
	if backend == "" || backend == "system" {
		backend = w.store.application["fetch_backend"].String()
	}
	if backend == "" || backend == "html_requests" {
		return
	}
	w.settings.Set("browser", radar.Bool(true))
	for _, written := range w.own["browser_steps"].List() {
		w.browserStep(optionsOf(written))
	}
	if isSet(w.own["webdriver_js_execute_code"]) {
		w.refuse(radar.Say("it runs JavaScript before it reads the page, and the radar would see another page without that",
			"它在读取页面前执行 JavaScript，缺少这一步，雷达看到的将是另一个页面"))
	}
	if isSet(w.own["webdriver_delay"]) {
		w.leaveOut("webdriver_delay", noPause)
	}
}

func (w watch) browserStep(step options) {
	selector, value := strings.TrimPrefix(step.text("selector"), "xpath="), step["optional_value"].String()
	operation := step.text("operation")
	withText := `//body//*[not(self::script)][text()[contains(., "` + value + `")]]`
	breaksXPath := strings.HasSuffix(operation, " text") && strings.Contains(value, `"`)
	usable := !isTemplate(value) && !breaksXPath
	switch {
	case operation == "" || operation == "Choose one" || operation == "Goto site":
	case operation == "Click element" || operation == "Check checkbox":
		w.step("click", radar.Text(selector))
	case operation == "Click element containing text" && usable:
		w.step("click", radar.Text(withText))
	case operation == "Wait for text" && usable:
		w.step("wait_for", radar.Text(withText))
	case operation == "Enter text in field" && usable:
		w.step("fill", radar.Text(selector), radar.Field{Name: "text", Value: radar.Text(value)})
	case operation == "Scroll down":
		w.step("scroll", radar.Int(1))
	case strings.HasPrefix(operation, "Wait for"):
		w.leaveOut("browser_steps: "+operation, noPause)
	case strings.HasSuffix(operation, "if exists") || operation == "Remove elements":
		w.leaveOut("browser_steps: "+operation, radar.Say("the radar has no such step", "雷达没有对应的步骤"))
	default:
		w.refuse(radar.Say("the radar cannot take its browser step %q, and would see another page without it",
			"雷达无法执行它的浏览器步骤 %q，缺少这一步，看到的将是另一个页面", describe.Clip(operation, 60)))
	}
}

func between(v radar.Value) (total time.Duration) {
	const day = 24 * time.Hour
	for name, unit := range map[string]time.Duration{"weeks": 7 * day, "days": day, "hours": time.Hour, "minutes": time.Minute, "seconds": time.Second} {
		total += span(v.Object().Get(name), unit)
	}
	return total
}

func (w watch) schedule() {
	const usual = 3 * time.Hour
	intervalOf := func(o options) time.Duration {
		return cmp.Or(between(o["time_between_check"]), span(o["minutes_between_check"], time.Minute))
	}
	source := w.own
	if isSet(w.own["time_between_check_use_default"]) {
		source = w.store.requests
	}
	w.setSpan("interval", cmp.Or(intervalOf(source), intervalOf(w.store.requests), usual))

	limit := optionsOf(source["time_schedule_limit"])
	if !isSet(limit["enabled"]) {
		return
	}
	var days []string
	hours := map[string]bool{}
	for day := time.Sunday; day <= time.Saturday; day++ {
		name := strings.ToLower(day.String())
		if o := optionsOf(limit[name]); isSet(o["enabled"]) {
			start, _ := time.Parse("15:04", o.text("start_time")) // midnight if it is missing
			days = append(days, name[:3])
			if length := between(o["duration"]); length > 0 && length < 24*time.Hour {
				hours[" "+start.Format("15:04")+"-"+start.Add(length).Format("15:04")] = true
			} else {
				hours[""] = true
			}
		}
	}
	if len(hours) != 1 {
		w.leaveOut("time_schedule_limit", radar.Say("`active_hours` has the same hours on each of its days", "`active_hours` 每天的时段必须相同"))
		return
	}
	w.set("active_hours", strings.Join(days, ",")+slices.Collect(maps.Keys(hours))[0])
	if zone := limit.text("timezone"); zone != "" {
		w.note("its hours were in %s, and are now in the radar's time zone", "其时段原为 %s 时区，现按雷达的时区计算", zone)
	}
}
