package editor

import (
	"bytes"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// framePolicy lets a fetched page do nothing but be styled by what it holds, even if it is opened outside its frame.
// It keeps its origin so that the editor's script can hear the clicks.
const framePolicy = "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src data:; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'self'"

// frameStyle marks what is pointed at and what was picked, and shows pages that wait for a script to reveal them.
const frameStyle = `:where(html){background:#fff}
html,body{overflow:auto!important;visibility:visible!important;opacity:1!important}
*{cursor:crosshair!important}
img[data-radar-blank]{background:#8882;max-width:100%}
@media (hover:hover){body *:hover:not(:has(:hover)){outline:2px solid #2563d9!important;outline-offset:-1px}}
[data-radar-found],[data-radar-pointed]{outline:2px solid #2563d9!important;outline-offset:1px}
[data-radar-picked]{outline:2px solid #17753c!important;background:#17753c22!important}`

// blankPicture keeps a picture's place, so that the layout holds.
const blankPicture = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='24' height='24'/%3E"

// frame serves a kept page. It never fetches: for one that this node lacks, the script posts the form into the frame.
func (ed *editor) frame(w http.ResponseWriter, r *http.Request) error {
	var p *picker
	if page, found := ed.replies.named(r.PathValue("token")); found && page.styles != nil {
		p = &picker{page: page}
	}
	ed.sendFrame(w, r, p)
	return nil
}

// sendFrame answers with a picker's page, disarmed.
func (ed *editor) sendFrame(w http.ResponseWriter, r *http.Request, p *picker) {
	w.Header().Set("Content-Security-Policy", framePolicy)
	w.Header().Set("X-Frame-Options", "SAMEORIGIN")
	w.Header().Set("Cache-Control", "no-store")
	if p == nil || p.Tree != nil {
		http.Error(w, ed.pages.Reader(r).Say("The page is not at hand. Press “Look again”.", "暂时无法显示这个页面，请点击“重新抓取”。"), http.StatusNotFound)
		return
	}
	page := p.page
	var out bytes.Buffer
	err := page.inTurn(r.Context(), func() error {
		root, err := suggest.Tree(page.doc, page.encoding)
		if err != nil {
			return err
		}
		disarm(root, page.styles)
		return html.Render(&out, root)
	})
	if err != nil {
		http.Error(w, radar.Explain(err).In(ed.pages.Reader(r).Language), http.StatusUnprocessableEntity)
		return
	}
	out.WriteString("<style>" + frameStyle + "</style>")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = out.WriteTo(w) // the reader has gone
}

var (
	// dropped run, load or redirect, or hold text that a browser may parse otherwise than we did.
	dropped = strings.Fields("script noscript template iframe frame frameset object embed applet portal fencedframe base meta link " +
		"svg math audio video source track noembed noframes xmp plaintext")
	keptAttributes = strings.Fields("id class style title alt lang dir hidden open role type value placeholder checked selected media " +
		"width height colspan rowspan align valign bgcolor color size border cellpadding cellspacing start")
	plainTag = lazy.Regexp(`^[a-z][\w:-]*$`)
	// Attributes of these names mean nothing to a browser, but stylesheets select by them.
	inertAttribute = lazy.Regexp(`^(data|aria)-[\w-]+$`)
	loadingCSS     = lazy.Regexp(`(?i)@import[^;]*;?|(?:url|image-set)\((?:"[^"]*"|'[^']*'|[^)])*\)?`)
)

func disarm(root *html.Node, styles map[string]string) {
	marked := marks(root)
	// A comment may hold markup for old browsers.
	for _, n := range slices.Collect(root.Descendants()) {
		if n.Type == html.CommentNode || n.Type == html.RawNode {
			n.Parent.RemoveChild(n)
		}
	}
	for n, mark := range marked {
		if css, known := styles[attribute(n, "href")]; known && isStylesheet(n) {
			n.Data, n.DataAtom = "style", atom.Style
			n.AppendChild(&html.Node{Type: html.TextNode, Data: css})
		}
		if tag := strings.ToLower(n.Data); slices.Contains(dropped, tag) || !plainTag().MatchString(tag) {
			n.Parent.RemoveChild(n)
			continue
		}
		for text := range n.ChildNodes() {
			if strings.EqualFold(n.Data, "style") && text.Type == html.TextNode {
				text.Data = strings.ReplaceAll(disarmCSS(text.Data), "<", `\3c `)
			}
		}
		n.Attr = append(inertAttributes(n), html.Attribute{Key: markAttribute, Val: mark})
		if n.DataAtom == atom.Img && attribute(n, "src") == "" {
			n.Attr = append(n.Attr, html.Attribute{Key: "src", Val: blankPicture}, html.Attribute{Key: "data-radar-blank"})
		}
	}
}

func inertAttributes(n *html.Node) (kept []html.Attribute) {
	for _, a := range n.Attr {
		switch {
		case a.Namespace != "" || strings.HasPrefix(a.Key, markAttribute):
			continue
		case a.Key == "style":
			a.Val = disarmCSS(a.Val)
		case a.Key == "href" && n.DataAtom == atom.A:
			a.Val = "#"
		case a.Key == "src" && n.DataAtom == atom.Img && strings.HasPrefix(a.Val, "data:image/"):
		case !slices.Contains(keptAttributes, a.Key) && !inertAttribute().MatchString(a.Key):
			continue
		}
		kept = append(kept, a)
	}
	return kept
}

// disarmCSS takes out what would load something. The policy stops whatever is spelled too oddly to be found.
func disarmCSS(css string) string {
	return loadingCSS().ReplaceAllStringFunc(css, func(found string) string {
		if found[0] == '@' {
			return ""
		}
		return "none"
	})
}

func attribute(n *html.Node, name string) string {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val
	}
	return ""
}
