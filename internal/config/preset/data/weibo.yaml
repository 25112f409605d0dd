name: {en: Weibo hot searches, zh: 微博热搜}
about:
  en: The real-time hot searches with their heat, without advertisements.
  zh: 实时热搜及其热度，不含广告。
example: https://s.weibo.com/top/summary
tried_live: false
interval: 2m
addresses:
  - match: '^s\.weibo\.com/top/summary($|\?(.*&)?cate=realtimehot(&|$)|\?[Rr]efer=[^&]*$)'
  - match: '^weibo\.com/(hot/search|ajax/side/hotSearch)($|\?)'
target: |
  url: https://weibo.com/ajax/side/hotSearch
  link: https://s.weibo.com/top/summary
  headers:
    Referer: https://weibo.com/
    User-Agent: Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/140.0.0.0 Safari/537.36
  kind: rank
  items:
    select: $.data.realtime[?@.is_ad != 1]
    key: title
    fields:
      title: $.word
      url: {template: "https://s.weibo.com/weibo?q={title}"}
      hot: $.num
