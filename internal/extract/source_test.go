package extract

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
)

func TestUnwrapAndJQ(t *testing.T) {
	for _, c := range []struct{ name, unwrap, jq, body, want, defect string }{
		{name: "script by id", unwrap: "script#state", body: `<script>{"a":0}</script><script id=state>{"a":"x &amp; y"}</script>`, want: `{"a":"x &amp; y"}`},
		{name: "script that assigns", unwrap: "#state", body: `<script id=state>var s = {"a":1}; go(s)</script>`, want: `{"a":1}`},
		{name: "marker, minified", unwrap: "window.state =", body: `<script>window.state={"a":1};go()</script>`, want: `{"a":1}`},
		{name: "marker that is also CSS", unwrap: "window.state", body: `<script>if (window.state) {}; window.state = {"a":1}</script>`, want: `{"a":1}`},
		{name: "marker in prose", unwrap: "state =", body: `<p>state = {"a":0}</p><script>state = {"a":1}</script>`, want: `{"a":1}`},
		{name: "comment", unwrap: "<!--data:", body: `<p><!--data:{"a":"-->!"}--></p>`, want: `{"a":"-->!"}`},
		{name: "nothing there", unwrap: "state =", body: `<title>Log in</title>`, defect: `titled "Log in"`},
		{name: "not JSON", unwrap: "state =", body: `<script>state = {a: 1}</script>`, defect: "not valid JSON"},
		{name: "both", unwrap: "state =", jq: ".b", body: `<script>state = {"b":{"a":1}}</script>`, want: `{"a":1}`},
		{name: "long ids", jq: `{a: .id, b: (.id + 1), c: (.id | tostring), d: (1 / 4), e: nan}`, body: `{"id":9234567890123456789}`,
			want: `{"a":9234567890123456789,"b":9234567890123456790,"c":"9234567890123456789","d":0.25,"e":null}`},
		{name: "several outputs", jq: ".[] | . * 2", body: `[1,2]`, want: `{"$":[2,4]}`},
		{name: "no environment", jq: "{a: env, b: $ENV}", body: `1`, want: `{"a":{},"b":{}}`},
		{name: "failure", jq: ".a[]", body: `{}`, defect: "cannot iterate over: null"},
		{name: "endless", jq: "last(repeat(1))", body: `1`, defect: "longer than the limit"},
		{name: "too many", jq: "[range(800000) | {}]", body: `1`, defect: "3,000,000 names and values"},
	} {
		t.Run(c.name, func(t *testing.T) {
			x := mustCompile(t, Rules{Kind: radar.KindJSON, Unwrap: c.unwrap, JQ: c.jq})
			if c.name == "endless" {
				x.jq.timeout = time.Millisecond
			}
			result := x.Extract(document("text/html", c.body), now)
			if !strings.Contains(result.Defect.EN, c.defect) || result.Defect.IsZero() != (c.defect == "") {
				t.Fatalf("defect %q, want %q", result.Defect.EN, c.defect)
			}
			if got := asJSON(result.Snapshot.Fields); c.defect == "" && got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestSourceProblems(t *testing.T) {
	rows := &Items{Select: "li", Fields: named("title", "a")}
	for want, rules := range map[string]Rules{
		"not valid jq":      {Kind: radar.KindJSON, JQ: ".a |"},
		"no modules":        {Kind: radar.KindJSON, JQ: `import "m" as m; .`},
		"other inputs":      {Kind: radar.KindJSON, JQ: "input"},
		"not valid CSS":     {Kind: radar.KindJSON, Unwrap: "script[id"},
		"takes CSS":         {Kind: radar.KindJSON, Unwrap: " "},
		"nothing reads it":  {Unwrap: "state ="},
		"reads HTML":        {JQ: ".", Fields: named("title", "h1")},
		"only to lists":     {Next: "a.next"},
		"different formats": {Kind: radar.KindList, Items: rows, Next: "$.next"},
	} {
		if _, problems := Compile(rules); len(problems) != 1 || !strings.Contains(fmt.Sprint(problems), want) {
			t.Errorf("got %v, want one problem with %q", problems, want)
		}
	}
}

func TestReshapingChangesTheShape(t *testing.T) {
	rules := ranking("$[*]", named("title", "$.t")...)
	plain := mustCompile(t, rules).Shape()
	rules.JQ = ".rows"
	if got := mustCompile(t, rules).Shape(); got.Rows == plain.Rows || got.ItemFields["title"].Rule == plain.ItemFields["title"].Rule {
		t.Errorf("jq left the shape as it was: %v", got)
	}
}

func TestNextPage(t *testing.T) {
	for _, c := range []struct{ rows, next, body, want string }{
		{"li", "a.next", `<a class=next href="?p=2&amp;spm=1#top">`, "https://site.example/dir/page?p=2&spm=1"},
		{"li", ".next", `<base href=/all/><b class=next><a href=2>`, "https://site.example/all/2"},
		{"li", "//a[.='下一页']/@href", `<a href=1>上一页</a><a href=3>下一页</a>`, "https://site.example/dir/3"},
		{"li", "a", `<a href="javascript:next()">`, ""},
		{"li", "a", `<a href="#">`, ""},
		{"li", "a", `<a>more</a>`, ""},
		{"$.rows", "$.next", `{"next": "/api?after=9"}`, "https://site.example/api?after=9"},
		{"$.rows", "$.next", `{"next": false}`, ""},
		{"", "link[rel=next]", `<feed><link rel="next" href="older.xml"/></feed>`, "https://site.example/dir/older.xml"},
	} {
		rules := Rules{Kind: radar.KindFeed}
		if c.rows != "" {
			rules = ranking(c.rows, named("title", ".")...)
		}
		rules.Next = c.next
		if got := mustCompile(t, rules).NextPage(document("text/html", c.body)); got != c.want {
			t.Errorf("%s in %s: got %q, want %q", c.next, c.body, got, c.want)
		}
	}
}

func TestFurtherPages(t *testing.T) {
	rules := ranking("li", named("url", "a")...)
	rules.AllowEmpty = true
	x, first := mustCompile(t, rules), document("text/html", `<li><a href=a></a><li><a href=/b></a>`)
	page := func(body string) radar.Document {
		return radar.Document{URL: "https://site.example/older/2", ContentType: "text/html", Body: []byte(body)}
	}
	result := x.Extract(first, now, page(`<li><a href=/b></a><li><a href=c></a>`))
	var got []string
	for _, item := range result.Snapshot.Items {
		got = append(got, item.Fields.Get("rank").String()+strings.TrimPrefix(item.Key, "https://site.example"))
	}
	if want := "1/dir/a 2/b 3/older/c"; strings.Join(got, " ") != want || !result.Defect.IsZero() {
		t.Fatalf("got %v (%s), want %s", got, result.Defect.EN, want)
	}
	if raw := result.Raw(2); !strings.Contains(raw, `"c"`) {
		t.Errorf("the last item's raw row is %s", raw)
	}
	for body, want := range map[string]string{"": "page 2: the reply is empty", "<p>Log in": "page 2 has no items", "<li>Log in": "page 2 has no items"} {
		if got := x.Extract(first, now, page(body)).Defect.EN; !strings.Contains(got, want) {
			t.Errorf("%q: defect %q, want %q", body, got, want)
		}
	}
}

func TestFeedTTL(t *testing.T) {
	for text, want := range map[string]time.Duration{"90": 90 * time.Minute, "-1": 0, "soon": 0, "99999999999999": 0} {
		body := "<rss><channel><ttl>" + text + "</ttl><item><title>A</title></item></channel></rss>"
		for _, items := range []*Items{nil, {Select: "item", Fields: named("title", "title")}} {
			if got := run(t, Rules{Kind: radar.KindFeed, Items: items}, body).TTL; got != want {
				t.Errorf("ttl %q: got %v, want %v", text, got, want)
			}
		}
	}
}
