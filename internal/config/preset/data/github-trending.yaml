name: {en: GitHub trending, zh: GitHub 趋势榜}
about:
  en: Today's trending repositories with their stars.
  zh: 今日趋势仓库及其星标数。
example: https://github.com/trending
tried_live: false
interval: 10m
addresses:
  - match: '^github\.com/trending(\?since=daily)?$'
  - match: '^github\.com/trending($|\?)'
    keep: true
  - match: '^github\.com/trending/[^/?]+($|\?)'
    keep: true
    except: '^github\.com/trending/developers'
target: |
  url: https://github.com/trending?since=daily
  kind: rank
  items:
    select: article.Box-row
    fields:
      id: h2 a@href
      title: h2 a
      url: h2 a@href
      hot: a[href$="/stargazers"]
