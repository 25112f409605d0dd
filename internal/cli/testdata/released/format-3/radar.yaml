# The accounts ana and bo have the password "only for this fixture".
timezone: Asia/Shanghai
language: zh
fetch: {host_interval: 0s, allow_private: [127.0.0.0/8]}
alerts: {hold: 0s, retry: []}
ai: {url: "http://127.0.0.1:44533/v1", model: stand-in}
channels:
  - {id: hook, type: webhook, url: "http://127.0.0.1:44533/hook"}
  - {id: refusing, type: webhook, url: "http://127.0.0.1:44533/refusing"}
groups:
  - {id: rivals, keywords: {收购: 8, 合作: 2}, spread: 2}
  - {id: policy, name: 政策, interest: Changes to tax, summarize: true}
templates:
  wire: {kind: list, group: rivals, items: {select: li, fields: {title: a, url: a@href, published_at: time}}}
targets:
  - {id: phone, name: 旗舰手机, url: "http://127.0.0.1:44533/phone.html", fields: {price: b, in_stock: i}}
  - {id: news, url: "http://127.0.0.1:44533/news.html", use: wire}
  - {id: paper, url: "http://127.0.0.1:44533/paper.html", use: wire}
  - id: hot
    url: http://127.0.0.1:44533/hot.json
    kind: rank
    items: {select: "$[*]", fields: {title: $.word, hot: $.heat}}
  - {id: jobs, url: "http://127.0.0.1:44533/jobs.html", kind: list, items: {select: li, fields: {title: a, url: a@href}}}
  - {id: gazette, url: "http://127.0.0.1:44533/gazette.html", kind: list, group: policy, items: {select: li, fields: {title: a, url: a@href}}}
  - {id: kettle, name: Kettle, url: "http://127.0.0.1:44533/kettle.html", kind: product, target_price: 86}
  - {id: kettle-2, name: Kettle at Birch, url: "http://127.0.0.1:44533/kettle-2.html", kind: product, same_as: kettle}
