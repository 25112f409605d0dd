package product

import (
	"testing"

	"plfm-radar/internal/testkit/shops"
)

func TestPromo(t *testing.T) {
	for details, want := range map[string]string{
		`<p class="promo">Free mug with every kettle</p>`:                           "Free mug with every kettle",
		`<p>Use code <b>TEA</b> for 10% off</p><p>Made of copper</p>`:               "Use code TEA for 10% off",
		`<ul class="promotions"><li>Free mug<li>Double points</ul>`:                 "Double points; Free mug",
		`<p class="promo"><span>Free mug</span><span>Double points</span></p>`:      "Double points; Free mug",
		`<p class="promo">Spring deal! Ends in 02:13:45</p>`:                        "Spring deal",
		`<p class="promo">Spring deal ends in 2 days, 4 hours</p>`:                  "Spring deal",
		`<p class="promo">Spring deal <b>2</b>h <b>5</b>m left</p>`:                 "Spring deal",
		`<p class="promo">Spring deal <span class="countdown"><b>17</b></span></p>`: "Spring deal",
		`<p class="promo">Spring deal, 14 people are viewing this</p>`:              "Spring deal",
		`<p class="promo">10% Rabatt – nur noch 3 Std.</p>`:                         "10% Rabatt",
		`<p class="promo">Prix doux – se termine dans 2 j 04 h</p>`:                 "Prix doux",
		`<p class="promo">Gran oferta. Termina en 3 días y 4 horas</p>`:             "Gran oferta",
		`<p class="promo">Try it for 30 days</p>`:                                   "Try it for 30 days",
		`<div class="promo slider"><p>Free mug</p></div>`:                           "",
		`<p class="promo">Only 3 left</p><p>Ships today</p>`:                        "",
	} {
		if got := read(t, shops.Kettle(`<p class="price">$39</p>`+details+buy)).Promo; got != want {
			t.Errorf("%s: got %q, want %q", details, got, want)
		}
	}
	for details, want := range map[string]string{
		`<dl><dt>促销</dt><dd>加购送耳机</dd></dl>`:             "加购送耳机",
		`<p>满2000减100，距结束还剩 2小时5分</p>`:                   "满2000减100",
		`<p class="promo">限时秒杀 距结束 01:02:03 已有86人购买</p>`: "限时秒杀",
		`<p class="promo">12期免息，已售1.2万件</p>`:             "12期免息",
	} {
		if got := read(t, shops.Phone(`<p>售价：¥1899</p>`+details)).Promo; got != want {
			t.Errorf("%s: got %q, want %q", details, got, want)
		}
	}
}

func TestSpecs(t *testing.T) {
	const both = `{"Volume":"1 l","Weight":"900 g"}`
	for details, want := range map[string]string{
		`<table class="specs"><tr><th>Weight<td>900 g<tr><th>Volume:<td>1 l<tr><th>Sales rank<td>12</table>`:              both,
		`<h2>Technical details</h2><table><tr><th>Weight<td>900 g<th>Volume<td>1 l</table>`:                               both,
		`<div><h3>Specifications</h3></div><dl><dt>Weight<dd>900 g<dt>Volume<dd>1 l</dl>`:                                 both,
		`<div>Specifications</div><ul><li>Weight: 900 g<li>Volume: 1 l</ul>`:                                              both,
		`<h2>Specifications</h2><p>As measured.</p><dl><dt>Weight<dd>900 g<dt>Volume<dd>1 l</dl>`:                         both,
		`<table><tr><th>Weight<td>900 g<tr><th>Volume<td>1 l</table>`:                                                     both,
		`<div id="tab-specs" hidden><ul><li>Weight: 900 g<li><b>Volume</b>: 1 l<li>Boils fast</ul></div>`:                 both,
		`<div class="attributes"><div><b>Weight</b><i>900 g</i></div><div><b>Volume</b><i>1 l</i></div></div>`:            both,
		`<table class="specs"><tr><td>Lids<td><ul><li>Steel<li>Glass</ul></table>`:                                        `{"Lids":"Glass; Steel"}`,
		`<table><tr><td>Monday<td>9 to 5</table><div class="related"><table class="specs"><tr><td>Weight<td>2 kg</table>`: `{}`,
	} {
		if got := read(t, shops.Kettle(`<p class="price">$39</p>`+details)).Specs.String(); got != want {
			t.Errorf("%s: got %s, want %s", details, got, want)
		}
	}
}
