package value

// Phrases are in lower case, with a space where sites also write a hyphen.
const (
	// Whole values: those of schema.org without their spaces, and booleans.
	inStockValues    wordList = "instock|limitedavailability|onlineonly|instoreonly|madetoorder|true|yes|是|有|ja|oui|sí"
	outOfStockValues wordList = "outofstock|soldout|discontinued|preorder|presale|backorder|reserved|oos|false|no|none|" +
		"否|无|無|nein|non|нет"

	// stillInStock contain a phrase of outOfStock, yet mean that some are left.
	stillInStock wordList = "almost sold out|nearly sold out|almost out of stock|not sold out|can be backordered|" +
		"即将售罄|即將售罄|即将售完|即將售完|未售罄|售完即止|售完为止|售完為止|fast ausverkauft|bientôt épuisé|" +
		"presque épuisé|casi agotado|quasi esaurito|bijna uitverkocht|quase esgotado|売り切れ次第|完売次第"

	// outOfStock includes what can be ordered but not yet had: a pre-order is not a restock.
	outOfStock wordList = "无货|無貨|没货|沒貨|缺货|缺貨|断货|斷貨|售罄|售完|卖完|賣完|卖光|賣光|抢光|搶光|抢完|下架|下柜|停产|停產|停售|" +
		"团购已结束|團購已結束|下櫃|" +
		"库存不足|庫存不足|无库存|無庫存|没有库存|沒有庫存|补货中|補貨中|到货通知|到貨通知|貨到通知|到货提醒|到貨提醒|有货通知|" +
		"有货时|有貨時|有货提醒|预售|預售|预订|預訂|预定|预购|預購|预约|預約|即将上市|即將上市|即将开售|即將開賣|即将到货|敬请期待|" +
		"out of stock|outofstock|sold out|soldout|no stock|unavailable|discontinued|pre order|preorder|pre orders|" +
		"preorders|pre sale|presale|back order|backorder|back ordered|backordered|coming soon|available soon|" +
		"in stock soon|in stock on|awaiting stock|not yet released|waitlist|back in stock alert|back in stock notification|" +
		"ausverkauft|vergriffen|vorbestellen|vorbestellung|vorbestellbar|bald verfügbar|bald wieder|demnächst|" +
		"in kürze|lieferbar ab|verfügbar ab|" +
		"rupture|épuisé|épuisée|epuise|indisponible|hors stock|précommande|précommander|bientôt disponible|" +
		"réapprovisionnement|" +
		"agotado|agotada|sin stock|sin existencias|fuera de stock|preventa|próximamente|" +
		"esaurito|esaurita|indisponibile|preordine|preordina|in arrivo|prossimamente|" +
		"uitverkocht|geen voorraad|binnenkort|" +
		"niedostępny|niedostępna|niedostępne|brak w magazynie|brak na stanie|brak towaru|wyprzedany|wyprzedane|przedsprzedaż|" +
		"esgotado|esgotada|indisponível|indisponivel|sem estoque|sem stock|fora de estoque|pré venda|em breve|" +
		"распродано|распродан|закончился|отсутствует|недоступен|недоступно|предзаказ|под заказ|ожидается|нет в продаже|" +
		"vyprodáno|vypredané|není skladem|nie je skladom|ni na zalogi|razprodano|rasprodano|nema na zalihi|stoc epuizat|indisponibil|elfogyott|" +
		"nincs raktáron|slutsåld|slut i lager|ej i lager|udsolgt|utsolgt|ikke på lager|loppuunmyyty|tükendi|stokta yok|εξαντλήθηκε|" +
		"немає в наявності|изчерпан|품절|재고 없음|판매종료|hết hàng|stok habis|غير متوفر|نفدت الكمية|" +
		"在庫なし|在庫無し|在庫切れ|在庫がありません|品切れ|売り切れ|売切れ|完売|欠品|入荷待ち|入荷予定|予約|販売終了|取り寄せ"

	// awaited put a phrase of inStock off to a later day, wherever they stand in its clause.
	awaited wordList = "due|soon|shortly|expected|expecting|awaiting|estimated|eta|bald|voraussichtlich|erwartet|" +
		"bientôt|bientot|prochainement|prévu|prévue|sera|pronto|estará|volverá|previsto|prevista|presto|tornerà|a breve|" +
		"verwacht|spoedig|wkrótce|niebawem|będzie|brevemente|скоро|будет|brzy|čoskoro|snart|yakında|în curând|hamarosan|uskoro|" +
		"即将|即將|预计|預計|まもなく|近日"

	stockNouns    wordList = "stock|restock|wareneingang|到货|到貨|补货|補貨|入荷"
	aboutDelivery wordList = "delivery|dispatch|shipping|to ship|to arrive|lieferung|versand|bei|livraison|entrega|envío|consegna|per|" +
		"para|送达|送達|发货|發貨|出貨|到"

	inStock wordList = "有货|有貨|现货|現貨|有库存|有庫存|库存充足|庫存充足|库存紧张|庫存緊張|尚有庫存|在售|可购买|可購買|" +
		"in stock|instock|available|low stock|limited stock|few left|last one|ready to ship|" +
		"auf lager|lagernd|lieferbar|verfügbar|vorrätig|versandfertig|" +
		"en stock|disponible|disponibles|en existencia|hay existencias|" +
		"disponibile|disponibili|disponibilità immediata|in magazzino|" +
		"op voorraad|leverbaar|beschikbaar|" +
		"dostępny|dostępna|dostępne|w magazynie|na stanie|" +
		"em estoque|em stock|disponível|disponivel|" +
		"в наличии|на складе|доступен|доступно|" +
		"skladem|skladom|na zalogi|dobavljivo|na zalihi|dostupno|raspoloživo|în stoc|in stoc|raktáron|készleten|i lager|på lager|varastossa|" +
		"stokta|в наявності|в наличност|재고 있음|còn hàng|متوفر|" +
		"在庫あり|在庫有り|在庫有|残りわずか|販売中"

	// Buttons say less than a statement does: a page in stock may offer to notify of a price drop.
	notifyButtons wordList = "notify me|email me|通知我|benachrichtigen|prévenez moi|avísame|avvisami|powiadom|avise me|" +
		"сообщить о поступлении|入荷通知|入荷お知らせ"
	buyButtons wordList = "加入购物车|加入購物車|立即购买|立即購買|立即抢购|add to cart|add to basket|add to bag|buy now|" +
		"in den warenkorb|ajouter au panier|añadir al carrito|añadir a la cesta|aggiungi al carrello|in winkelwagen|" +
		"do koszyka|adicionar ao carrinho|в корзину|カートに入れる"

	// negations, a few words before a phrase, deny it or put it off.
	negations wordList = "not|no|none|never|isn't|aren't|cannot|when|once|if|will|expected|nicht|kein|keine|wenn|sobald|" +
		"pas|plus|non|quand|lorsque|sin|cuando|quando|niet|geen|zodra|nie|brak|gdy|não|nao|sem|не|нет|когда"
	// hanNegations stand directly before it.
	hanNegations wordList = "没|沒|没有|沒有|无|無|不|不再|不是|未|非"
	// denials follow it, as in "In stock: no".
	denials wordList = "no|false|none|否|无|無|nein|non|нет"

	// A quantity in stock follows quantityLabels or precedes quantityTails.
	quantityLabels wordList = "库存|庫存|库存量|库存数量|剩余|剩餘|仅剩|僅剩|还剩|剩|现货|現貨|在庫|在庫数|残り|stock|quantity|qty|" +
		"inventory|availability|available|bestand|lagerbestand|auf lager|nur noch|plus que|quedan|voorraad|estoque|" +
		"осталось|остаток|в наличии"
	quantityTails wordList = "left|remaining|in stock|available|auf lager|verfügbar|en stock|disponibles|disponibili|" +
		"op voorraad|em estoque|в наличии|库存|庫存|现货|現貨|有货"
	pieceWords wordList = "件|个|個|台|点|items|item|units|unit|pcs|pieces|stück|unidades|pezzi|stuks|szt|шт"
)
