package pdf

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"iter"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
)

const (
	// maxStamp is how many characters a scanned page may have, such as its number or the scanner's name.
	maxStamp = 100
	// leastScanned is a quarter of an A4 page, in square points. A logo is smaller.
	leastScanned = 595 * 842 / 4
)

// noteScan keeps a digest of a page's pictures if they fill much of it, so that a new scan in its place is a change.
func (r *reader) noteScan(which requests.Page) error {
	objects, err := r.objects(which)
	if err != nil {
		return err
	}
	digest := sha256.New()
	var area float32
	for _, object := range objects {
		if !r.writePictures(digest, object) {
			continue
		}
		if at, err := r.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object}); err == nil {
			area += (at.Right - at.Left) * (at.Top - at.Bottom)
		}
	}
	if area >= leastScanned {
		r.scans = append(r.scans, hex.EncodeToString(digest.Sum(nil)))
	}
	return nil
}

// writePictures writes the data of a picture, or of those in a group, and reports whether there was any.
// One that cannot be read is passed over, since the text may still be sound.
func (r *reader) writePictures(w io.Writer, object references.FPDF_PAGEOBJECT) (found bool) {
	kind, err := r.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil {
		return false
	}
	switch kind.Type {
	case enums.FPDF_PAGEOBJ_IMAGE:
		picture, err := r.FPDFImageObj_GetImageDataRaw(&requests.FPDFImageObj_GetImageDataRaw{ImageObject: object})
		if err == nil {
			_, err = w.Write(picture.Data)
		}
		return err == nil
	case enums.FPDF_PAGEOBJ_FORM:
		for member := range r.members(object) {
			found = r.writePictures(w, member) || found
		}
		return found
	default:
		return false
	}
}

// objects returns all that is drawn on a page.
func (r *reader) objects(which requests.Page) ([]references.FPDF_PAGEOBJECT, error) {
	count, err := r.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: which})
	if err != nil {
		return nil, err
	}
	objects := make([]references.FPDF_PAGEOBJECT, count.Count)
	for i := range objects {
		object, err := r.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: which, Index: i})
		if err != nil {
			return nil, err
		}
		objects[i] = object.PageObject
	}
	return objects, nil
}

// members yields the objects in a group.
func (r *reader) members(group references.FPDF_PAGEOBJECT) iter.Seq[references.FPDF_PAGEOBJECT] {
	return func(yield func(references.FPDF_PAGEOBJECT) bool) {
		for i := uint64(0); ; i++ {
			member, err := r.FPDFFormObj_GetObject(&requests.FPDFFormObj_GetObject{PageObject: group, Index: i})
			if err != nil || !yield(member.PageObject) { // it fails past the last
				return
			}
		}
	}
}
