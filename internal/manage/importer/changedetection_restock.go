package importer

import (
	"cmp"
	"path"

	"plfm-radar/internal/radar"
)

// restockSettings looks in each place where some version keeps them. A tag may override its watches.
func (w watch) restockSettings() options {
	of := func(uuid string, holder options) radar.Value {
		file, _ := w.store.object(path.Join(w.store.root, uuid, "restock_diff.json")) // only the newest layout has it
		return cmp.Or(file["restock_diff"], holder["processor_config_restock_diff"], holder["restock_settings"])
	}
	for _, tag := range w.tags {
		if isSet(tag["overrides_watch"]) {
			return optionsOf(of(tag["uuid"].String(), tag))
		}
	}
	return optionsOf(of(w.uuid, w.own))
}

func (w watch) restock() {
	w.set("kind", string(radar.KindProduct))
	if currency := w.own["restock"].Object().Get("currency").String(); len(currency) == len("EUR") && letters(currency) != "" {
		w.set("currency", currency)
	}
	if len(w.gather("include_filters")) > 0 {
		w.leaveOut("include_filters", radar.Say("a product's price and stock are found without selectors", "商品的价格和库存无需选择器即可识别"))
	}
	w.store.prices(w.draft, w.uuid, w.own["history"])

	settings := w.restockSettings()
	var triggers []string
	stock, follow := settings.text("in_stock_processing"), !isOff(settings["follow_price_changes"])
	if follow {
		triggers = []string{"price_drop", "price_rise"}
	}
	if stock != "off" {
		triggers = append(triggers, "restock")
	}
	switch {
	case stock == "all_changes" && !follow:
		w.lowIf(`field == "price"`)
	case len(triggers) == 0:
		w.lowIf("true")
	case stock != "all_changes":
		w.settings.Set("alert_on", radar.TextList(triggers))
	}
	switch least, most := number(settings["price_change_min"]), number(settings["price_change_max"]); {
	case least > 0 && most > 0:
		w.lowIf(`field == "price" && new >= %v && new <= %v`, least, most)
	case least > 0:
		w.lowIf(`field == "price" && new >= %v`, least)
	case most > 0:
		w.lowIf(`field == "price" && new <= %v`, most)
	}
	if percent := number(settings["price_change_threshold_percent"]); percent > 0 {
		w.lowIf(`field == "price" && change <= %[1]v && change >= -%[1]v`, percent)
	}
}
