name: {en: newsnow, zh: newsnow}
about:
  en: One source of any newsnow instance. Give url as BASE/api/s?id=SOURCE.
  zh: 任一 newsnow 实例的一个来源。url 请写成 BASE/api/s?id=SOURCE。
example: https://newsnow.busiyi.world/api/s?id=douyin
tried_live: false
interval: 10m
addresses:
  - match: '^[^?]+/api/s\?(.*&)?id=[^&]'
    keep: true
source: '[?&]id=([\w-]+)'
reply_members: [status, id, updatedTime, items]
target: |
  kind: rank
  items:
    select: $.items[*]
    fields:
      id: {select: $.id, type: text}
      title: $.title
      url: $.url
