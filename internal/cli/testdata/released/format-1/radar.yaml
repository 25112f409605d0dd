timezone: Asia/Shanghai
language: zh
fetch: {host_interval: 0s}
alerts: {hold: 0s, retry: []}
channels:
  - {id: hook, type: webhook, url: "http://127.0.0.1:18600/hook"}
groups:
  - {id: rivals, keywords: {收购: 8, 融资: 5}, spread: 2}
templates:
  shop: {fields: {price: b, in_stock: i}, alert_on: [price_drop, restock]}
targets:
  - {id: phone, name: 旗舰手机, url: "http://127.0.0.1:18600/phone.html", use: shop}
  - id: news
    url: http://127.0.0.1:18600/news.html
    kind: list
    group: rivals
    items: {select: li, fields: {title: a, url: a@href, published_at: time}}
  - id: hot
    url: http://127.0.0.1:18600/hot.json
    kind: rank
    group: rivals
    items: {select: "$[*]", fields: {title: $.word, hot: $.heat}}
