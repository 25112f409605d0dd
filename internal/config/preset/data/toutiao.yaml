name: {en: Toutiao hot board, zh: 今日头条热榜}
about:
  en: The hottest events with their heat.
  zh: 最热门的事件及其热度。
example: https://www.toutiao.com/hot-event/hot-board/?origin=toutiao_pc
tried_live: false
interval: 10m
addresses:
  - match: '^toutiao\.com(/hot-event/hot-board)?($|\?)'
target: |
  url: https://www.toutiao.com/hot-event/hot-board/?origin=toutiao_pc
  link: https://www.toutiao.com/
  kind: rank
  items:
    select: $.data[*]
    fields:
      id: $.ClusterIdStr
      title: $.Title
      url: {template: "https://www.toutiao.com/trending/{id}/"}
      hot: $.HotValue
