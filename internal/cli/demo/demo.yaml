# The ${...} names are filled in by the demo, in its language.
fetch: {host_interval: 0s, host_concurrency: 4, proxy: direct}
alerts: {window: 2m, hold: 30s, merge: 1m}

channels:
  - id: sample-inbox
    type: webhook
    url: ${SITE}/inbox
    secret: ${SECRET}

groups:
  - id: shopping
    name: ${SHOPPING}
  - id: industry
    name: ${INDUSTRY}
    keywords: ["${ACQUISITION}", "${FUNDING}", "${RECALL}", "${CORRECTION}"]
    spread: 2
  - id: town
    name: ${TOWN}
    keywords: ["${SOLAR}"]

templates:
  shop: {kind: product, group: shopping, interval: 20s, fields: {promo: .promo}}

targets:
  - {id: phone, name: "${PHONE}", url: "${SITE}/shop/0", use: shop, target_price: 1650}
  - {id: headphones, name: "${HEADPHONES}", url: "${SITE}/shop/1", use: shop}
  - {id: kettle, name: "${KETTLE_HOME}", url: "${SITE}/shop/2", use: shop, target_price: 235}
  - {id: kettle-market, name: "${KETTLE_MARKET}", url: "${SITE}/shop/3", use: shop}
  - {id: kettle-corner, name: "${KETTLE_CORNER}", url: "${SITE}/shop/4", use: shop, same_as: kettle}
  - id: herald
    name: ${HERALD}
    url: ${SITE}/herald
    kind: list
    group: industry
    interval: 20s
    items:
      select: ul.news > li
      fields: {title: a, url: a@href, published_at: time}
  - {id: wire, name: "${WIRE}", url: "${SITE}/wire.xml", kind: feed, group: industry, interval: 20s}
  - id: trending
    name: ${TRENDING}
    url: ${SITE}/trending.json
    kind: rank
    group: industry
    interval: 15s
    items:
      select: $.data[*]
      key: title
      fields: {title: $.word, hot: $.heat}
  - id: tenders
    name: ${TENDERS}
    url: ${SITE}/tenders
    kind: list
    group: town
    interval: 20s
    full_text: true
    items:
      select: li
      fields: {title: a, url: a@href}
  - {id: fees, name: "${FEES}", url: "${SITE}/fees.docx", interval: 20s}
