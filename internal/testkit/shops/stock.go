package shops

// shownStock follow a price of $39.
var shownStock = []variation{
	{"39 USD true", buyButton},
	{"39 USD true", `<input type="submit" value="In den Warenkorb">`},
	{"39 USD true", `<button class="disabled:opacity-50">Buy now</button>`},
	{"39 USD true", `<p>Only 3 left</p>`},
	{"39 USD true", buyButton + `<p class="sold-out-message">Sold out</p>`},
	{"39 USD true", buyButton + `<p>Unavailable in store</p>`},
	{"39 USD true", `<ul class="sizes"><li><button disabled>Sold out</button></ul>` + buyButton},
	{"39 USD false", `<button disabled>Add to cart</button>`},
	{"39 USD false", `<button name="add" disabled>Sold out</button>`},
	{"39 USD false", `<button>Pre-order now</button>`},
	{"39 USD false", `<p>Available for pre-order</p>` + buyButton},
	{"39 USD false", `<p class="availability">Out of stock</p>` + buyButton},
	{"39 USD false", `<p>Currently unavailable</p>`},
	{"39 USD -", sizes + `<button disabled>Add to cart</button>`},
	{"39 USD -", `<p>Available colours:</p>`},
	{"39 USD false", `<p class="stock">Due in stock 4 June</p>`},
	{"39 USD false", `<p class="stock">Expected in stock on 4 June</p>` + buyButton},
	{"39 USD false", `<p>Sold out</p><button>Email me when available</button>`},
	{"39 USD true", `<p>In stock</p><button>Notify me of price drops</button>` + buyButton},
	{"39 USD true", `<p>In stock</p>` + sizes + `<button disabled>Add to cart</button>`},
	{"39 USD false", `<p>Unavailable</p><table><tr><th>Brand<td>Hearth<tr><th>Available here since<td>May 2019</table>`},
	{"39 USD false", `<p>Unavailable</p><ul><li>Also available as a set<li>Made of copper</ul>`},
	{"39 USD -", `<p><a href="/faq">Sold out items</a></p>`},
}

// chineseStock follow a price of ¥1899.
var chineseStock = []variation{
	{"1899 CNY true", `<a href="#">降价通知</a><a class="btn" href="/cart?add=9">加入购物车</a>`},
	{"1899 CNY true", `<p>库存：<b>12</b> 件</p>`},
	{"1899 CNY false", `<p>库存：<b>0</b> 件</p>`},
	{"1899 CNY false", `<a class="btn btn-disable" href="#">加入购物车</a><a href="#">到货通知</a>`},
	{"1899 CNY true", `<a href="/cart"><img alt="立即购买"></a>`},
	{"1899 CNY false", `<button>到货通知</button>`},
	{"1899 CNY false", `<p>预售，30 天内发货</p><button>立即购买</button>`},
}
