timezone: Asia/Shanghai
language: zh
fetch: {host_interval: 0s}
alerts: {hold: 0s, retry: []}
channels:
  - {id: hook, type: webhook, url: "http://127.0.0.1:40565/hook"}
  - {id: refusing, type: webhook, url: "http://127.0.0.1:40565/refusing"}
groups:
  - {id: rivals, keywords: {收购: 8, 合作: 2}, spread: 2}
templates:
  wire: {kind: list, group: rivals, items: {select: li, fields: {title: a, url: a@href, published_at: time}}}
targets:
  - {id: phone, name: 旗舰手机, url: "http://127.0.0.1:40565/phone.html", fields: {price: b, in_stock: i}}
  - {id: news, url: "http://127.0.0.1:40565/news.html", use: wire}
  - {id: paper, url: "http://127.0.0.1:40565/paper.html", use: wire}
  - id: hot
    url: http://127.0.0.1:40565/hot.json
    kind: rank
    items: {select: "$[*]", fields: {title: $.word, hot: $.heat}}
  - {id: jobs, url: "http://127.0.0.1:40565/jobs.html", kind: list, items: {select: li, fields: {title: a, url: a@href}}}
