package importer

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"strings"

	"github.com/andybalholm/brotli"

	"plfm-radar/internal/radar"
)

// archiveLimits bound an archive. Only the members that are opened count towards the sizes once decompressed.
type archiveLimits struct{ size, members, member, total int64 }

var usualLimits = archiveLimits{size: 4 << 30, members: 1_000_000, member: 64 << 20, total: 512 << 20}

// archive reads a zip's members into memory. Their names never reach the file system.
type archive struct {
	archiveLimits
	files map[string]*zip.File
	used  int64
	// err is the limit that was passed, after which nothing more is read.
	err error
}

func isArchive(file File) bool {
	var start [4]byte
	_, err := file.Content.ReadAt(start[:], 0)
	return err == nil && (string(start[:]) == "PK\x03\x04" || string(start[:]) == "PK\x05\x06")
}

func isWorkbook(file File) bool {
	a, err := openArchive(file, usualLimits)
	return err == nil && a.files["xl/workbook.xml"] != nil
}

func openArchive(file File, limits archiveLimits) (*archive, error) {
	if file.Size > limits.size {
		return nil, radar.Say("the archive is larger than the limit of %d MiB", "压缩包超过 %d MiB 的上限", limits.size>>20).Err()
	}
	r, err := zip.NewReader(file.Content, file.Size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, radar.Say("the archive is damaged or cut short; download it again", "压缩包已损坏或不完整；请重新下载").Err()
	}
	if int64(len(r.File)) > limits.members {
		return nil, radar.Say("the archive holds more than the limit of %d files", "压缩包内的文件超过 %d 个的上限", limits.members).Err()
	}
	a := &archive{archiveLimits: limits, files: make(map[string]*zip.File, len(r.File))}
	for _, member := range r.File {
		a.files[strings.TrimLeft(strings.TrimPrefix(strings.ReplaceAll(member.Name, `\`, "/"), "./"), "/")] = member
	}
	return a, nil
}

// mistaken says what to do with an archive that is no backup. Office files are zips too.
func (a *archive) mistaken() radar.Phrase {
	switch {
	case a.files["content.xml"] != nil || a.files["Index/Document.iwa"] != nil:
		return radar.Say("this is a workbook; save it as XLSX or CSV and import that", "这是表格工作簿；请另存为 XLSX 或 CSV 后再导入")
	case a.files["word/document.xml"] != nil:
		return radar.Say("this is a Word document; save it as plain text and import that", "这是 Word 文档；请另存为纯文本后再导入")
	default:
		return radar.Say("the archive is no changedetection.io backup; for another format, unpack it and import the file inside",
			"该压缩包不是 changedetection.io 的备份；其他格式请先解压再导入")
	}
}

// read returns a member, and unpacks one whose name ends in .br.
func (a *archive) read(name string) ([]byte, error) {
	member := a.files[name]
	if member == nil || a.err != nil {
		return nil, fs.ErrNotExist
	}
	r, err := member.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }() // it was only read
	body, err := a.drain(r)
	if err == nil && strings.HasSuffix(name, ".br") {
		body, err = a.drain(brotli.NewReader(bytes.NewReader(body)))
	}
	return bytes.TrimPrefix(body, []byte("\ufeff")), err
}

// drain counts what really comes out, since the sizes that an archive states may be false.
func (a *archive) drain(r io.Reader) ([]byte, error) {
	body, err := io.ReadAll(io.LimitReader(r, a.member+1))
	switch a.used += int64(len(body)); {
	case int64(len(body)) > a.member:
		a.err = radar.Say("a file in the archive unpacks to more than the limit of %d MiB", "压缩包内有文件解压后超过 %d MiB 的上限", a.member>>20).Err()
	case a.used > a.total:
		a.err = radar.Say("the archive unpacks to more than the limit of %d MiB", "压缩包解压后超过 %d MiB 的上限", a.total>>20).Err()
	}
	return body, errors.Join(a.err, err)
}
