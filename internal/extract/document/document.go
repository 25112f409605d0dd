// Package document is the step before extraction: it turns a file that is no web page into one, so that
// selectors, the picker and comparison treat it like any other. Formats are told by content, since servers misname them.
package document

import (
	"bytes"
	"errors"
	"mime"
	"strings"
	"unicode/utf8"

	"github.com/gabriel-vasile/mimetype"

	"plfm-radar/internal/extract/document/pdf"
	"plfm-radar/internal/radar"
)

// Reading is what a file becomes.
type Reading int

const (
	// AsServed is for pages, feeds, JSON and text, which need no conversion.
	AsServed Reading = iota
	// Paragraphs are a <p> each, with any tables between them.
	Paragraphs
	// Sheets are a <section> each, with a table whose header names the columns.
	Sheets
	// Digest is a file's type, size and SHA-256.
	Digest
)

// Format is a kind of file. The zero value stands for all that is read as served.
type Format struct {
	Name    radar.Phrase
	Reading Reading
	// IsText is true if the file can be watched as it is, too.
	IsText bool
	// Scans is how many pages of a converted PDF are pictures, between those with text.
	Scans int
	is    func(*file) bool
	write func(*page, *file) error
}

// IsBinary is true for a file that has to be converted to be read.
func (f Format) IsBinary() bool { return f.Reading != AsServed && !f.IsText }

// Warnings say if a file's content goes unread.
func (f Format) Warnings() []radar.Phrase {
	if f.Scans > 0 {
		return []radar.Phrase{radar.Say("this PDF has %s, watched by digest: you learn that a scan was replaced, but not what it says",
			"此 PDF 含有 %s，按摘要监测：只能得知扫描页被替换，无法读取其内容", f.ScannedPages())}
	}
	if f.Reading != Digest {
		return nil
	}
	return []radar.Phrase{radar.Say("this is %s, so it is watched by its size and digest: you learn that it changed, but not how",
		"这是%s，因此按大小和摘要监测：只能得知它变了，无法得知改了什么", f.Name)}
}

// ScannedPages is Scans in words.
func (f Format) ScannedPages() radar.Phrase {
	return radar.Count(f.Scans, "scanned page", "scanned pages", "个扫描页")
}

// formats are tried in this order, after gzip is unpacked.
var formats = []Format{
	{Name: radar.Say("a PDF document", "PDF 文档"), Reading: Paragraphs, is: isPDF, write: writePDF},
	{Name: radar.Say("a Word document", "Word 文档"), Reading: Paragraphs, is: isOffice("word/"), write: writeWord},
	{Name: radar.Say("a workbook", "表格工作簿"), Reading: Sheets, is: isOffice("xl/"), write: writeWorkbook},
	{Name: radar.Say("an Office file", "Office 文件"), Reading: Paragraphs, is: isLockedOffice, write: refuseLocked},
	otherFile,
	{Name: radar.Say("a CSV table", "CSV 表格"), Reading: Sheets, is: isCSV, write: writeCSV, IsText: true},
}

// CSV says when text with separators is a table.
type CSV int

const (
	// IfEvident takes text for a table if it looks like one.
	IfEvident CSV = iota
	// Always is for rules that read a table, whatever few or ragged rows it has today.
	Always
	// Never is for rules that read the text.
	Never
)

// Options are what a target says about its file.
type Options struct {
	Encoding string
	CSV      CSV
}

// Converted is a reply as extraction reads it.
type Converted struct {
	radar.Document
	Format Format
	// Type is what the bytes of Document look like.
	Type *mimetype.MIME
}

// file is a reply with what is known of it.
type file struct {
	radar.Document
	Options
	// declared and charset are what the server says.
	declared, charset string
	detected          *mimetype.MIME
}

func newFile(doc radar.Document, options Options) *file {
	declared, parameters, _ := mime.ParseMediaType(doc.ContentType) // a type that does not parse says nothing
	return &file{doc, options, declared, parameters["charset"], mimetype.Detect(doc.Body)}
}

// Convert returns a document as HTML, a gzipped reply unpacked, and any other as it is.
// An error names why a file cannot be read; the result then has its format.
func Convert(doc radar.Document, options Options) (Converted, error) {
	f, err := unpacked(newFile(doc, options))
	converted := Converted{Document: f.Document, Type: f.detected}
	if err != nil {
		return converted, err
	}
	if converted.Format = f.format(); converted.Format.Reading == AsServed {
		return converted, nil
	}
	p, err := recent.page(f, converted.Format)
	if errors.Is(err, errNoText) {
		converted.Format = Format{Name: radar.Say("%s without text", "不含文字的%s", converted.Format.Name), Reading: Digest}
		p, err = render(f, otherFile)
	}
	if err != nil {
		return converted, err
	}
	converted.Format.Scans = p.scans
	converted.ContentType, converted.Type = "text/html; charset=utf-8", mimetype.Lookup("text/html")
	converted.Body = p.html.Bytes()
	return converted, nil
}

// FormatOf tells a reply's format without converting it. A PDF is one of Paragraphs even if it has no text.
func FormatOf(doc radar.Document) Format {
	f, _ := unpacked(newFile(doc, Options{})) // what cannot be unpacked is a file like any other
	return f.format()
}

func (f *file) format() Format {
	for _, format := range formats {
		if format.is(f) {
			return format
		}
	}
	return Format{}
}

// looksLike reports whether the bytes are of a type, or of one of its dialects.
func (f *file) looksLike(mediaType string) bool {
	for m := f.detected; m != nil; m = m.Parent() {
		if m.Is(mediaType) {
			return true
		}
	}
	return false
}

func isBinary(f *file) bool {
	if f.looksLike("text/plain") || len(bytes.TrimSpace(f.Body)) == 0 {
		return false
	}
	opensWithTag := bytes.HasPrefix(bytes.TrimLeft(f.Body, "\ufeff\x00 \t\r\n"), []byte("<"))
	saidText := f.Encoding != "" || strings.HasPrefix(f.declared, "text/") ||
		strings.HasSuffix(f.declared, "xml") || strings.HasSuffix(f.declared, "json")
	// One stray control byte hides text from mimetype, and a text may start with a short magic number.
	couldBeText := f.detected.Parent() == nil || utf8.Valid(f.Body)
	return !couldBeText || !saidText && !opensWithTag
}

var (
	errDamaged   = radar.Say("the file is damaged or cut short", "文件已损坏或不完整").Err()
	errEncrypted = radar.Say("the file is encrypted and needs a password; `filters: [checksum]` still tells when it is replaced",
		"文件已加密，需要密码才能打开；设置 `filters: [checksum]` 仍可得知它何时被替换").Err()
	// errNoText never leaves the package: such a file is watched by its digest.
	errNoText = errors.New("no text")
)

func errUnpacksPast(limit int) error {
	return radar.Say("the file unpacks to more than the limit of %d MiB", "文件解压后超过 %d MiB 的上限", limit>>20).Err()
}

// MayMend reports whether a file that Convert refused may be read later: it was still being uploaded, or its reader was killed.
func MayMend(err error) bool { return errors.Is(err, errDamaged) || errors.Is(err, pdf.ErrInterrupted) }
