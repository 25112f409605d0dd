package describe

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

// News is an event as a message tells it, to someone who did not set its target up.
// It holds no rule, selector or path: those are on the event's page.
type News struct {
	// Headline says what happened. It reads well after the target's name and a colon.
	Headline string
	Details  []string
	// Summary is the start of a new item's text.
	Summary string
	Sort    Sort
}

// Sort is what a title counts a piece of news as.
type Sort struct{ One, Many, Chinese string }

// The sorts of news.
var (
	PriceDrop  = Sort{"price drop", "price drops", "次降价"}
	PriceRise  = Sort{"price rise", "price rises", "次涨价"}
	Restock    = Sort{"restock", "restocks", "次补货"}
	SellOut    = Sort{"sell-out", "sell-outs", "次售罄"}
	Arrival    = Sort{"new item", "new items", "条新内容"}
	Withdrawal = Sort{"item withdrawn", "items withdrawn", "条被撤下"}
	Trend      = Sort{"topic on the move", "topics on the move", "个话题有动向"}
	Other      = Sort{"change", "changes", "处变化"}
)

// Count spells a number of pieces of news.
func (s Sort) Count(n int) radar.Phrase { return radar.Count(n, s.One, s.Many, s.Chinese) }

const (
	maxSubject = 60
	// A longer edit is a detail, under a headline that says what was edited.
	maxShortEdit = 32
	// maxEdits bounds the changed places of one text that are told.
	maxEdits = 5
)

// News tells an event. For a price and a stock state that changed together, see Together.
func (r Reader) News(e radar.Event) (n News) {
	switch {
	case e.Type.IsHealth():
		return r.healthNews(e)
	case e.Type == radar.Summary:
		n = News{Headline: r.Say("%s at once", "同时有 %s", Other.Count(Changes(e)))}
	case e.Type == radar.Cheapest:
		n = News{Headline: r.Say("now the cheapest, at %s", "现在最便宜，%s", r.Value(e.New, radar.TypePrice, e.Currency))}
	case e.Type.IsMilestone():
		n = News{Headline: dotted(Type(e.Type).In(r.Language), titleOf(e)), Details: r.lead(e.Reason), Sort: Trend}
	case e.Field == "":
		n = r.itemNews(e)
	default:
		n = r.fieldNews(e)
	}
	return r.completed(n, e)
}

// Again tells, by its headline alone, an item on a topic that the reader has heard of.
func (r Reader) Again(e radar.Event) News {
	return News{Headline: dotted(r.Say("same topic", "同一话题"), r.itemNews(e).Headline), Sort: Arrival}
}

// completed adds the item whose field changed, and what else is known of the change.
func (r Reader) completed(n News, e radar.Event) News {
	if e.Field != "" && e.Field != radar.FieldTitle {
		n.Headline = dotted(Clip(cmp.Or(e.Title, e.Item), maxSubject), n.Headline)
	}
	n.Sort = cmp.Or(n.Sort, Other)
	n.Details = append(n.Details, r.remarks(e)...)
	return n
}

// Changes counts the changes that an event stands for.
func Changes(e radar.Event) int {
	if count, ok := e.New.Object().Get("changes").Float(); ok && e.Type == radar.Summary {
		return int(count)
	}
	return 1
}

func titleOf(e radar.Event) string { return Clip(cmp.Or(e.Title, e.Item), maxValue) }

// dotted joins the parts of a headline that are not empty.
func dotted(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + " · " + second
}

func (r Reader) remarks(e radar.Event) (remarks []string) {
	if !e.Remark.IsZero() {
		remarks = append(remarks, e.Remark.In(r.Language))
	}
	switch {
	case e.Flap == radar.FlapBegan:
		remarks = append(remarks, r.Say("It keeps going back and forth. You will hear when it settles.", "正在来回变动，稳定后会再通知。"))
	case e.Flap == radar.FlapSettled:
		remarks = append(remarks, r.Say("It has stopped going back and forth.", "已不再来回变动。"))
	case e.Repeated:
		remarks = append(remarks, r.Say("It was published before, under an earlier date.", "此前发布过，这次的日期更新。"))
	}
	return remarks
}

func (r Reader) itemNews(e radar.Event) News {
	if e.Type != radar.Added {
		label := r.label(e)
		if !e.Old.Object().Get(radar.FieldRank).IsNull() {
			label = r.Say("left the ranking", "已下榜")
		}
		return News{Headline: dotted(label, titleOf(e)), Summary: r.columns(e, e.Old.Object()), Sort: Withdrawal}
	}
	fields := e.New.Object()
	n := News{Headline: titleOf(e), Sort: Arrival}
	switch rank := fields.Get(radar.FieldRank); {
	case !rank.IsNull() && e.Returned:
		n.Headline = dotted(r.Say("back at no. %s", "重回第 %s 名", rank), n.Headline)
	case !rank.IsNull():
		n.Headline = dotted(r.Say("new at no. %s", "新上榜第 %s 名", rank), n.Headline)
	case e.Returned:
		n.Headline = dotted(r.Say("listed again", "重新出现"), n.Headline)
	}
	if price := fields.Get(radar.FieldPrice); !price.IsNull() {
		n.Headline = dotted(n.Headline, r.Value(price, radar.TypePrice, e.Currency)+r.outlook(e, price, fields.Get(radar.FieldInStock)))
	}
	if hot := fields.Get(radar.FieldHot); !hot.IsNull() {
		n.Details = []string{r.Field(radar.FieldHot) + " " + r.Value(hot, radar.TypeNumber, "")}
	}
	summary := fields.Get(radar.FieldSummary).String()
	if !strings.HasPrefix(e.Title, strings.TrimRight(summary, ".…。 ")) {
		n.Summary = Clip(withoutTitle(summary, e.Title), maxValue)
	}
	n.Summary = cmp.Or(n.Summary, r.columns(e, fields))
	return n
}

