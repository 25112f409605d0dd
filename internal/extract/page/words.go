package page

import (
	"bytes"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"
)

// Words is a set of meanings that the words of classes, ids and other names have.
type Words uint64

// The meanings. The vocabulary below has the words for each.
const (
	WordMenu Words = 1 << iota
	WordHeader
	WordFooter
	WordAside
	WordOverlay
	WordConsent
	WordPager
	WordFilter
	WordComments
	WordShare
	WordOthers
	WordSlider
	WordCart
	WordContent
	WordList
	WordPost
	WordName
	WordSummary
	WordByline
	WordBadge
	WordDate
	WordHeat
	WordProduct
	WordPrice
	WordSale
	WordFallback
	WordFormer
	WordStruck
	WordIncidental
	WordCents
	WordOption
	WordStock
	// WordSoldOut names one state, as in "sold-out-notice": such a block is often there all the time, and hidden by a style sheet.
	WordSoldOut
	WordBuy
	WordButton
	WordDisabled
	// WordHidden is a class that usually hides a block.
	WordHidden
	WordWish
	WordPromo
	WordSpecs
	WordTimer
	// WordUsed is about second-hand goods.
	WordUsed
	// WordLarge is about type that stands out.
	WordLarge
)

// Has reports whether the set has any of some meanings.
func (w Words) Has(some Words) bool { return w&some != 0 }

// vocabulary also holds pairs and triples of words, written as one.
var vocabulary = sync.OnceValue(func() map[string]Words {
	words := map[string]Words{}
	for meaning, list := range map[Words]string{
		WordMenu: "nav navbar navigation subnav topnav mainnav sidenav menu menus submenu megamenu breadcrumb breadcrumbs " +
			"crumb crumbs toc",
		WordHeader:   "header masthead topbar",
		WordFooter:   "footer foot sitefooter copyright friendlink friendlinks",
		WordAside:    "sidebar aside side sidebox",
		WordOverlay:  "modal popup popover dialog tooltip lightbox",
		WordConsent:  "cookiebanner cookiebar cookienotice cookieconsent consentbanner onetrust cookiebot",
		WordPager:    "pager pagination paging paginator pagenav pagenavi pagenumbers pagebar fenye",
		WordFilter:   "facet facets refinement refinements filters",
		WordComments: "comment comments commentlist disqus",
		WordShare:    "share sharing social newsletter",
		WordOthers: "related recommend recommended recommendation recommendations reco recos similar upsell upsells crosssell " +
			"crossselling xsell recently viewed sponsored alsobought alsolike suggestions tuijian",
		WordSlider:  "carousel slider swiper slick owl slide slides slideshow splide marquee",
		WordCart:    "minicart minibasket cartdrawer headercart headerbasket topcart blockcart cartblock cartsummary carttotal",
		WordContent: "main content primary",
		WordList:    "list lists listing listings results result grid archive feed posts items products collection catalog threads topics",
		WordPost:    "article post entry story news thread topic item card tile teaser",
		WordName:    "name title tit heading headline subject bt",
		WordSummary: "subtitle desc description summary intro excerpt abstract brief snippet",
		WordByline:  "author user username avatar byline category cat tag tags source more meta info brand vendor comment reviews rating",
		WordBadge:   "badge badges label flag ribbon sticker pill icon ico",
		WordDate:    "date time published pubdate",
		WordHeat:    "hot heat score points votes views likes stars hits popularity",
		WordProduct: "product goods item sku pdp prod prd",
		WordPrice:   "price prices pricing preis prix precio preco prezzo prijs pris cena fiyat jiage money prc cost amount",
		WordSale: "sale sales special final current now new our offer promo promotional deal actual reduced discounted " +
			"buying selling",
		WordFallback: "regular normal list base standard retail unit member vip net excl excluding total",
		WordFormer:   "old was original origin orig previous prev before former compare rrp msrp mrp uvp market ancien antes anterior",
		WordStruck:   "strike striked strikethrough struck crossed crossout linethrough barre barred tachado del",
		WordIncidental: "shipping delivery freight postage versand livraison frete yunfei installment installments instalment " +
			"instalments monthly financing finance credit cuotas parcela parcelas parcelamento fenqi save saving savings coupon " +
			"voucher perunit priceper ppu grundpreis bonus points ecotax ecopart warranty insurance deposit addon addons giftwrap",
		WordCents:    "cent cents fraction fractional decimal decimals centimes centavos penny pence",
		WordOption:   "swatch swatches size sizes colour colours dropdown",
		WordStock:    "stock availability available avail inventory disponibilite disponibilidad verfuegbarkeit kucun",
		WordSoldOut:  "outofstock soldout unavailable notavailable nostock oos notify",
		WordBuy:      "addtocart addtobag addtobasket addcart addbasket add2cart buynow buybutton buybtn btnbuy btncart",
		WordButton:   "btn button buy",
		WordDisabled: "disabled disable",
		WordWish:     "wishlist wish favorite favourite",
		WordPromo:    "promo promos promotion promotions coupon coupons voucher cuxiao youhui",
		WordSpecs:    "spec specs specification specifications attributes parameter parameters params techspecs",
		WordTimer:    "countdown timer daojishi viewers viewing",
		WordUsed:     "used refurbished refurb preowned secondhand openbox gebraucht",
		WordLarge:    "large big xl xxl huge lg",
	} {
		for word := range strings.FieldsSeq(list) {
			words[word] |= meaning
		}
	}
	return words
})

