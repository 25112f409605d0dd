package importer

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

var (
	jobKey        = lazy.Regexp(`(?m)(?:^[ -]*|[{,] *)["']?(?:url|navigate|command)["']? *:[\s\p{Zs}]`)
	documentStart = lazy.Regexp(`(?m)^(?:---|\.\.\.)(?:[ \t]|$)`)
	// webchangesKey is one that urlwatch does not know.
	webchangesKey = lazy.Regexp(`\b(?:filters|use_browser|differ|(?:additions|deletions)_only|(?:keep|delete)_lines_containing)["']? *:`)
	ownFile       = lazy.Regexp(`(?m)^(?:targets|channels):`)
)

func isJobs(text string) bool { return jobKey().MatchString(text) && !ownFile().MatchString(text) }

// readJobs parses each document apart, so that a slip in one job costs only that job.
func readJobs(c *contents, text string) error {
	c.webchanges = webchangesKey().MatchString(text)
	var extent config.Extent
	above := 0
	for _, document := range documentStart().Split(text, -1) {
		if root, err := parseYAML(document, above); err != nil {
			c.reject(above+1, "", radar.Explain(err))
		} else if err := extent.Add(root); err != nil {
			return err
		} else {
			c.addJobs(above, root)
		}
		if c.full() {
			return nil
		}
		above += strings.Count(document, "\n")
	}
	c.whole.note("the file names no schedule, so each target has the usual interval of its kind", "文件中没有扫描周期，各目标使用其类型的默认间隔")
	return nil
}

// addJobs takes a document of one job, or of a list of them.
func (c *contents) addJobs(above int, root *yaml.Node) {
	jobs := []*yaml.Node{root}
	if root.Kind == yaml.SequenceNode {
		jobs = root.Content
	}
	for _, node := range jobs {
		if job := valueOf(node); !job.IsNull() && !c.full() {
			c.addJob(above+node.Line, optionsOf(job))
		}
	}
}

func (c *contents) addJob(line int, job options) {
	name, kind := job.text("name"), job.text("kind")
	if !job.take("command").IsNull() || kind == "shell" || kind == "command" {
		c.reject(line, name, radar.Say("it is a command, and an import never runs one", "这是命令任务，导入从不执行命令"))
		return
	}
	browser := isSet(job.take("use_browser")) || isSet(job["navigate"]) || kind == "browser"
	d := c.add(line, name, withQuery(job.text("url", "navigate"), form(job.take("params"))))
	d.set("link", job.text("user_visible_url"))
	d.join(texts(job.take("tags"))...)
	if isOff(job.take("enabled")) {
		d.disable()
	}
	d.jobRequest(job)
	if browser {
		d.settings.Set("browser", radar.Bool(true))
		for _, selector := range texts(job.take("wait_for", "wait_for_selector")) {
			if number(radar.Text(selector)) > 0 {
				d.leaveOut("wait_for", noPause)
				continue
			}
			d.step("wait_for", radar.Text(selector))
		}
	}
	d.jobReading(job, c.webchanges)
	for _, key := range job.rest() {
		switch {
		case key == "diff_tool" || key == "differ" && strings.Contains(job[key].String(), "command"):
			d.leaveOut(key, neverRun)
		case key == "max_tries" || strings.HasPrefix(key, "ignore_") && strings.HasSuffix(key, "_errors"):
			d.leaveOut(key, radar.Say("a target counts as failing after three failures in a row", "连续失败三次才算故障"))
		default:
			d.leaveOut(key, noCounterpart)
		}
	}
}

// jobReading sets what is watched of a job's reply.
func (d *draft) jobReading(job options, isWebchanges bool) {
	filters := filtersOf(job.take("filters", "filter"))
	additions, deletions := isSet(job.take("additions_only")), isSet(job.take("deletions_only"))
	switch {
	case additions:
		d.lowIf("%s", nothingAdded)
	case deletions:
		d.lowIf("%s", nothingRemoved)
	case onlyJSON(filters):
		d.readJSON("", jqProgram(filters))
		if d.get("jq") != "" {
			d.tellOfCounters()
		}
		return
	case len(filters)+len(job.rest()) == 0 && len(d.settings) == 1:
		if d.guessByAddress(); d.get("preset") != "" || d.get("kind") == string(radar.KindFeed) || d.get("kind") == string(radar.KindJSON) {
			return
		}
		d.settings = slices.DeleteFunc(d.settings, func(f radar.Field) bool { return f.Name == "kind" })
	}
	if len(filters) == 0 {
		d.note("as it has no filter, its source is watched; remove `filters` to watch only what the page shows",
			"该任务没有过滤器，因此监测源代码；删除 `filters` 即可只监测页面显示的内容")
	}
	d.jobFilters(filters, isWebchanges)
}

func (d *draft) jobRequest(job options) {
	headers := radar.Fields{{Name: "User-Agent", Value: job.take("useragent", "user_agent")}}
	data, asJSON := job.take("data"), isSet(job.take("data_as_json"))
	if isSet(data) {
		body, contentType := form(data), "application/x-www-form-urlencoded"
		if asJSON {
			body, contentType = data.String(), "application/json"
		}
		d.set("body", body)
		headers.Set("Content-Type", radar.Text(contentType))
	}
	d.set("method", job.text("method"))
	d.setHeaders(headers, job.take("headers").Object())
	var cookies []string
	for _, cookie := range job.take("cookies").Object() {
		cookies = append(cookies, cookie.Name+"="+cookie.Value.String())
	}
	d.set("cookie", strings.Join(cookies, "; "))
	d.set("encoding", job.text("encoding"))
	d.setSpan("timeout", span(job.take("timeout"), time.Second))
	proxy, secure := job.text("http_proxy"), job.text("https_proxy")
	if strings.HasPrefix(d.URL, "https:") {
		proxy = cmp.Or(secure, proxy)
	}
	d.set("proxy", cmp.Or(job.text("proxy"), proxy))
	if isSet(job.take("ssl_no_verify", "ignore_https_errors")) {
		d.setIn("tls", "verify", radar.Bool(false))
	}
}

// form encodes a map as a query, and leaves text as it is.
func form(v radar.Value) string {
	if v.Kind() != radar.ObjectValue {
		return v.String()
	}
	var pairs []string
	for _, member := range v.Object() {
		values := member.Value.List()
		if member.Value.Kind() != radar.ListValue {
			values = []radar.Value{member.Value}
		}
		for _, value := range slices.DeleteFunc(slices.Clone(values), radar.Value.IsNull) {
			pairs = append(pairs, url.QueryEscape(member.Name)+"="+url.QueryEscape(value.String()))
		}
	}
	return strings.Join(pairs, "&")
}

func withQuery(address, query string) string {
	u, err := url.Parse(address)
	if err != nil || query == "" {
		return address
	}
	u.RawQuery = strings.TrimPrefix(u.RawQuery+"&"+query, "&")
	return u.String()
}
