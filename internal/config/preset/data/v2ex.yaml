name: {en: V2EX hot topics, zh: V2EX 最热主题}
about:
  en: The hottest topics with their replies.
  zh: 最热门的主题及其回复数。
example: https://www.v2ex.com/?tab=hot
tried_live: false
interval: 10m
addresses:
  - match: '^v2ex\.com(\?tab=hot|/api/topics/hot\.json)?$'
target: |
  url: https://www.v2ex.com/api/topics/hot.json
  link: https://www.v2ex.com/?tab=hot
  kind: rank
  items:
    select: $[*]
    fields:
      id: $.id
      title: $.title
      url: $.url
      hot: $.replies
