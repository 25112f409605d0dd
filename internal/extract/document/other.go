package document

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"

	"github.com/gabriel-vasile/mimetype"
	"github.com/klauspost/compress/gzip"

	"plfm-radar/internal/radar"
)

// maxGunzipped is the limit of any reply after decompression.
const maxGunzipped = 20 << 20

var otherFile = Format{Name: radar.Say("a binary file", "二进制文件"), Reading: Digest, is: isBinary, write: writeDigest}

func writeDigest(p *page, f *file) error {
	p.element("p", fmt.Sprintf("%s, %d B, SHA-256 %x", f.detected, len(f.Body), sha256.Sum256(f.Body)))
	return nil
}

// unpacked returns what is inside a gzip file. It returns any other file, and one that it has an error for, as it is.
func unpacked(f *file) (*file, error) {
	if !f.detected.Is("application/gzip") {
		return f, nil
	}
	r, err := gzip.NewReader(bytes.NewReader(f.Body))
	if err != nil {
		return f, errDamaged
	}
	inside, err := io.ReadAll(io.LimitReader(r, maxGunzipped+1))
	switch {
	case mimetype.Detect(inside).Is("application/x-tar"): // a download, of any size
		return f, nil
	case len(inside) > maxGunzipped:
		return f, errUnpacksPast(maxGunzipped)
	case err != nil:
		return f, errDamaged
	}
	doc := radar.Document{URL: f.URL, Body: inside}
	if !f.detected.Is(f.declared) {
		doc.ContentType = f.ContentType
	}
	return newFile(doc, f.Options), nil
}
