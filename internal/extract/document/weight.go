package document

import (
	"bytes"
	"encoding/binary"
	"strings"

	"plfm-radar/internal/radar"
)

// pdfSize stands for any PDF, whose reader may take as much memory as parsing this much does.
const pdfSize = 2 << 20

// UnpackedSize tells, without unpacking a file, about how much there is to parse in it. It is 0 for one that is not packed.
func UnpackedSize(body []byte) int {
	const gzipFrame = 18
	switch {
	case bytes.HasPrefix(body, []byte("\x1f\x8b")) && len(body) >= gzipFrame:
		// A file that was appended to states only the size of its last part.
		stated := binary.LittleEndian.Uint32(body[len(body)-4:])
		return max(int(min(stated, maxGunzipped)), 4*len(body))
	case bytes.HasPrefix(body, []byte("PK\x03\x04")):
		return xmlSize(body)
	case isPDF(&file{Document: radar.Document{Body: body}}):
		return pdfSize
	}
	return 0
}

func xmlSize(body []byte) (size int) {
	o, err := openOffice(body)
	if err != nil {
		return 0 // it will not be unpacked
	}
	for name, part := range o.parts {
		if strings.HasSuffix(name, ".xml") {
			size = min(size+int(min(part.UncompressedSize64, maxUnzipped)), maxUnzipped)
		}
	}
	return size
}
