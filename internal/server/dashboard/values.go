package dashboard

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/values"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// A row shows so many further values, and a product's page so many shops.
const furtherValues, listedShops = 3, 200

type valuesPage struct {
	Plan  *config.Plan
	Group string
	// Sort and Direction are carried on by the filter.
	Sort, Direction             string
	Name, Value, Stock, Changed heading
	Rows                        []valueRow
	Pager                       pager
}

// heading is that of a column, which sorts by it. Sorted is ascending, descending or empty.
type heading struct{ Name, URL, Sorted string }

// valueRow is a target, or a product at its best shop.
type valueRow struct {
	Name, URL string
	// Value is empty for what is sold out. Field names a value that is not a price.
	Value, Field string
	Stock        badge
	// Notes are the other shops, or further values.
	Notes []string
	// Goal is the target price, and Reached says that the price is within it.
	Goal    string
	Reached bool
	// Stale says why the value may be out of date, and since when.
	Stale   string
	Changed time.Time
	// Shop and Link name the cheapest shop, and lead to its own page.
	Shop, Link string
	Cheapest   bool
}

func (v *visit) values() error {
	page := valuesPage{Plan: v.plan, Group: v.param("group"), Sort: v.param("sort"), Direction: v.param("direction")}
	order, descending := values.Order(cmp.Or(page.Sort, string(values.ByName))), page.Direction == "descending"
	products, err := values.Table(v.ctx, v.Store, v.plan, page.Group, order, descending)
	if err != nil {
		return err
	}
	sortingBy := func(by values.Order, name string) heading {
		h, query := heading{Name: name}, v.query("skip", "direction")
		query.Set("sort", string(by))
		turn := by == values.ByChanged // the latest first
		if by == order {
			h.Sorted, turn = "ascending", !descending
		}
		if by == order && descending {
			h.Sorted = "descending"
		}
		if turn {
			query.Set("direction", "descending")
		}
		h.URL = v.pages.URL(v.r, "/values?"+query.Encode())
		return h
	}
	page.Name, page.Value = sortingBy(values.ByName, v.Say("Name", "名称")), sortingBy(values.ByValue, v.Say("Now", "当前值"))
	page.Stock = sortingBy(values.ByStock, v.Say("Stock", "库存"))
	page.Changed = sortingBy(values.ByChanged, v.Say("Changed", "变化时间"))
	products, page.Pager = skipping(v, products)
	for _, product := range products {
		page.Rows = append(page.Rows, v.productRow(product))
	}
	return v.render("values", page)
}

// skipping cuts a whole list down to the page that the parameter "skip" asks for.
func skipping[T any](v *visit, rows []T) ([]T, pager) {
	var p pager
	skip := int(min(number(v.param("skip")), int64(len(rows))))
	if skip > 0 {
		p.First = v.with("skip", "")
	}
	if rows = rows[skip:]; len(rows) > pageSize {
		rows, p.Next = rows[:pageSize], v.with("skip", strconv.Itoa(skip+pageSize))
	}
	return rows, p
}

func (v *visit) productRow(product shops.Product) valueRow {
	best := product[0]
	r := v.valueRow(product, best)
	if len(product) == 1 {
		return r
	}
	r.Name, r.URL = describe.Clip(product.Name(), 100), v.pages.URL(v.r, ui.Path("/values/%s", product.ID()))
	r.Shop, r.Cheapest, r.Changed = best.Seller(), product.IsCheapest(best), product.ChangedAt()
	for _, shop := range product[1:min(len(product), 1+furtherValues)] {
		other := v.valueRow(product, shop)
		note := shop.Seller() + " " + cmp.Or(other.Value, other.Stock.Text.In(v.Language))
		if other.Stale != "" {
			note += v.Say(" (out of date)", "（未更新）")
		}
		r.Notes = append(r.Notes, note)
	}
	if more := len(product) - 1 - furtherValues; more > 0 {
		r.Notes = append(r.Notes, v.Say("%d more", "另有 %d 家", more))
	}
	return r
}

