package value

import (
	"strconv"
	"testing"
)

func stockState(text string, own StockPhrases) string {
	if inStock, known := Stock(text, own); known {
		return strconv.FormatBool(inStock)
	}
	return "unknown"
}

func TestStock(t *testing.T) {
	for want, texts := range map[string][]string{
		"true": {
			"有货", "無錫現貨", "库存：1,200件", "仅剩3件", "即将售罄", "加入购物车", "In Stock.", "IN_STOCK", "Back in stock!",
			"Only 3 left", "10+ available", "4 in stock (can be backordered)", "In stock. Notify me of price drops",
			"In stock online", "No fuss, in stock", "Sofort lieferbar", "En stock", "Disponibile", "Op voorraad", "Dostępny",
			"Disponível no estoque", "В наличии", "在庫あり", "残り2点", "https://schema.org/InStock", "LimitedAvailability",
			"schema:OnlineOnly", "true", "17",
			"Available from 3 sellers", "Available from £5.99", "Available in 3 colours", "In stock. Delivery available from 5 March",
		},
		"false": {
			"暂时无货", "没有货", "暂无现货", "已售罄", "補貨中", "到货通知", "有货时通知我", "预售 有货", "库存 0 件", "Out-of-stock",
			"Not in stock", "Not currently in stock", "Currently unavailable", "No longer available", "In stock: no",
			"In stock: 0", "0 items left", "Notify me when back in stock", "Email me when it’s available", "Notify me",
			"Available for pre-order", "Coming soon", "Add to cart Sold out", "Nicht verfügbar", "Nicht mehr lieferbar",
			"Rupture de stock", "N’est plus disponible", "No disponible", "Non disponibile", "Niet op voorraad",
			"Niedostępny", "Não disponível", "Нет в наличии", "在庫切れ", "http://schema.org/OutOfStock",
			"https://schema.org/PreOrder/", "BackOrder", "False", "0", "-2",
			"Available from 5 March", "Available on March 5th", "In stock from 2027-03-05", "Available from Monday", "Available in 2-3 weeks",
			"Disponible à partir du 5 mars", "已下柜", "团购已结束",
		},
		"unknown": {"", "Availability", "库存", "Ships from Leeds", "3 days left", "剩余 2 天", "Stockholm", "Size 42", "Check stock"},
	} {
		for _, text := range texts {
			if got := stockState(text, StockPhrases{}); got != want {
				t.Errorf("Stock(%q) = %s, want %s", text, got, want)
			}
		}
	}
}

func TestOwnStockPhrasesComeFirst(t *testing.T) {
	own := StockPhrases{InStock: []string{"Pre-Order", "可约", "gone? never", ""}, OutOfStock: []string{"gone", "门店有货"}}
	for text, want := range map[string]string{
		"pre order now": "true", "今日可约": "true", "不可约": "false", "All GONE": "false", "Gone? Never": "true",
		"仅门店有货": "false", "有货": "true", "bygone": "unknown",
	} {
		if got := stockState(text, own); got != want {
			t.Errorf("Stock(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestStockThatIsStillToCome(t *testing.T) {
	for want, texts := range map[bool][]string{
		false: {
			"Due in stock 4 June", "Due back in stock", "Back in stock 4 June", "Stock expected next week", "Available again soon",
			"In stock by 4 June", "Voraussichtlich lieferbar am 4. Juni", "Wieder auf Lager ab 04.06.2027", "Bientôt de retour en stock",
			"En stock le 4 juin", "Disponible prochainement", "Disponible pronto", "Disponibile a breve", "Verwacht op voorraad",
			"Voraussichtlich ab 04.06. verfügbar",
			"Dostępny wkrótce", "Скоро в наличии", "Snart i lager", "Brzy skladem", "预计6月4日到货", "即将有货",
		},
		true: {
			"In stock, delivery expected on Monday", "In stock and ships soon", "Back in stock!", "有货，预计明天送达", "现货 预计明天发货",
			"Auf Lager, voraussichtlich morgen bei Ihnen", "Plus que quelques pièces en stock", "Disponibile, pronto per la spedizione",
		},
	} {
		for _, text := range texts {
			if got, known := Stock(text, StockPhrases{}); got != want || !known {
				t.Errorf("%s: got %t (known %t)", text, got, known)
			}
		}
	}
}
