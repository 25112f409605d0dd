# yaml-language-server: $schema=radar.schema.json
# Check this file with `radar validate`, and see what a target reads with `radar try ID`.
# `radar serve` reloads it whenever it is saved.

# timezone: Asia/Shanghai
# language: zh                    # or en

channels:                         # where alerts go; try one with `radar notify test team`
  # - id: team
  #   type: dingtalk              # or wecom, feishu, slack, telegram, email, webhook, ...
  #   url: ${DINGTALK_URL}        # ${NAME} reads the environment

targets:
  - id: example                   # with only an address, the page's text is watched
    url: https://example.com/
    interval: 1h

  # - id: phone                   # title, price and stock are found unaided
  #   url: https://shop.example/p/1
  #   kind: product
  #   alert_on: [price_drop, restock]

  # - id: news
  #   url: https://news.example/
  #   kind: list
  #   items:
  #     select: ul.news > li
  #     fields: {title: a, url: a@href}
