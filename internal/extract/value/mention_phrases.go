package value

import "strings"

// priceLabels stand before an amount. Of two that end together, the later list wins.
var priceLabels = [...]struct {
	role  Role
	words wordList
}{
	{Sale, "促销价|促銷價|到手价|到手價|到手|现价|現價|特价|特價|秒杀价|抢购价|活动价|活動價|优惠价|優惠價|折后价|折后|折扣价|折扣價|券后价|券后|" +
		"团购价|拼单价|限时价|预售价|实付|now|sale price|sale|special price|our price|your price|deal price|offer price|current price|" +
		"final price|discounted price|discount price|jetzt|aktionspreis|angebotspreis|sonderpreis|aktueller preis|maintenant|prix soldé|prix promo|" +
		"prix réduit|ahora|precio de oferta|precio oferta|prezzo scontato|agora|por|teraz|cena promocyjna|со скидкой|セール価格|特価|할인가"},
	{Fallback, "会员价|會員價|plus价|vip价|新人价|日常价|定价|定價|regular price|regular|normal price|standard price|member price|members|" +
		"unit price|normaler preis|normalpreis|regulärer preis|" +
		"prix normal|prix habituel|precio normal|precio habitual|precio regular|preço normal|cena regularna|通常価格|会員価格"},
	{Net, netWords},
	{Former, "原价|原價|市场价|市場價|划线价|劃線價|吊牌价|专柜价|门市价|参考价|參考價|指导价|建议零售价|建議售價|原售价|市價|" +
		"was|list price|rrp|r.r.p|msrp|mrp|m.r.p|srp|retail price|original price|originally|old price|previous price|previously|" +
		"compare at|instead of|valued at|worth|uvp|statt|vorher|bisher|ursprünglich|alter preis|unverb. preisempf|preisempfehlung|" +
		"prix conseillé|ancien prix|prix initial|prix de référence|au lieu de|avant|antes|precio anterior|precio recomendado|pvpr|" +
		"prezzo consigliato|prezzo di listino|prezzo precedente|anziché|invece di|adviesprijs|preço anterior|stara cena|najniższa cena|" +
		"původní cena|ord. pris|førpris|redovna cijena|старая цена|参考価格|希望小売価格|정가"},
	{Incidental, "运费|運費|邮费|快递|配送费|分期|月供|每期|首付|定金|订金|立减|立省|节省|已省|省|直降|优惠券|满|滿|减|返|补贴|税费|积分|" +
		"shipping|delivery|postage|save|saving|savings|discount|coupon|voucher|gift card|cashback|deposit|fee|fees|over|above|under|spend|" +
		"other sellers|returns|gift wrap|gift wrapping|orders|order of|ships free|free with|minimum order|trade-in|trade in|" +
		"payments of|installments|instalments|monthly|per month|as low as|pay in|finance|warranty|subtotal|price per kg|" +
		"versand|versandkosten|versandkostenfrei|lieferung|bestellwert|mindestbestellwert|" +
		"sparen|ersparnis|rabatt|gutschein|raten|monatlich|grundpreis|pfand|" +
		"livraison|frais de port|économisez|économie|remise|éco-participation|éco-part|dont|mensualités|fois|" +
		"envío|envio|ahorra|ahorras|ahorro|descuento|cuotas|meses|spedizione|risparmi|risparmia|sconto|rate da|" +
		"verzendkosten|bezorging|bespaar|korting|frete|economize|desconto|parcelas|dostawa|wysyłka|oszczędzasz|taniej|rata|raty|" +
		"doprava|ušetříte|frakt|spara|dostava|ušteda|kargo|taksit|доставка|экономия|выгода|скидка|рассрочка|рассрочку|кредит|送料|ポイント|배송비|쿠폰|적립"},
}

