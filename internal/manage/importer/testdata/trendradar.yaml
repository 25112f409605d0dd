platforms:
  enabled: true
  sources:
    - id: tieba
      name: 贴吧
    - id: ifeng
      name: 凤凰
rss:
  feeds:
    - id: garden
      name: Garden
      url: https://garden.example/posts.xml
      enabled: false
notification:
  channels:
    feishu:
      webhook_url: https://robot.example/hunter2
