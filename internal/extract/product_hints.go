package extract

import (
	"regexp"
	"strings"
	"sync"
)

// hint is a set of meanings that the words of a class or an id have.
type hint uint32

const (
	hintPrice hint = 1 << iota
	hintSale
	hintFallback
	hintFormer
	hintStruck
	hintIncidental
	hintCents
	hintProduct
	hintName
	hintOthers
	hintSlider
	hintChrome
	hintOverlay
	hintOption
	hintStock
	// hintState names one state, as in "sold-out-notice": such an element is often there all the time, and hidden by a style sheet.
	hintState
	hintBuy
	hintButton
	hintDisabled
	hintHidden
	hintWish
)

func (h hint) has(some hint) bool { return h&some != 0 }

// hintWords also holds pairs and triples of words, written as one.
var hintWords = sync.OnceValue(func() map[string]hint {
	words := map[string]hint{}
	for h, list := range map[hint]string{
		hintPrice:    "price prices pricing preis prix precio preco prezzo prijs pris cena fiyat jiage money prc cost",
		hintSale:     "sale sales special final current now new our offer promo promotional deal actual reduced discounted buying selling",
		hintFallback: "regular normal list base standard retail unit member vip net excl excluding used total",
		hintFormer:   "old was original origin orig previous prev before former compare rrp msrp mrp uvp market ancien antes anterior",
		hintStruck:   "strike striked strikethrough struck crossed crossout linethrough barre barred tachado del",
		hintIncidental: "shipping delivery freight postage versand livraison frete yunfei installment installments instalment instalments " +
			"monthly financing finance credit cuotas parcela parcelas parcelamento fenqi save saving savings coupon voucher " +
			"perunit priceper ppu grundpreis bonus points ecotax ecopart warranty insurance deposit addon addons giftwrap",
		hintCents:   "cent cents fraction fractional decimal decimals centimes centavos penny pence",
		hintProduct: "product goods item sku pdp prod prd",
		hintName:    "name title heading",
		hintOthers: "related recommend recommended recommendation recommendations reco recos similar upsell upsells crosssell crossselling " +
			"xsell recently viewed sponsored accessories alsobought alsolike comparison suggestions bestsellers tuijian",
		hintSlider: "carousel slider swiper slick owl",
		hintChrome: "nav navbar navigation menu megamenu breadcrumb breadcrumbs crumb minicart minibasket cartdrawer sitefooter logo newsletter " +
			"headercart headerbasket topcart blockcart cartblock cartsummary carttotal",
		hintOverlay:  "modal popup popover dialog tooltip lightbox",
		hintOption:   "swatch swatches size sizes colour colours dropdown",
		hintStock:    "stock availability available avail inventory disponibilite disponibilidad verfuegbarkeit kucun",
		hintState:    "outofstock soldout unavailable notavailable nostock oos notify",
		hintBuy:      "addtocart addtobag addtobasket addcart addbasket add2cart buynow buybutton buybtn btnbuy btncart",
		hintButton:   "btn button buy",
		hintDisabled: "disabled disable",
		hintWish:     "wishlist wish favorite favourite",
	} {
		for word := range strings.FieldsSeq(list) {
			words[word] |= h
		}
	}
	return words
})

// typeSize is the size of letters, and none that a buyer picks.
var typeSize = regexp.MustCompile(`(?i)(?:font|text)[-_]*size|^(?:\w-)?size-(?:base|mini|small|medium|large|extra)`)

// hintsOf reads class names, ids or the names of JSON members.
func hintsOf(names string) hint {
	var h hint
	meanings := hintWords()
	for name := range strings.FieldsSeq(names) {
		if hidingClass(name) && !strings.Contains(names, "-block") && !strings.Contains(names, "-flex") && !strings.Contains(names, ":") {
			h |= hintHidden
		}
		// "disabled:opacity-50" is a rule for later, and "has-shipping" is not what the box is.
		if strings.Contains(name, ":") || strings.HasPrefix(name, "has-") || strings.HasPrefix(name, "with-") {
			continue
		}
		if strings.Contains(name, "ize") && typeSize.MatchString(name) {
			continue
		}
		letters, starts := splitWords(name)
		for i := range len(starts) - 1 {
			for _, end := range starts[i+1 : min(i+4, len(starts))] {
				h |= meanings[string(letters[starts[i]:end])]
			}
			if before, after, ok := strings.Cut(string(letters[starts[i]:starts[i+1]]), "price"); ok {
				h |= hintPrice | meanings[before] | meanings[after]
			}
		}
	}
	return h
}

// splitWords returns a name in lower case without its punctuation, and where each word starts and the last one ends.
func splitWords(name string) (letters []byte, starts []int) {
	letters = make([]byte, 0, len(name))
	inWord := false
	for i := range len(name) {
		c := name[i]
		upper := c >= 'A' && c <= 'Z'
		if !upper && (c < 'a' || c > 'z') {
			inWord = false
			continue
		}
		if !inWord || upper && name[i-1] >= 'a' {
			starts = append(starts, len(letters))
		}
		letters, inWord = append(letters, c|0x20), true
	}
	return letters, append(starts, len(letters))
}

func hidingClass(name string) bool {
	switch name {
	case "hidden", "hide", "none", "d-none", "invisible", "unvisible", "display-none", "displaynone", "ng-hide":
		return true
	}
	// These two stay within reach of a screen reader, or merely clip.
	return strings.HasSuffix(name, "-hidden") && !strings.Contains(name, "visually") && !strings.Contains(name, "overflow")
}
