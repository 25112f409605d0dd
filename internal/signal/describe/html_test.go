package describe

import "testing"

func TestBackticksBecomeCodeAndAllElseStaysText(t *testing.T) {
	for message, want := range map[string]string{
		"set `encoding` or `locale`":                      "set <code>encoding</code> or <code>locale</code>",
		"请设置 `browser: true`。":                            "请设置 <code>browser: true</code>。",
		"the rule `a == \"<b>\"` failed":                  "the rule <code>a == &#34;&lt;b&gt;&#34;</code> failed",
		"it began \"`x\\\"`\"; set `jq`":                  "it began &#34;`x\\&#34;`&#34;; set <code>jq</code>",
		"标题是“`x`”":                                        "标题是“`x`”",
		"a fix (or run `radar repair x`); wait (a while)": "a fix; wait (a while)",
		"建议修复（或运行 `radar repair x`）":                      "建议修复",
		"“(see `radar list`)”":                            "“(see `radar list`)”",
		"a $ or ` that a <shell> expands":                 "a $ or ` that a &lt;shell&gt; expands",
	} {
		if got := string(HTML(message)); got != want {
			t.Errorf("%s gives %s, want %s", message, got, want)
		}
	}
}
