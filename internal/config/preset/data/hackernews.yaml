name: {en: Hacker News, zh: Hacker News 首页}
about:
  en: The front page with its points.
  zh: 首页的文章及其得分。
example: https://news.ycombinator.com/
tried_live: false
interval: 10m
addresses:
  - match: '^news\.ycombinator\.com(/news)?$'
  - match: '^news\.ycombinator\.com/(best|ask|show)$'
    keep: true
target: |
  url: https://news.ycombinator.com/
  kind: rank
  items:
    select: .athing
    fields:
      id: "@id"
      title: .titleline a
      url: .titleline a@href
      hot: ./following-sibling::tr[1]//*[starts-with(@id, 'score_')]
