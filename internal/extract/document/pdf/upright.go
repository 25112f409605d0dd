package pdf

import (
	"math"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

type pageText struct {
	references.FPDF_TEXTPAGE
	letters int
}

// uprightText turns a page that is printed sideways, as wide tables often are. Otherwise PDFium would
// put its pieces out of order, and drop those in a font that it lacks, which have no height.
func (r *reader) uprightText(which requests.Page) (pageText, error) {
	shown, err := r.FPDFPage_GetRotation(&requests.FPDFPage_GetRotation{Page: which})
	if err != nil {
		return pageText{}, err
	}
	if _, err := r.FPDFPage_SetRotation(&requests.FPDFPage_SetRotation{Page: which}); err != nil {
		return pageText{}, err
	}
	text, err := r.loadText(which)
	if err != nil {
		return pageText{}, err
	}
	quarters, err := r.turnToRead(text, int(shown.PageRotation))
	if err != nil || quarters == 0 {
		return text, err
	}
	if err := r.closeText(text); err != nil {
		return pageText{}, err
	}
	if err := r.turn(which, quarters); err != nil {
		return pageText{}, err
	}
	return r.loadText(which)
}

func (r *reader) loadText(which requests.Page) (pageText, error) {
	text, err := r.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: which})
	if err != nil {
		return pageText{}, err
	}
	count, err := r.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text.TextPage})
	if err != nil {
		return pageText{}, err
	}
	return pageText{text.TextPage, count.Count}, nil
}

func (r *reader) closeText(text pageText) error {
	_, err := r.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text.FPDF_TEXTPAGE})
	return err
}

// turnToRead returns the quarters clockwise at which most of the letters stand upright, or else those at which the page is shown.
func (r *reader) turnToRead(text pageText, shown int) (quarters int, err error) {
	const samples, slant = 32, 0.05
	var upright [4]int
	looked := 0
	for i := 0; i < text.letters; i += 1 + text.letters/samples {
		// The spaces and line ends that PDFium makes up are all level.
		madeUp, err := r.FPDFText_IsGenerated(&requests.FPDFText_IsGenerated{TextPage: text.FPDF_TEXTPAGE, Index: i})
		if err != nil {
			return 0, err
		}
		if madeUp.IsGenerated {
			continue
		}
		angle, err := r.FPDFText_GetCharAngle(&requests.FPDFText_GetCharAngle{TextPage: text.FPDF_TEXTPAGE, Index: i})
		if err != nil {
			return 0, err
		}
		looked++
		turns := 4 - float64(angle.CharAngle)/(math.Pi/2)
		if whole := math.Round(turns); math.Abs(turns-whole) < slant {
			upright[int(whole)&3]++
		}
	}
	for quarters, count := range upright {
		if 2*count > looked {
			return quarters, nil
		}
	}
	return shown, nil
}

// turn moves all that is on a page by some quarters clockwise.
func (r *reader) turn(which requests.Page, quarters int) error {
	size, err := r.GetPageSize(&requests.GetPageSize{Page: which})
	if err != nil {
		return err
	}
	width, height := float32(size.Width), float32(size.Height)
	turns := [4]structs.FPDF_FS_MATRIX{
		1: {B: -1, C: 1, F: width},
		2: {A: -1, D: -1, E: width, F: height},
		3: {B: 1, C: -1, E: height},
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
		_, err = r.FPDFPageObj_Transform(&requests.FPDFPageObj_Transform{PageObject: object.PageObject, Transform: turns[quarters&3]})
		if err != nil {
			return err
		}
	}
	return nil
}
