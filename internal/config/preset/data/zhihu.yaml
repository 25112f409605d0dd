name: {en: Zhihu hot list, zh: 知乎热榜}
about:
  en: The hottest questions with their heat.
  zh: 最热门的问题及其热度。
example: https://www.zhihu.com/hot
tried_live: false
interval: 10m
addresses:
  - match: '^zhihu\.com/(hot|billboard|api/v3/feed/topstory/hot-list-web)($|\?)'
  - match: '^api\.zhihu\.com/topstory/hot-lists/total($|\?)'
target: |
  url: https://www.zhihu.com/api/v3/feed/topstory/hot-list-web?limit=20&desktop=true
  link: https://www.zhihu.com/hot
  kind: rank
  items:
    select: $.data[*]
    fields:
      id: {select: $.target.link.url, regex: '/(\d+)/?(?:[?#]|$)'}
      title: $.target.title_area.text
      url: $.target.link.url
      hot: $.target.metrics_area.text
