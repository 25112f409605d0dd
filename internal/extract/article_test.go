package extract

import (
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/samples"
)

func TestReadLinked(t *testing.T) {
	const sentence = "市图书馆将于下月起延长开放时间，周末也照常接待读者，并增设两间自习室。"
	page := func(paragraphs int) string {
		return `<title>通知</title><div class="menu"><a href="/">首页</a><a href="/n">新闻中心</a></div><div class="content">` +
			strings.Repeat("<p>\n  "+sentence+"</p>", paragraphs) + `</div><div class="footer">版权所有</div>`
	}
	for _, paragraphs := range []int{3, 700} {
		want := strings.TrimSpace(strings.Repeat(sentence+" ", paragraphs))
		if got, err := ReadLinked(document("text/html", encoded(t, "gbk", page(paragraphs))), "gbk"); got.Text != want || got.IsFile || got.IsCut {
			t.Errorf("%d paragraphs: got %.200q, %v", paragraphs, got.Text, err)
		}
	}
	for _, c := range []struct {
		contentType, body, ending string
		isFile, fails             bool
	}{
		{"text/html", "<div id=app></div><script>go()</script>", "", false, false},
		{"text/html; charset=utf-8", page(3) + strings.Repeat("<br>", maxArticleElements), "版权所有", false, false},
		{"application/json", `{"a": 1}`, "", false, false},
		{"text/plain", "Closed\non Monday", "Closed on Monday", true, false},
		{"application/msword", `<html xmlns:w="urn:schemas-microsoft-com:office:word"><p>Fees rise`, "Fees rise", true, false},
		{"text/html", samples.Word(strings.Repeat("word ", MaxLinkedText/4)), cutMark, true, false},
		{"application/zip", samples.Zip(map[string]string{"a": "b"}), "", true, true},
	} {
		got, err := ReadLinked(document(c.contentType, c.body), "")
		endsRight := strings.HasSuffix(got.Text, c.ending) && (got.Text == "") == (c.ending == "") && got.IsCut == (c.ending == cutMark)
		if !endsRight || got.IsFile != c.isFile || (err != nil) != c.fails {
			t.Errorf("%s gave %.80q, a file: %t, %v", c.contentType, got.Text, got.IsFile, err)
		}
	}
}

func TestAttachedFiles(t *testing.T) {
	article := `<div class="text"><h1>Notice</h1>` + strings.Repeat("<p>"+strings.Repeat("The council has agreed on the plan. ", 5)+"</p>", 4) + `</div>`
	for markup, want := range map[string]string{
		`<p>附件：<a href="./P020.pdf#page=2">项目清单</a> <a href="P020.pdf">下载</a>`:                               "项目清单 /n/P020.pdf",
		`<a href="/f/%E6%8A%A5%E5%90%8D.docx">点击下载</a>`:                                                      "报名.docx /f/%E6%8A%A5%E5%90%8D.docx",
		`<a href="/system/_content/download.jsp?owner=1&wbfileid=7">申报表</a>`:                                 "申报表 /system/_content/download.jsp?owner=1&wbfileid=7",
		`<a href="/module/get.jsp?filename=a1.xlsx&c=0">名单</a>`:                                              "名单 /module/get.jsp?filename=a1.xlsx&c=0",
		`<a href="/r/8f3a">岗位表.xls</a>`:                                                                      "岗位表.xls /r/8f3a",
		`<p>附件1：<a href="/r/8f3b">岗位表</a>`:                                                                   "岗位表 /r/8f3b",
		`<a href="/media/41">Budget (PDF, 2 MB)</a>`:                                                         "Budget (PDF, 2 MB) /media/41",
		`<a href="/DocumentCenter/View/12/Agenda">Agenda</a>`:                                                "Agenda /DocumentCenter/View/12/Agenda",
		`<a href="/media/41/download">Minutes</a>`:                                                           "Minutes /media/41/download",
		`<ul class="attachment-list"><li><a href="/r/9">Plan</a></ul>`:                                       "Plan /r/9",
		`<a href="javascript:void(0)" onclick="save('/up/a.pdf')">公告</a>`:                                    "公告 /up/a.pdf",
		`<div><script>var f = '<a href="./P1.doc">细则</a>'; document.write(f)</script></div>`:                 "细则 /n/P1.doc",
		`<iframe src="/pdfjs/web/viewer.html?file=%2Fup%2Fb.pdf"></iframe>`:                                  "b.pdf /up/b.pdf",
		`<div class="player" pdfsrc="/up/c.pdf"></div>`:                                                      "c.pdf /up/c.pdf",
		`<aside><h2>Documents</h2><ul><li><a href="/d.pdf">Report</a></ul></aside>`:                          "Report /d.pdf",
		`<div class="related"><h3>相关附件</h3><a href="/e.pdf">解读</a></div>`:                                    "解读 /e.pdf",
		`<aside><h2>Popular downloads</h2><ul><li><a href="/d.pdf">Bin days</a></ul></aside>`:                "",
		`<div class="sidebar"><a href="/d.pdf">Town map</a></div>`:                                           "",
		`<footer><a href="/privacy.pdf">Privacy</a></footer><nav><a href="/guide.pdf">Guide</a></nav>`:       "",
		`<div class="b"><p><a href="/licence.pdf">营业执照</a></p><p>版权所有 某ICP备1号</p></div>`:                     "",
		`<a href="/app.apk" download>App</a><a href="/downloads/">Downloads</a><a href="/n/2.html">Next</a>`: "",
		`<div class="attachments"><a href="/r/9?do=delete">a.pdf</a><a href="/r/10">Remove</a></div>`:        "",
		`<a href="file:///c:/a.doc">a.doc</a><a href="mailto:a@b.pdf">Write</a>`:                             "",
	} {
		doc := radar.Document{URL: "http://town.example/n/1.html", ContentType: "text/html; charset=utf-8", Body: []byte(article + markup)}
		linked, err := ReadLinked(doc, "")
		var got []string
		for _, file := range linked.Files {
			got = append(got, file.Name+" "+strings.TrimPrefix(file.URL, "http://town.example"))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s: got %q, %v", markup, got, err)
		}
	}
}

func TestAShortNoticeIsReadWithoutItsBreadcrumbs(t *testing.T) {
	const notice = `<div><h2>关于办公地址变更的通知</h2><p>本局自下月起迁至新址办公，详见附件。</p></div>`
	for _, crumbs := range []string{
		`<div class="pos">当前位置：首页 &gt; 行政许可</div>`,
		`<div><span>您现在的位置：</span><a href="/">首页</a> &gt; <a href="/x">行政许可</a></div>`,
		`<p><b>You are here:</b> Home / 行政许可</p>`,
	} {
		linked, err := ReadLinked(document("text/html", `<html><body><div>`+crumbs+notice+`</div>`), "")
		if err != nil || strings.Contains(linked.Text, "许可") || !strings.Contains(linked.Text, "迁至新址") {
			t.Errorf("%s gives %q, %v", crumbs, linked.Text, err)
		}
	}
}
