name: Opening hours
url: https://museum.example/visit
tags: [Outings]
filter:
  - css:
      selector: main
      exclude: .banner
  - html2text
  - grepi: visitors today
---
name: 库存
url: https://api.example/stock
data: {sku: "007"}
cookies: {session: hunter2}
ssl_no_verify: true
timeout: 20
filter:
  - jq: .left
  - shellpipe: tr a b
---
name: Timetable
navigate: https://rail.example/board
wait_for: table.board
---
name: Disk
command: df -h
