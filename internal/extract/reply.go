package extract

import (
	"bytes"
	"cmp"
	"mime"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/andybalholm/cascadia"
	"github.com/gabriel-vasile/mimetype"

	"plfm-radar/internal/extract/decode"
	"plfm-radar/internal/radar"
)

const byteOrderMark = "\ufeff"

// reply is a document with what the server and its own bytes say about its type.
type reply struct {
	radar.Document
	declared string
	detected *mimetype.MIME
	// stated is the target's encoding, and served the server's.
	stated, served string
	// utf8 is the body once it has been decoded.
	utf8   []byte
	budget *budget
	// firsts, if set, spares parsing what follows the first match of each.
	firsts []cascadia.Matcher
}

func newReply(doc radar.Document, encoding string) *reply {
	r := &reply{Document: doc, detected: mimetype.Detect(doc.Body), stated: encoding}
	r.declared, r.served = splitType(doc.ContentType)
	return r
}

func splitType(contentType string) (mediaType, label string) {
	mediaType, params, _ := mime.ParseMediaType(contentType)
	return mediaType, params["charset"]
}

// is reports whether the bytes are of a type, or of one of its dialects.
func (r *reply) is(mediaType string) bool {
	for m := r.detected; m != nil; m = m.Parent() {
		if m.Is(mediaType) {
			return true
		}
	}
	return false
}

func (r *reply) detectedType() string {
	mediaType, _ := splitType(r.detected.String())
	return mediaType
}

func (r *reply) binary() bool {
	if r.is("text/plain") {
		return false
	}
	saidText := r.stated != "" || strings.HasPrefix(r.declared, "text/") ||
		strings.HasSuffix(r.declared, "xml") || strings.HasSuffix(r.declared, "json") || startsFeed(r.Body)
	// One stray control byte hides text from mimetype, and a text may start with a short magic number.
	couldBeText := r.detected.Parent() == nil || !r.is("application/pdf") && utf8.Valid(r.Body)
	return !saidText || !couldBeText
}

// plain reports whether the reply is lines of text and not markup.
func (r *reply) plain() bool {
	mediaType := r.declared
	if mediaType == "" || mediaType == "application/octet-stream" {
		if bytes.HasPrefix(bytes.TrimSpace(r.Body), []byte("<")) {
			return false
		}
		mediaType = r.detectedType()
	}
	return !strings.HasSuffix(mediaType, "html") && !strings.HasSuffix(mediaType, "xml")
}

// usable refuses the replies that no kind can read.
func (r *reply) usable() error {
	if len(bytes.TrimSpace(r.Body)) == 0 {
		return radar.Say("the reply is empty", "响应为空").Err()
	}
	if r.binary() {
		mediaType := r.detectedType()
		if r.detected.Parent() == nil {
			mediaType = cmp.Or(r.declared, mediaType)
		}
		return radar.Say("the reply is a binary file (%s), not text; watch a page that links to it instead",
			"响应是二进制文件（%s）而不是文本；请改为监控链接到它的页面", mediaType).Err()
	}
	return nil
}

var errUndecodable = radar.Say("the reply's text cannot be decoded; set `encoding` to the site's own, such as gbk, big5 or windows-1252",
	"无法解码响应中的文字；请把 `encoding` 设为该网站使用的编码，如 gbk、big5 或 windows-1252").Err()

// decoded is the body as UTF-8. Callers must not change what it returns.
func (r *reply) decoded() ([]byte, error) {
	if r.utf8 != nil {
		return r.utf8, nil
	}
	if err := r.usable(); err != nil {
		return nil, err
	}
	text, _, ok := decode.Text(r.Body, r.stated, r.served)
	if !ok {
		return nil, errUndecodable
	}
	r.utf8 = text
	if bytes.IndexByte(r.utf8, 0) >= 0 {
		r.utf8 = []byte(withoutNUL(string(r.utf8)))
	}
	return r.utf8, nil
}

func (r *reply) text() (string, error) {
	text, err := r.decoded()
	return string(text), err
}

// address is what links resolve against; nil if there is none.
func (r *reply) address() *url.URL {
	if u, err := url.Parse(r.URL); err == nil && u.IsAbs() {
		return u
	}
	return nil
}

// describe says what arrived, so that a login wall or an error message can be recognised from the defect.
func (r *reply) describe() radar.Phrase {
	text, _ := r.text()
	if !strings.HasPrefix(strings.TrimSpace(text), "<") {
		if _, err := parseJSON(text); err == nil {
			return radar.Say("JSON starting %q", "以 %q 开头的 JSON", excerpt(text))
		}
		return radar.Say("text starting %q", "以 %q 开头的文本", excerpt(text))
	}
	if root, ok := r.xmlRoot([]byte(text)); ok {
		return radar.Say("XML with the root element <%s>", "根元素为 <%s> 的 XML", excerpt(root))
	}
	if page, err := readHTML(text, r.budget); err == nil {
		if title := page.title(); title != "" {
			return radar.Say("an HTML page titled %q", "标题为 %q 的 HTML 页面", excerpt(title))
		}
		if visible := visibleText(page.root, nil); visible != "" {
			return radar.Say("an HTML page starting %q", "以 %q 开头的 HTML 页面", excerpt(visible))
		}
	}
	return radar.Say("an HTML page without visible text", "没有可见文字的 HTML 页面")
}

// excerpt shortens fetched text for a message.
func excerpt(text string) string {
	const length = 80
	text = fold(firstRunes(strings.TrimSpace(text), 10*length))
	if short := firstRunes(text, length); short != text {
		return short + cutMark
	}
	return text
}
