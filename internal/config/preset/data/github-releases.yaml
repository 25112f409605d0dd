name: {en: GitHub releases, zh: GitHub 版本发布}
about:
  en: A repository's releases, without drafts. Give url as https://api.github.com/repos/OWNER/REPO/releases.
  zh: 某个仓库发布的版本，不含草稿。url 请写成 https://api.github.com/repos/OWNER/REPO/releases。
example: https://api.github.com/repos/cli/cli/releases
tried_live: false
interval: 30m
addresses:
  - match: '^github\.com/([\w.-]+)/([\w.-]+)/releases(/latest)?($|\?)'
    url: https://api.github.com/repos/${1}/${2}/releases
  - match: '^api\.github\.com/repos/[\w.-]+/[\w.-]+/releases($|\?)'
    keep: true
source: '/repos/([\w.-]+/[\w.-]+)/releases'
target: |
  kind: list
  allow_empty: true
  jq: map(select(.draft | not) | .name = ((.name | strings | select(trim != "")) // .tag_name))
  items:
    select: $[*]
    fields:
      id: $.id
      title: $.name
      url: $.html_url
      published_at: $.published_at
      tag: $.tag_name
      prerelease: $.prerelease
      content: $.body
