package pdf

import (
	"math"
	"slices"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// setUpright turns the text that is printed sideways, as wide tables often are.
func (r *reader) setUpright(which requests.Page) error {
	if _, err := r.FPDFPage_SetRotation(&requests.FPDFPage_SetRotation{Page: which}); err != nil {
		return err
	}
	size, err := r.GetPageSize(&requests.GetPageSize{Page: which})
	if err != nil {
		return err
	}
	objects, err := r.objects(which)
	if err != nil {
		return err
	}
	width, height := float32(size.Width), float32(size.Height)
	page := sheet{reader: r, turns: &[4]structs.FPDF_FS_MATRIX{
		1: {B: -1, C: 1, F: width},
		2: {A: -1, D: -1, E: width, F: height},
		3: {B: 1, C: -1, E: height},
	}}
	for _, object := range objects {
		if err := page.add(object); err != nil {
			return err
		}
	}
	// PDFium puts a page's pieces out of order if most are sideways. A label, a stamp
	// or the figures in a vertical line are read better where they are.
	return page.turn(page.mainDirection())
}

// sheet is a page or a group on it. Its arrays go by the quarters clockwise that make a text upright.
type sheet struct {
	*reader
	turns      *[4]structs.FPDF_FS_MATRIX
	directions [4]direction
	texts      int
}

// direction is the objects that run one way, and how many texts they hold.
type direction struct {
	objects []references.FPDF_PAGEOBJECT
	texts   int
	// isFlat is true if a text has no width, as a sideways one in a font that PDFium lacks. It would be dropped.
	isFlat bool
}

// add takes in a text or a group.
func (s *sheet) add(object references.FPDF_PAGEOBJECT) error {
	kind, err := s.FPDFPageObj_GetType(&requests.FPDFPageObj_GetType{PageObject: object})
	if err != nil {
		return err
	}
	texts, within := 1, 0
	switch kind.Type {
	case enums.FPDF_PAGEOBJ_TEXT:
	case enums.FPDF_PAGEOBJ_FORM:
		if texts, within, err = s.readGroup(object); err != nil || texts == 0 {
			return err
		}
	default:
		return nil
	}
	drawn, err := s.FPDFPageObj_GetMatrix(&requests.FPDFPageObj_GetMatrix{PageObject: object})
	if err != nil {
		return err
	}
	s.texts += texts
	quarters := directionUnder(drawn.Matrix, within)
	if quarters == 0 {
		return nil
	}
	at, err := s.FPDFPageObj_GetBounds(&requests.FPDFPageObj_GetBounds{PageObject: object})
	if err != nil {
		return err
	}
	const leastWidth = 0.01
	d := &s.directions[quarters]
	d.objects = append(d.objects, object)
	d.texts += texts
	d.isFlat = d.isFlat || at.Right-at.Left < leastWidth && at.Top-at.Bottom >= leastWidth
	return nil
}

// directionUnder returns the way that a line runs once a matrix is applied to it.
func directionUnder(m structs.FPDF_FS_MATRIX, quarters int) int {
	const quarter = math.Pi / 2
	y, x := math.Sincos(float64(quarters) * quarter)
	across, up := x*float64(m.A)+y*float64(m.C), x*float64(m.B)+y*float64(m.D)
	return int(math.Round(math.Atan2(up, across)/quarter)) & 3
}

// readGroup turns only a group's flat members, since it would come to lie over its neighbours. The rest turn with it.
func (s *sheet) readGroup(group references.FPDF_PAGEOBJECT) (texts, quarters int, err error) {
	inner := sheet{reader: s.reader, turns: s.turns}
	for member := range s.members(group) {
		if err := inner.add(member); err != nil {
			return 0, 0, err
		}
	}
	if quarters = inner.mainDirection(); inner.directions[quarters].isFlat {
		quarters = 0
	}
	return inner.texts, quarters, inner.turn(0)
}

// mainDirection returns the way that most of the texts run, or else 0.
func (s *sheet) mainDirection() (quarters int) {
	return max(0, slices.IndexFunc(s.directions[:], func(d direction) bool { return 2*d.texts > s.texts }))
}

// turn sets upright the texts that run one way, and those of any direction that has flat ones.
func (s *sheet) turn(wanted int) error {
	for quarters, d := range s.directions {
		if quarters != wanted && !d.isFlat {
			continue
		}
		for _, object := range d.objects {
			_, err := s.FPDFPageObj_Transform(&requests.FPDFPageObj_Transform{PageObject: object, Transform: s.turns[quarters]})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
