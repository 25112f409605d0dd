package pdf

import (
	"math"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// setUpright turns each text that is printed sideways, as wide tables often are. Otherwise PDFium would
// put its pieces out of order, and drop those in a font that it lacks, which have no height.
func (r *reader) setUpright(which requests.Page) error {
	if _, err := r.FPDFPage_SetRotation(&requests.FPDFPage_SetRotation{Page: which}); err != nil {
		return err
	}
	size, err := r.GetPageSize(&requests.GetPageSize{Page: which})
	if err != nil {
		return err
	}
	count, err := r.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: which})
	if err != nil {
		return err
	}
	for i := range count.Count {
		object, err := r.FPDFPage_GetObject(&requests.FPDFPage_GetObject{Page: which, Index: i})
		if err != nil {
			return err
		}
		if err := r.turn(object.PageObject, float32(size.Width), float32(size.Height)); err != nil {
			return err
		}
	}
	return nil
}

// turn moves a text or a group to where it would be if the page were turned to read it. A group's members are turned within it.
func (r *reader) turn(object references.FPDF_PAGEOBJECT, width, height float32) error {
	kind, err := r.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil {
		return err
	}
	if kind.Type == enums.FPDF_PAGEOBJ_FORM {
		for member := range r.members(object) {
			if err := r.turn(member, width, height); err != nil {
				return err
			}
		}
	} else if kind.Type != enums.FPDF_PAGEOBJ_TEXT {
		return nil
	}
	drawn, err := r.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: object})
	if err != nil {
		return err
	}
	across, up := float64(drawn.Matrix.A), float64(drawn.Matrix.B)
	var turn structs.FPDF_FS_MATRIX
	switch {
	case up > math.Abs(across):
		turn = structs.FPDF_FS_MATRIX{B: -1, C: 1, F: width}
	case -up > math.Abs(across):
		turn = structs.FPDF_FS_MATRIX{B: 1, C: -1, E: height}
	case across < 0:
		turn = structs.FPDF_FS_MATRIX{A: -1, D: -1, E: width, F: height}
	default:
		return nil
	}
	_, err = r.FPDFPageObj_Transform(&requests.FPDFPageObj_Transform{PageObject: object, Transform: turn})
	return err
}