// toldElsewhere are the fields of a row that its headline, link or summary has.
var toldElsewhere = []string{
	radar.FieldID, radar.FieldURL, radar.FieldContent, radar.FieldSummary, radar.FieldPublished,
	radar.FieldPrice, radar.FieldCurrency, radar.FieldInStock, radar.FieldRank, radar.FieldHot,
}

// columns spells out a row that has no title, since its key alone, such as a permit's number, tells a reader nothing.
func (r Reader) columns(e radar.Event, row radar.Fields) string {
	if e.Title != "" {
		return ""
	}
	text := ""
	for _, column := range row {
		isPlain := column.Value.Kind() == radar.TextValue || column.Value.Kind() == radar.NumberValue
		if isPlain && !slices.Contains(toldElsewhere, column.Name) && column.Value.String() != e.Item {
			text = dotted(text, r.Say("%s: %s", "%s：%s", r.Name(column.Name), r.Value(column.Value, "", "")))
		}
	}
	return Clip(text, maxValue)
}

// withoutTitle takes off a title that stands before a text, but not one that begins its first sentence.
func withoutTitle(text, title string) string {
	for _, stop := range []string{"\n", ". ", "。", ": ", "："} {
		if rest, ok := strings.CutPrefix(text, title+stop); ok {
			return strings.TrimSpace(rest)
		}
	}
	return text
}

func (r Reader) fieldNews(e radar.Event) News {
	name := r.Name(e.Field)
	isText := e.Old.Kind() == radar.TextValue && e.New.Kind() == radar.TextValue && e.FieldType != radar.TypeDate
	switch {
	case e.FieldType == radar.TypePrice:
		return r.priceNews(e)
	case e.FieldType == radar.TypeStock:
		return r.stockNews(e, "")
	case e.Field == radar.FieldCurrency && !e.TargetPrice.IsNull():
		return r.priceNews(radar.Event{Field: radar.FieldPrice, New: e.Offer.Price, Currency: e.Currency, TargetPrice: e.TargetPrice})
	case e.New.IsNull():
		return News{Headline: r.Say("%s is gone (was %s)", "%s 没有了（原为 %s）", name, r.spoken(e.Old, e))}
	case e.Old.IsNull():
		return News{Headline: r.Say("%s is now %s", "新出现 %s：%s", name, r.spoken(e.New, e))}
	case e.FieldType == radar.TypeURL:
		return News{Headline: r.Say("%s changed", "%s有改动", name), Details: []string{e.New.String()}}
	case isText:
		return r.textNews(e, name)
	}
	var c Change
	r.values(&c, e)
	return News{Headline: strings.TrimSpace(name + " " + r.spoken(e.Old, e) + " → " + r.spoken(e.New, e) + " " + c.Delta)}
}

func (r Reader) textNews(e radar.Event, name string) News {
	pairs := changedPairs(diff.News(e))
	var edits []string
	for _, pair := range pairs[:min(len(pairs), maxEdits)] {
		edits = append(edits, r.edit(pair[0], pair[1]))
	}
	places := len(pairs) + e.Omitted
	isPage := e.Field == radar.FieldText && e.Item == ""
	isShort := places == 1 && utf8.RuneCountInString(edits[0]) <= maxShortEdit
	switch {
	case places == 1 && e.Field == radar.FieldTitle && e.Item != "":
		return News{Headline: dotted(r.Say("retitled", "改了标题"), edits[0])}
	case isShort && isPage:
		return News{Headline: edits[0]}
	case isShort:
		return News{Headline: name + " " + edits[0]}
	case isPage:
		name = r.Say("the page", "页面")
	}
	if places == 1 {
		return News{Headline: r.Say("%s changed", "%s有改动", name), Details: edits}
	}
	if more := places - len(edits); more > 0 {
		edits = append(edits, r.Say("… and %s", "……还有 %s", radar.Count(more, "more place", "more places", "处")))
	}
	return News{Headline: r.Say("%s changed in %d places", "%s有 %d 处改动", name, places), Details: edits}
}

// Quote sets out the sentence in which a keyword matched. File names the attachment that has it, if one does.
func (r Reader) Quote(sentence, file string) string {
	if file != "" {
		return r.Say("In %s: “%s”", "附件 %s：“%s”", file, sentence)
	}
	return "“" + sentence + "”"
}
