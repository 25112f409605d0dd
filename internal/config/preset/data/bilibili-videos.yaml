name: {en: Bilibili popular videos, zh: 哔哩哔哩热门视频}
about:
  en: The popular videos with their views.
  zh: 热门视频及其播放量。
example: https://www.bilibili.com/v/popular/all
tried_live: false
interval: 10m
addresses:
  - match: '^bilibili\.com/v/popular(/all)?($|\?)'
  - match: '^api\.bilibili\.com/x/web-interface/popular($|\?)'
target: |
  url: https://api.bilibili.com/x/web-interface/popular
  link: https://www.bilibili.com/v/popular/all
  kind: rank
  items:
    select: $.data.list[*]
    fields:
      id: $.bvid
      title: $.title
      url: {template: "https://www.bilibili.com/video/{id}"}
      hot: $.stat.view
