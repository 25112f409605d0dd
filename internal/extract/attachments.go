package extract

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

const (
	maxFileName = 80
	// maxFileLinks ends the search on a page that is a folder's listing.
	maxFileLinks = 200
	// documentTypes are the endings of files that may hold a notice's words, whether or not they can be read.
	documentTypes = `pdf|docx?|xls[xm]?|pptx?|od[tsp]|rtf|[ct]sv|txt|ofd|wps|et|zip|rar|7z|gz`
)

var (
	documentName = lazy.Regexp(`(?i)\.(?:` + documentTypes + `)(?:$|[\s(（\[【?&;,，])`)
	// scriptedFile is a quoted path in a script, with the label of the link that the script writes.
	scriptedFile = lazy.Regexp(`(?i)["']([^"'<>\s]*/[^"'<>\s]*\.(?:` + documentTypes + `)(?:\?[^"'<>\s\\]*)?)\\?["'](?:[^<>]*>([^<>]+)</a>)?`)
	// saysFile is how a link's label or type offers a file, and downloadPath how its address does.
	saysFile = lazy.Regexp(`(?i)^(?:附件|附表|attachment|annex|appendix|enclosure)|[(\[（]\s*(?:pdf|word|excel|docx?|xlsx?)\b|` +
		`^(?:download )?pdf$|^application/(?:pdf|msword|vnd\.)`)
	downloadPath = lazy.Regexp(`(?i)(?:down(?:load)?(?:_?file)?|attach\w*|annex|(?:get|show|view)_?(?:file|doc\w*)|documentcenter/view|/files?)` +
		`(?:\.\w{2,6})?(?:\?.|/\d)|\d[^/]*/(?:download|file|pdf)$`)
	// acts marks a link that does something to a file. It would be followed with the user's login.
	acts = lazy.Regexp(`(?i)delete|remove|logout|attachpay|(?:^|[^a-z])(?:del|pay|buy)(?:[^a-z]|attach|file)|删除|购买`)
	// ownBox and siteBox tell a side box of the article's files from one of the site's.
	ownBox    = lazy.Regexp(`(?i)attach|fujian|annex|appendi|enclos|document|download|\bfiles\b|附件|文件|文档|下载`)
	siteBox   = lazy.Regexp(`(?i)popular|latest|recent|quick|useful|常用|热门|最新|下载中心|下载专区`)
	copyright = lazy.Regexp(`(?i)©|ICP备|版权所有|all rights reserved`)
)

// FileLink is a link to what seems to be a file.
type FileLink struct {
	Name, URL string
	// IsCertain is true if the page says that it is a file, so that a web page in its place is a failure.
	IsCertain bool
	// InArticle is true if the page marks its place as the content.
	InArticle bool
}

// attachedFiles returns the files that a page offers or embeds, but for those in the site's furniture.
func attachedFiles(p *Parsed) []FileLink {
	return filesIn(p, func(b *page.Block) bool { return !isSiteWide(b) })
}

// SiteFiles returns the addresses of the files that a list's page offers around its rows, as all of the site's pages may.
func (x *Extractor) SiteFiles(doc radar.Document, encoding string) []string {
	if x.items == nil || x.items.rows == nil || x.readsJSON {
		return nil
	}
	links, _ := Study(doc, encoding, func(p *Parsed) (links []string) { // without them, a few files too many are read
		rows, _ := x.items.rows.nodes(p.in.tree)
		if len(rows) == 0 {
			return nil
		}
		first, last := p.Page().Of(rows[0]), p.Page().Of(rows[len(rows)-1])
		if first == nil || last == nil {
			return nil
		}
		list := first.Shared(last)
		for _, file := range filesIn(p, func(b *page.Block) bool { return !list.Holds(b) }) {
			links = append(links, file.URL)
		}
		return links
	})
	return links
}

