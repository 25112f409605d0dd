name: {en: DailyHotApi, zh: 今日热榜 API}
about:
  en: One route of any DailyHotApi instance. Give url as BASE/ROUTE.
  zh: 任一 DailyHotApi 实例的一个路由。url 请写成 BASE/ROUTE。
example: http://localhost:6688/douyin
tried_live: false
interval: 10m
addresses:
  - match: '^[^/?]+:6688/[\w-]+($|\?)'
    keep: true
    except: '/all$|[?&]rss=true'
source: '//[^?]+/([\w-]+)/?($|\?)'
reply_members: [code, updateTime, fromCache, data]
target: |
  kind: rank
  items:
    select: $.data[*]
    # On some routes a row's id is only its position.
    key: title
    fields:
      title: $.title
      url: $.url
      hot: $.hot
