package extract

import (
	"bytes"
	"mime"
	"net/url"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/gabriel-vasile/mimetype"

	"plfm-radar/internal/extract/decode"
	convert "plfm-radar/internal/extract/document"
	"plfm-radar/internal/extract/dom"
	"plfm-radar/internal/radar"
)

const byteOrderMark = "\ufeff"

// reply is a document with what the server and its own bytes say about its type.
type reply struct {
	radar.Document
	// format is what the document was before its conversion, and unconverted why that failed.
	format      convert.Format
	unconverted error
	declared    string
	detected    *mimetype.MIME
	// stated is the target's encoding, and served the server's.
	stated, served string
	// utf8 is the body once it has been decoded.
	utf8   []byte
	budget *budget
	// firsts, if set, spares parsing what follows the first match of each.
	firsts []cascadia.Matcher
	gist   *gist
	// memory is that of the tree that was last parsed.
	memory *dom.Memory
}

// newReply converts a document, so that all that reads a page reads that too.
func newReply(doc radar.Document, encoding string) *reply {
	return convertedReply(doc, convert.Options{Encoding: encoding})
}

func convertedReply(doc radar.Document, options convert.Options) *reply {
	converted, err := convert.Convert(doc, options)
	r := &reply{Document: converted.Document, detected: converted.Type, format: converted.Format, unconverted: err}
	if r.format.Reading == convert.AsServed {
		r.stated = options.Encoding
	}
	r.declared, r.served = splitType(r.ContentType)
	return r
}

// servedReply is for those that have no use for a document's text, and must not wait for it.
func servedReply(doc radar.Document, encoding string) *reply {
	r := &reply{Document: doc, detected: mimetype.Detect(doc.Body), stated: encoding}
	r.declared, r.served = splitType(doc.ContentType)
	return r
}

// csv makes CSV a table for rules that select parts of one. For any others it is the text that it was sent as.
func (x *Extractor) csv() convert.CSV {
	isTable := x.page != nil && x.page.region.namesTable() || x.items != nil && x.items.rows.namesTable()
	if isTable || slices.ContainsFunc(x.fields.fields, func(f *field) bool { return f.selector.namesTable() }) {
		return convert.Always
	}
	return convert.Never
}

func (s *selector) namesTable() bool {
	if s == nil {
		return false
	}
	for word := range strings.FieldsFuncSeq(s.text, func(r rune) bool { return r < 'a' || r > 'z' }) {
		switch word {
		case "section", "table", "thead", "tbody", "tr", "th", "td", "headers":
			return true
		}
	}
	return false
}

// Format is the kind of file that the reply was converted from.
func (p *Parsed) Format() convert.Format { return p.reply.format }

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
	return r.unconverted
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

// recycle is for a reply of which no node will be used again.
func (r *reply) recycle() { r.memory.Recycle() }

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
	if r.format.IsText {
		linked, _ := r.linked()
		return radar.Say("text starting %q", "以 %q 开头的文本", excerpt(linked.Text))
	}
	if r.format.Reading != convert.AsServed {
		return r.format.Name
	}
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