func filesIn(p *Parsed, wanted func(*page.Block) bool) (files []FileLink) {
	base := cmp.Or(p.Base(), &url.URL{})
	take := func(b *page.Block, found []FileLink) {
		if len(found) == 0 || len(files) >= maxFileLinks || p.Abandoned() || !wanted(b) {
			return
		}
		for _, file := range found[:min(len(found), maxFileLinks)] {
			address, err := base.Parse(strings.ReplaceAll(file.URL, `\`, "/"))
			if err != nil || !radar.IsWeb(address) {
				continue
			}
			address.Fragment, address.User = "", nil
			file.URL, file.InArticle = address.String(), b.Role().Has(page.Main|page.Article)
			file.Name = FileName(file.Name, file.URL)
			if !slices.ContainsFunc(files, func(other FileLink) bool { return other.URL == file.URL }) {
				files = append(files, file)
			}
		}
	}
	for _, b := range p.Page().Blocks {
		take(b, filesOffered(b.Node))
	}
	for _, n := range p.Page().Unshown {
		take(n.Parent, filesOffered(n.Node))
	}
	return files
}

// filesOffered returns what an element links to, embeds or has a script open, with addresses as they are written.
func filesOffered(n *html.Node) []FileLink {
	if n.DataAtom == atom.Script {
		// Scripts outside the content, and those with data, speak of the whole site.
		inContent := n.Parent.DataAtom != atom.Head && n.Parent.DataAtom != atom.Body
		if !inContent || n.FirstChild == nil || strings.Contains(page.Attr(n, "type"), "json") {
			return nil
		}
		return filesScripted(n.FirstChild.Data, "")
	}
	link, label := page.Attr(n, "pdfsrc"), ""
	switch n.DataAtom {
	case atom.A:
		link, label = page.Attr(n, "href"), matchText(n, nil)
	case atom.Iframe, atom.Embed, atom.Object:
		link = viewed(cmp.Or(page.Attr(n, "src"), page.Attr(n, "data")))
	}
	if link == "" || link[0] == '#' || strings.HasPrefix(strings.ToLower(link), "javascript:") {
		return filesScripted(link+page.Attr(n, "onclick"), label)
	}
	link, _, _ = strings.Cut(link, "#")
	if file, ok := fileLinked(n, link, label); ok {
		return []FileLink{file}
	}
	return nil
}

// fileLinked weighs what an element, its label and its address say of a link.
func fileLinked(n *html.Node, link, label string) (file FileLink, ok bool) {
	file = FileLink{Name: cmp.Or(label, page.Attr(n, "title")), URL: link, IsCertain: true}
	isNamed := documentName().MatchString(link)
	for _, name := range []string{page.Attr(n, "title"), page.Attr(n, "download"), label} {
		if documentName().MatchString(name) {
			file.Name, isNamed = name, true
		}
	}
	address, _, hasQuery := strings.Cut(link, "?")
	switch {
	case isNamed && radar.NamesFile(address):
		return file, true
	case isNamed:
		return file, !acts().MatchString(link)
	case radar.NamesFile(address), namesPicture(address), strings.HasSuffix(address, "html"): // an installer, a recording or a page
		return file, false
	}
	before := ""
	if n.PrevSibling != nil && n.PrevSibling.Type == html.TextNode {
		before = strings.TrimSpace(n.PrevSibling.Data)
	}
	isDownload := downloadPath().MatchString(link)
	file.IsCertain = isDownload && hasQuery || saysFile().MatchString(file.Name) || saysFile().MatchString(page.Attr(n, "type"))
	mayBe := isDownload || page.HasAttr(n, "download") || saysFile().MatchString(before) || isInFileBox(n)
	return file, (file.IsCertain || mayBe) && !acts().MatchString(link+" "+label)
}

// isInFileBox reports whether a link, or an element close around it, is named for attachments.
func isInFileBox(n *html.Node) bool {
	const reach = 4
	for i := 0; i < reach && n != nil && n.DataAtom != atom.Body; i, n = i+1, n.Parent {
		names := strings.ToLower(page.Attr(n, "class") + page.Attr(n, "id"))
		if strings.Contains(names, "attach") || strings.Contains(names, "fujian") {
			return true
		}
	}
	return false
}

func filesScripted(script, label string) (files []FileLink) {
	if script == "" {
		return nil
	}
	for _, found := range scriptedFile().FindAllStringSubmatch(strings.ReplaceAll(script, `\/`, "/"), maxFileLinks) {
		files = append(files, FileLink{Name: cmp.Or(fold(found[2]), label), URL: found[1], IsCertain: true})
	}
	return files
}

// viewed returns the file that a viewer such as PDF.js is given, or else the address as it is.
func viewed(link string) string {
	viewer, err := url.Parse(link)
	if err != nil || !strings.Contains(strings.ToLower(viewer.Host+viewer.Path), "view") {
		return link
	}
	for _, name := range []string{"file", "url", "src"} {
		if file := viewer.Query().Get(name); strings.Contains(file, "/") {
			return file
		}
	}
	return link
}

// FileName is what to call a file: its link's label, unless that only says to click, or else the name in its address.
func FileName(label, link string) string {
	address, err := url.Parse(link)
	isBare := slices.Contains([]string{"", "here", "click here", "download", "pdf", "下载", "点击下载", "附件", "附件下载"}, strings.ToLower(label))
	if isBare && err == nil && (label == "" || radar.NamesFile(address.Path)) {
		label = strings.ToValidUTF8(withoutNUL(path.Base(address.Path)), "\ufffd")
	}
	return firstRunes(label, maxFileName)
}

// isSiteWide reports whether a block is part of what a site puts around each of its pages.
func isSiteWide(b *page.Block) bool {
	const beside = page.Aside | page.Related
	role := b.Role()
	switch {
	case role.Has(page.Article):
		return false
	case role.Has(page.Menu | page.Header), role.Has(page.Footer) && !role.Has(page.Main):
		return true
	case !role.Has(beside):
		// A footer that is not called one is known by its words.
		isSmall := func(box *page.Block) bool {
			return box.Prose <= 2*page.ParagraphWidth && 2*box.Width < b.Page().Root().Width
		}
		label := nearestLabel(b, isSmall, ownBox(), copyright())
		return label != "" && !ownBox().MatchString(label)
	}
	label := nearestLabel(b, func(box *page.Block) bool { return box.Role().Has(beside) }, ownBox(), siteBox())
	if label == "" {
		return !role.Has(page.Main) && !saysFile().MatchString(matchText(b.Node, nil))
	}
	return siteBox().MatchString(label)
}

// nearestLabel returns the names and the text outside links of the smallest box around a block in which one of two patterns is found.
func nearestLabel(b *page.Block, within func(*page.Block) bool, one, other *regexp.Regexp) string {
	const widestBox = 1000
	for box := b; box.Parent != nil && box.Width <= widestBox && !box.Landmark && within(box); box = box.Parent {
		words := []string{box.Attr("class"), box.Attr("id")}
		for _, run := range box.Runs() {
			if run.Block.Link == nil {
				words = append(words, run.Text)
			}
		}
		if label := strings.Join(words, " "); one.MatchString(label) || other.MatchString(label) {
			return label
		}
	}
	return ""
}
