name: {en: Baidu hot searches, zh: 百度热搜}
about:
  en: The real-time board with its heat, without pinned rows.
  zh: 实时热搜榜及其热度，不含置顶条目。
example: https://top.baidu.com/board?tab=realtime
tried_live: false
interval: 10m
addresses:
  - match: '^top\.baidu\.com(/board)?($|\?(.*&)?tab=realtime(&|$))'
target: |
  url: https://top.baidu.com/board?tab=realtime
  kind: rank
  unwrap: "<!--s-data:"
  jq: (.data // .).cards[0].content | (.[0].content // .) | map(select(.isTop | IN(true, 1) | not))
  items:
    select: $[*]
    key: title
    fields:
      title: $.word
      url: $.rawUrl
      hot: $.hotScore
      summary: $.desc
