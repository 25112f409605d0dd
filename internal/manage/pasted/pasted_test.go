package pasted

import (
	"strings"
	"testing"
)

func TestLinesAsPeopleWriteThem(t *testing.T) {
	for line, want := range map[string]string{
		"https://a.example/x":                              "=https://a.example/x",
		"\ufeff HTTPS://a.example/X\u200b\r":               "=https://a.example/X",
		"https://a.example/x Desk lamp (red)":              "Desk lamp (red)=https://a.example/x",
		"Desk lamp: https://a.example/x":                   "Desk lamp=https://a.example/x",
		"台灯：https://a.example/x。":                          "台灯=https://a.example/x",
		"https://a.example/x（台灯）":                          "台灯=https://a.example/x",
		"https://a.example/x,台灯":                           "台灯=https://a.example/x",
		"https://a.example/x,Desk lamp":                    "Desk lamp=https://a.example/x",
		"https://a.example台灯":                              "台灯=https://a.example",
		"Lamp (https://a.example/x).":                      "Lamp=https://a.example/x",
		"Lamp,https://a.example/x,5m":                      "Lamp=https://a.example/x",
		"7\tLamp\thttps://a.example/x\tshops":              "Lamp=https://a.example/x",
		"| Lamp | https://a.example/x |":                   "Lamp=https://a.example/x",
		"https://a.example/x,https://b.example/y":          "=https://a.example/x =https://b.example/y",
		"https://a.example/x?p=1; https://b.example、c.com": "=https://a.example/x?p=1 =https://b.example =https://c.com",
		"https://a.example and https://b.example":          "=https://a.example =https://b.example",
		"甲 https://a.example，乙 https://b.example":          "甲=https://a.example 乙=https://b.example",
		"https://a.example One, https://b.example Two":     "One=https://a.example Two=https://b.example",
		"- [ ] https://a.example":                          "=https://a.example",
		"12. Lamp - https://a.example":                     "Lamp=https://a.example",
		"3、台灯 a.example/x":                                 "台灯=https://a.example/x",
		"3.https://a.example":                              "=https://a.example",
		"（2）台灯www.a.example":                               "台灯=https://www.a.example",
		"• [Lamp](https://a.example/x_(y) \"Buy\")":        "Lamp=https://a.example/x_(y)",
		"[One](a.example), [b.example](https://b.example)": "One=https://a.example =https://b.example",
		"a.example":                        "=https://a.example",
		"163.com":                          "=https://163.com",
		"192.0.2.7:8080/status":            "=https://192.0.2.7:8080/status",
		"a.com,b.com/y":                    "=https://a.com =https://b.com/y",
		"Node.js nodejs.org":               "Node.js=https://nodejs.org",
		"shop.com https://item.shop.com/1": "shop.com=https://item.shop.com/1",
		"ｈｔｔｐｓ：／／ａ．ｅｘａｍｐｌｅ／ｘ":                                 "=https://a.example/x",
		"【商城】https://a.example/h.x?tk=1 AB12 「护眼台灯」点击链接直接打开":  "护眼台灯=https://a.example/h.x?tk=1",
		"7.1 好看 https://a.example/x/复制此链接，打开看看":               "=https://a.example/x/",
		"https://a.example/tz/index.shtml人社局":                 "人社局=https://a.example/tz/index.shtml",
		"https://a.example/wiki/A股?f=a.html页":                 "=https://a.example/wiki/A股?f=a.html页",
		"Check out this lamp! https://a.example/d/1":          "=https://a.example/d/1",
		"https://a.example/@48.1,11.5/1,2.html?ids=1,2&a[]=3": "=https://a.example/@48.1,11.5/1,2.html?ids=1,2&a[]=3",
		"https://a.example/?u=http://b.example,http://c.net":  "=https://a.example/?u=http://b.example,http://c.net",
		"https://a.example/2020/https://b.example/":           "=https://a.example/2020/https://b.example/",
		"https://a.example/wiki/Go语言":                         "=https://a.example/wiki/Go语言",
		"https://例子.中国/新闻":                                    "=https://例子.中国/新闻",
		"http://[2001:db8::1]:81/x":                           "=http://[2001:db8::1]:81/x",
		"ask me@mail.com about notes.txt, v1.2":               "",
	} {
		var got []string
		for _, a := range Line(line) {
			got = append(got, a.Name+"="+a.URL)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q gives %q, want %q", line, got, want)
		}
	}
}

func FuzzLine(f *testing.F) {
	f.Add("1. [a](b.com) 'http://x',y.com/（")
	f.Fuzz(func(t *testing.T, line string) {
		for _, a := range Line(line) {
			if !strings.Contains(a.URL, "://") || strings.ContainsAny(a.URL, " \t\n") {
				t.Errorf("%q gives the address %q", line, a.URL)
			}
		}
	})
}
