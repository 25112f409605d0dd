name: {en: Bilibili hot searches, zh: 哔哩哔哩热搜}
about:
  en: The most searched words with their heat.
  zh: 搜索最多的关键词及其热度。
example: https://www.bilibili.com/blackboard/activity-trending-topic.html
tried_live: false
interval: 10m
addresses:
  - match: '^bilibili\.com/blackboard/activity-trending-topic\.html($|\?)'
  - match: '^s\.search\.bilibili\.com/main/hotword($|\?)'
target: |
  url: https://s.search.bilibili.com/main/hotword?limit=30
  link: https://search.bilibili.com/
  kind: rank
  items:
    select: $.list[*]
    fields:
      id: $.keyword
      title: $.show_name
      url: {template: "https://search.bilibili.com/all?keyword={id}"}
      hot: $.heat_score