func (v *visit) valueRow(product shops.Product, s shops.Shop) valueRow {
	r := valueRow{Name: v.plan.Name(s.ID), URL: v.pages.URL(v.r, ui.Path("/targets/%s", s.ID)), Link: s.Link, Changed: s.Status.ChangedAt}
	if s.IsStale() {
		r.Stale = v.Say("%s, as of %s", "%s，截至 %s", healthBadge(s.Target, s.Status).Text, v.Time(s.Status.ReadAt, v.now))
	}
	main := values.Main(s)
	r.Value = v.spellField(s, main)
	if main.Name == radar.FieldText { // the start of a whole page is no value
		r.Value, r.Notes = "", []string{r.Value}
		return r
	}
	if main.Name != radar.FieldPrice {
		r.Field = v.Field(main.Name)
		for _, field := range s.Fields {
			if field.Name != main.Name && len(r.Notes) < furtherValues {
				r.Notes = append(r.Notes, v.Field(field.Name)+" "+v.spellField(s, field))
			}
		}
		return r
	}
	switch {
	case s.Quote.SoldOut:
		r.Value, r.Stock = "", badge{"warn", radar.Say("sold out", "缺货")}
	case s.Fields.Get(radar.FieldInStock).Equal(radar.Bool(true)):
		r.Stock = badge{"ok", radar.Say("in stock", "有货")}
	}
	if goal := product.GoalOf(s); !goal.Price.IsNull() {
		r.Goal, r.Reached = v.Value(goal.Price, radar.TypePrice, goal.Currency), goal.Admits(s.Quote)
	}
	return r
}

func (v *visit) spellField(s shops.Shop, field radar.Field) string {
	u := unitOf(s.Judging.Shape.Fields, s.Record, field.Name)
	switch {
	case field.Name == "":
		return radar.Count(s.Items, "item", "items", "条").In(v.Language)
	case field.Name == radar.FieldPrice && field.Value.Kind() == radar.NumberValue:
		u = unit{radar.TypePrice, s.Quote.Currency}
	}
	return describe.Clip(strings.Join(strings.Fields(v.spell(field.Value, u)), " "), 40)
}

type productPage struct {
	Name   string
	Shops  []valueRow
	Period period
	Curves []curve
	Stream stream
}

// product compares the shops that sell what a target does, with a chart for each currency.
func (v *visit) product() (err error) {
	id := v.r.PathValue("id")
	product, err := values.ProductOf(v.ctx, v.Store, v.plan, id)
	if err := found(v.plan.Target(id) != nil, err); err != nil {
		return err
	}
	if product == nil {
		v.pages.Redirect(v.w, v.r, ui.Path("/targets/%s", id), radar.Say("No other shop is linked to this one.", "还没有其他商家与它关联。"))
		return nil
	}
	page := productPage{Name: product.Name()}
	if page.Period, err = v.period("7d", longLengths); err != nil {
		return err
	}
	var ids []string
	for _, shop := range product[:min(len(product), listedShops)] {
		r := v.valueRow(product, shop)
		r.Name, r.Cheapest = shop.Seller(), product.IsCheapest(shop)
		page.Shops, ids = append(page.Shops, r), append(ids, shop.ID)
	}
	for _, market := range product.Markets() {
		c, err := v.prices(market, page.Period)
		if err != nil {
			return err
		}
		if len(c.Chart.Lines) > 0 || len(page.Curves) == 0 {
			page.Curves = append(page.Curves, c)
		}
	}
	if page.Stream, err = v.stream(store.EventQuery{Targets: ids}, targetEvents); err != nil {
		return err
	}
	return v.render("product", page)
}

// prices draws the best shops of one currency. They keep their colours when they change places.
func (v *visit) prices(market shops.Product, p period) (curve, error) {
	title := strings.TrimSpace(v.Field(radar.FieldPrice) + " " + market[0].Quote.Currency)
	c := curve{Title: title, Chart: v.newChart(p, false), Legend: true}
	market = market[:min(len(market), itemLines)]
	slices.SortFunc(market, func(a, b shops.Shop) int { return cmp.Compare(a.ID, b.ID) })
	for _, shop := range market {
		points, err := values.Prices(v.ctx, v.Store, shop, p.Since, p.Until)
		if err != nil {
			return c, err
		}
		c.Chart.add(shop.Seller(), v.pages.URL(v.r, ui.Path("/targets/%s", shop.ID)), points, p)
	}
	return c, nil
}
