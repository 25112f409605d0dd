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
)

// watch is one of changedetection.io's, with what it inherits from.
type watch struct {
	*draft
	store *datastore
	uuid  string
	own   options
	tags  []options
}

var jinja = radar.Say("it is a Jinja template", "它是 Jinja 模板")

func isTemplate(text string) bool {
	return strings.Contains(text, "{{") || strings.Contains(text, "{%")
}

func (s *datastore) addWatch(c *contents, uuid string) {
	own := s.watches[uuid]
	address, source := strings.CutPrefix(own.text("url"), "source:")
	w := watch{draft: c.add(0, cmp.Or(own.text("title"), own.text("page_title")), address), store: s, uuid: uuid, own: own}
	if isTemplate(address) || strings.Contains(own["body"].String(), "{%") {
		w.Status, w.Reason = Refused, radar.Say("its address or body is a Jinja template, which an import does not expand", "网址或请求体是 Jinja 模板，导入不会展开")
	}
	if w.Status == Refused {
		return
	}
	if source {
		w.leaveOut("source:", radar.Say("the page's visible text is watched instead of its source", "改为监测页面的可见文本，而非源代码"))
	}
	for _, id := range texts(own["tags"]) {
		tag := s.tags[id]
		if w.join(tag["title"].String()); tag != nil && len(w.tags) < maxGroups {
			w.tags = append(w.tags, tag)
		}
	}
	w.join(strings.Split(own.text("tag"), ",")...)
	if isSet(own["paused"]) {
		w.disable()
	}
	w.request()
	w.browser()
	w.schedule()
	switch processor := own.text("processor"); processor {
	case "restock_diff":
		w.restock()
	case "", "text_json_diff":
		w.selection()
		w.textRules()
	default:
		w.leaveOut(processor, radar.Say("the page's text is watched instead", "改为监测页面文本"))
	}
	if isSet(own["notification_muted"]) {
		w.lowIf("true")
	}
	if len(w.gather("notification_urls")) > 0 {
		w.leaveOut("notification_urls", ownChannels)
	}
	for _, key := range []string{"ignore_status_codes", "webdriver_js_execute_code", "remove_duplicate_lines", "notification_title", "notification_body"} {
		if isSet(own[key]) {
			w.leaveOut(key, noCounterpart)
		}
	}
	if slices.ContainsFunc(own["conditions"].List(), func(c radar.Value) bool { return isSet(c.Object().Get("value")) }) {
		w.leaveOut("conditions", radar.Say("write them again as `when` rules", "请改写为 `when` 规则"))
	}
}

// gather returns a list setting of the watch, of its tags and, where there is one, of the whole application.
func (w watch) gather(key string) []string {
	list := texts(w.own[key])
	for _, tag := range w.tags {
		list = append(list, texts(tag[key])...)
	}
	return append(list, texts(w.store.application["global_"+key])...)
}

var notInFileName = regexp.MustCompile(`[\W_]`)

func (w watch) request() {
	if method := strings.ToUpper(w.own.text("method")); method != "GET" {
		w.set("method", method)
		w.set("body", w.own["body"].String())
	}
	headers := slices.Concat(w.store.headers, w.own["headers"].Object(), w.store.headerFile(w.uuid, "headers.txt"))
	for _, tag := range w.tags {
		headers = append(headers, w.store.headerFile("headers-"+strings.ToLower(notInFileName.ReplaceAllString(tag["title"].String(), ""))+".txt")...)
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
		step := optionsOf(written)
		selector, value := strings.TrimPrefix(step.text("selector"), "xpath="), step["optional_value"].String()
		switch operation := step.text("operation"); operation {
		case "", "Choose one", "Goto site":
		case "Click element":
			w.step("click", radar.Text(selector))
		case "Enter text in field":
			if isTemplate(value) {
				w.leaveOut("browser_steps: "+operation, jinja)
			} else {
				w.step("fill", radar.Text(selector), radar.Field{Name: "text", Value: radar.Text(value)})
			}
		case "Wait for seconds":
			w.leaveOut("browser_steps: "+operation, noPause)
		case "Scroll down":
			w.step("scroll", radar.Int(1))
		default:
			w.leaveOut("browser_steps: "+operation, radar.Say("the radar has no such step", "雷达没有对应的步骤"))
		}
	}
	if isSet(w.own["webdriver_delay"]) {
		w.leaveOut("webdriver_delay", noPause)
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
