package same

import (
	"slices"
	"strings"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

// productGone finds the notice that a shop shows in place of a deleted product, without a redirect.
// A page that was only redesigned still has the product's name somewhere. Another product, such as the deal of the day, is news.
func (r Reply) productGone() extract.Defect {
	shape, was := r.Rules.Shape, r.Old.Fields.Get(radar.FieldTitle).String()
	isUnaided := shape.Kind == radar.KindProduct && !shape.Fields[radar.FieldTitle].Named
	if !isUnaided || r.Rules.Edit.IsBaseline() || was == "" {
		return extract.Defect{}
	}
	if !areUnlike(was, r.Fresh.Fields.Get(radar.FieldTitle).String()) {
		return extract.Defect{}
	}
	parsed, err := extract.ParseMarkup(r.Document, "")
	if err != nil {
		return extract.Defect{}
	}
	heading := mainHeading(parsed.Page())
	isStillNamed := strings.Contains(strings.ToLower(extract.VisibleText(parsed.Root())), strings.ToLower(was))
	if heading == "" || isStillNamed || !areUnlike(was, heading) {
		return extract.Defect{}
	}
	// Beneath a notice, a price is that of a product which the shop suggests instead.
	inStock, known := value.Stock(heading, value.StockPhrases{})
	isNotice := known && !inStock || r.Fresh.Fields.Get(radar.FieldPrice).IsNull()
	if !isNotice {
		return extract.Defect{}
	}
	why := radar.Say("the product seems to be gone: its page now says “%s”", "商品可能已下架：页面现在显示“%s”", describe.Clip(heading, 80))
	return extract.Defect{Code: codeEmptied, Phrase: why}
}

// areUnlike is true unless two names share half the words of the shorter.
func areUnlike(one, other string) bool {
	words, others := nameWords(one), nameWords(other)
	shorter := min(len(words), len(others))
	shared := slices.DeleteFunc(words, func(word string) bool { return !slices.Contains(others, word) })
	return shorter == 0 || 2*len(shared) < shorter
}