// Words returns what the block's own names mean. Being disabled or struck out counts as saying so.
func (b *Block) Words() Words {
	if b.known&knownWords != 0 {
		return b.words
	}
	b.known |= knownWords
	if b.DataAtom == atom.Del || b.DataAtom == atom.S || b.DataAtom == atom.Strike {
		b.words |= WordStruck
	}
	for _, a := range b.Node.Attr {
		switch a.Key {
		case "class", "id", "itemprop", "data-testid", "data-test", "data-qa", "data-price-type":
			words, known := b.page.words[a.Val]
			if !known {
				words = WordsOf(a.Val)
				b.page.words[a.Val] = words
			}
			b.words |= words
		case "disabled":
			b.words |= WordDisabled
		case "aria-disabled":
			if a.Val == "true" {
				b.words |= WordDisabled
			}
		case "style":
			if strings.Contains(a.Val, "line-through") {
				b.words |= WordStruck
			}
		}
	}
	return b.words
}

// Says reports whether the block's own names have any of some meanings.
func (b *Block) Says(some Words) bool { return b.Words().Has(some) }

// WordsOf reads class names, ids or the names of JSON members.
func WordsOf(names string) (words Words) {
	for name := range strings.FieldsSeq(names) {
		if hidingClass(name) && !shownAtSomeWidth(names) {
			words |= WordHidden
		}
		// "disabled:opacity-50" is a rule for later, and "has-shipping" is not what the block is.
		if !strings.Contains(name, ":") && !hasAnyPrefix(name, "has-", "with-", "no-", "tag-", "category-") && !isTypeSize(name) {
			words |= wordsOfName(name)
		}
	}
	return words
}

func wordsOfName(name string) (words Words) {
	var letterSpace [64]byte
	var startSpace [16]int
	meanings, lengths := vocabulary(), wordLengths()
	letters, starts := splitWords(name, letterSpace[:0], startSpace[:0])
	for i, start := range starts[:len(starts)-1] {
		for _, end := range starts[i+1 : min(i+4, len(starts))] {
			if lengths[letters[start]-'a'][letters[end-1]-'a']>>(end-start)&1 != 0 {
				words |= meanings[string(letters[start:end])]
			}
		}
		if word := letters[start:starts[i+1]]; len(word) >= len("price") {
			if before, after, ok := bytes.Cut(word, []byte("price")); ok {
				words |= WordPrice | meanings[string(before)] | meanings[string(after)]
			}
		}
	}
	return words
}

// wordLengths has, by first and last letter, a bit for the length of each word. It spares most look-ups.
var wordLengths = sync.OnceValue(func() *[26][26]uint32 {
	var lengths [26][26]uint32
	for word := range vocabulary() {
		lengths[word[0]-'a'][word[len(word)-1]-'a'] |= 1 << len(word)
	}
	return &lengths
})

// splitWords appends a name in lower case without its punctuation, and where each word starts and the last one ends.
func splitWords(name string, letters []byte, starts []int) ([]byte, []int) {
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

func shownAtSomeWidth(names string) bool {
	return strings.Contains(names, "-block") || strings.Contains(names, "-flex") || strings.Contains(names, ":")
}

// isTypeSize is true for the size of letters, which is none that a buyer picks.
func isTypeSize(name string) bool {
	if !strings.Contains(name, "ize") {
		return false
	}
	before, after, _ := strings.Cut(strings.ToLower(name), "size")
	before = strings.TrimRight(before, "-_")
	if strings.HasSuffix(before, "font") || strings.HasSuffix(before, "text") {
		return true
	}
	return len(before) <= 1 && hasAnyPrefix(after, "-base", "-mini", "-small", "-medium", "-large", "-extra")
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