const (
	plainLabels wordList = "价|價|価格|가격|판매가|price|preis|prix|precio|prezzo|preço|prijs|pris|cena|cijena|hinta|ár|preț|pret|fiyat|fiyatı|цена|ціна|стоимость|τιμή|السعر|ราคา|giá|harga"
	// formerAlone are too common to mean a former price in a longer text.
	formerAlone wordList = "de|van|war|prima|list|before"
	// perks hold a word of Incidental, yet label no amount.
	perks wordList = "free shipping|free delivery|shipping included|delivery included|envío gratis|frete grátis|livraison gratuite|" +
		"livraison offerte|spedizione gratuita|免运费|免運費|送料無料|送料込"

	perWords  wordList = "/|per|a|an|pro|je|par|le|por|al|ao|за|в|每"
	rateUnits wordList = "mo|mth|month|week|wk|day|monat|mtl|mois|mes|mês|mese|maand|mies|мес|месяц|月|期|天|" +
		"kg|g|kilo|l|ml|cl|litre|liter|litro|oz|ounce|fl|lb|count|кг|г|л|斤|克|千克|毫升"
	// soldByUnits may be how the product is sold, as with flooring, or a rate beside the price of the pack.
	soldByUnits wordList = "m|m2|m²|qm|sq|meter|metre|unit|item|piece|stück|unité|unidad|year|yr|м|м2|米|年"

	// netWords stand before or after an amount.
	netWords wordList = "excl. vat|excl vat|ex vat|ex. vat|exc. vat|exc vat|excluding vat|ex tax|excl. tax|excl. gst|ex gst|+ vat|excl. btw|" +
		"exkl. mwst|zzgl. mwst|ohne mwst|netto|ht|hors taxes|+ iva|sin iva|sem iva|iva esclusa|bez dph|bez vat|bez pdv|brez ddv|fără tva|fara tva|" +
		"exkl. moms|ekskl. moms|eks. mva|kdv hariç|без ндс|без ддс|税抜|税別|不含税|未稅"
	grossWords wordList = "税込|含税|含稅|inc vat|inc. vat|incl vat|incl. vat|including vat|inc tax|incl. tax|including tax|inc gst|incl. gst|" +
		"incl. btw|inkl. mwst|inkl mwst|inkl. moms|ttc|brutto|s dph|z ddv|con iva|с ндс"
	// notSecondHand has the verb, and the state of a product that is itself second-hand.
	notSecondHand wordList = "be used|is used|are used|used by|used for|used in|used to|used with|used on|used as|condition: used"
	fromWords     wordList = "from|starting at|ab|dès|à partir de|desde|a partir de|da|a partire da|vanaf|od|от|від|från|fra|yli|over|över"
	fillers       wordList = "only|just|for|each|ea|nur|für|seulement|solo|sólo|slechts|起|仅|僅|から"
	// deliveryStems may be parts of longer words.
	deliveryStems wordList = "ship|deliver|postage|versand|liefer|livraison|envío|envio|spedizion|consegna|verzend|bezorg|frete|portes|" +
		"dostaw|wysyłk|doprav|frakt|fragt|toimitus|livrare|szállít|kargo|доставк|送料|配送|运费|運費|包邮|免运|免運|배송"
	thresholdTails wordList = "for free|to get|to qualify|to unlock|and get|and up|ships free|üzeri|für kostenlos|bis zum|pour|para|以上"
	usedWords      wordList = "used|refurbished|renewed|pre-owned|pre owned|preowned|second-hand|second hand|secondhand|open box|open-box|" +
		"gebraucht|gebrauchte|generalüberholt|b-ware|d'occasion|occasion|reconditionné|" +
		"usado|usados|reacondicionado|reacondicionados|reconditionnés|ricondizionati|de segunda mano|" +
		"usato|usati|ricondizionato|tweedehands|recondicionado|seminovo|seminovos|begagnad|brugt|brukt|käytetty|použité|ikinci el|" +
		"używane|używany|б/у|уценка|二手|翻新|官翻|福利品|中古|整備済|중고|리퍼"
	formerTails     wordList = "rrp|msrp|uvp|value"
	incidentalTails wordList = "off|discount|coupon|voucher|gift|cashback|shipping|delivery|postage|deposit|monthly|or more|" +
		"order|orders|minimum|away from|more for|more to|to go|until free|bestellwert|einkaufswert|包邮|包郵|免运|免運|" +
		"versand|versandkosten|rabatt|gutschein|sparen|gespart|mtl|monatlich|pfand|livraison|de livraison|de réduction|de remise|d'achat|d'achats|" +
		"offerts|d'éco|de envío|de descuento|de desconto|sem juros|di spedizione|di sconto|spedizione|korting|verzendkosten|taniej|" +
		"运费|運費|优惠券|券|红包|包邮券|定金|以上|적립|할인|이상"

	moreBuyButtons wordList = "加入购物袋|加入購物袋|放入购物车|放入購物車|添加到购物车|马上抢|马上购买|馬上購買|立即搶購|直接購買|我要購買|立即下单|一键购|" +
		"立即订购|立即訂購|buy tickets|in mijn winkelwagen|keranjang|かごに入れる|카트에 넣기|" +
		"add to shopping|add to trolley|add to my cart|add to my bag|add to my basket|buy it now|order now|buy online|" +
		"in den einkaufswagen|zum warenkorb hinzufügen|jetzt kaufen|jetzt bestellen|ajouter à mon panier|j'achète|acheter maintenant|" +
		"agregar al carrito|agregar al carro|añadir al carro|agregar a la bolsa|añadir a la bolsa|comprar ahora|comprar agora|" +
		"adicionar à sacola|adicionar ao cesto|acquista ora|in winkelmand|in winkelmandje|aan winkelwagen|kup teraz|do košíku|do košíka|" +
		"lägg i varukorg|lägg i varukorgen|lägg i kundvagn|læg i kurv|legg i handlekurv|lisää ostoskoriin|kosárba|adaugă în coș|adauga in cos|" +
		"u košaricu|u korpu|v košarico|sepete ekle|στο καλάθι|до кошика|в кошик|в количката|į krepšelį|" +
		"カートに追加|かごに追加|カゴに入れる|今すぐ購入|장바구니 담기|구매하기|바로구매|바로 구매|thêm vào giỏ|mua ngay|beli sekarang|أضف إلى السلة|הוסף לסל"
	// buyVerbs make a button only by themselves.
	buyVerbs wordList = "购买|購買|抢购|buy|purchase|kaufen|bestellen|acheter|commander|comprar|acquista|compra|kopen|bestel|kup|kupuję|" +
		"koupit|kúpiť|köp|køb|kjøp|osta|kupi|kupite|cumpără|satın al|купить|купити|купи|заказать|購入する"

	preorders wordList = "预售|預售|预订|預訂|预购|預購|pre order|preorder|pre sale|presale|back order|backorder|vorbestellen|vorbestellung|" +
		"vorbestellbar|précommande|précommander|preventa|preordine|preordina|przedsprzedaż|pré venda|предзаказ|予約"
	optionWords wordList = "门店|門市|自提|尺码|颜色|部分|store|stores|pickup|pick up|collect|collection|delivery|shipping|size|sizes|" +
		"colour|colours|color|colors|option|options|select|choose|image|video|list|review|reviews|finance|filiale|markt|größe|farbe|wählen|" +
		"magasin|taille|couleur|choisir|livraison|tienda|talla|talle|negozio|taglia|winkel|maat|sklepie|rozmiar|loja|tamanho|магазине|магазинах|размер"
	otherProducts wordList = "猜你喜欢|看了又看|相关商品|相關商品|相关推荐|为你推荐|为您推荐|推荐商品|推薦商品|热销|熱銷|最近浏览|搭配|还买了|おすすめ|関連商品|" +
		"related|similar|also like|also bought|also viewed|also need|recommended|recently viewed|bought together|sponsored|more from|" +
		"complete the look|best sellers|bestsellers|ähnliche|kauften auch|auch gefallen|zuletzt angesehen|empfehlungen|" +
		"similaires|aimerez aussi|produits associés|relacionados|similares|te puede interesar|correlati|simili|" +
		"gerelateerde|vergelijkbare|podobne|polecane|похожие|сопутствующие|рекомендуем"
)

// MoneyWords are the words for a price and for other sums of money, in lower case and parted by spaces.
func MoneyWords() string {
	return strings.ReplaceAll(string(plainLabels), "|", " ") + " prices cost costs amount fee fare currency"
}
