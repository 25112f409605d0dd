# `goreleaser release --snapshot --clean` builds every archive and package into dist/. It publishes nothing.
version: 2
project_name: plfm-radar

before:
  hooks:
    - go run ./packaging/licences texts THIRD_PARTY_LICENSES.txt

snapshot:
  # A tagged commit has its tag's version. Any other sorts after the last tag, and by date, so apt sees an upgrade.
  version_template: >-
    {{ .Version }}{{ if ne .Summary .Tag }}+{{ .CommitTimestamp }}.{{ .ShortCommit }}{{ end }}{{ if .IsGitDirty }}.dirty{{ end }}

builds:
  - main: ./cmd/radar
    binary: radar
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X plfm-radar/internal/cli.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, linux_arm_7, darwin_amd64, darwin_arm64, windows_amd64]

archives:
  - name_template: >-
      {{ .ProjectName }}_{{ .Version }}_{{ replace .Os "darwin" "macos" }}_{{ .Arch }}{{ with .Arm }}v{{ . }}{{ end }}
    wrap_in_directory: true
    format_overrides:
      - {goos: windows, formats: [zip]}
    builds_info: {owner: root, group: root, mode: 0755, mtime: "{{ .CommitDate }}"}
    files:
      - {src: "README*.md", info: &plain {owner: root, group: root, mode: 0644, mtime: "{{ .CommitDate }}"}}
      - {src: CHANGELOG.md, info: *plain}
      - {src: LICENSE, info: *plain}
      - {src: THIRD_PARTY_LICENSES.txt, info: *plain}
      - {src: docs, info: *plain}

nfpms:
  - formats: [deb]
    file_name_template: "{{ .ConventionalFileName }}"
    section: web
    priority: optional
    maintainer: The PLFM_RADAR contributors <noreply@plfm-radar.invalid>
    description: |-
      watcher of pages, feeds and APIs that says what changed
      PLFM_RADAR scans product pages, news lists, rankings, feeds and APIs, keeps
      their history, and sends alerts to chat services and email. It runs as a
      service, with a dashboard in Chinese and English.
    mtime: "{{ .CommitDate }}"
    umask: 0o022
    dependencies: [adduser, ca-certificates]
    suggests: [chromium]
    contents:
      - {src: packaging/deb/plfm-radar.service, dst: /usr/lib/systemd/system/plfm-radar.service}
      - {src: packaging/deb/browser.conf, dst: /usr/share/plfm-radar/browser.conf}
      - {src: packaging/deb/environment, dst: /etc/default/plfm-radar, type: config, file_info: {mode: 0600}}
      - {src: packaging/deb/plfm-radar, dst: /usr/sbin/plfm-radar, file_info: {mode: 0755}}
      - {src: packaging/deb/lintian-overrides, dst: /usr/share/lintian/overrides/plfm-radar}
      - {src: LICENSE, dst: /usr/share/doc/plfm-radar/copyright}
      - {src: THIRD_PARTY_LICENSES.txt, dst: /usr/share/doc/plfm-radar/THIRD_PARTY_LICENSES.txt}
      - {src: "README*.md", dst: /usr/share/doc/plfm-radar/}
      - {src: CHANGELOG.md, dst: /usr/share/doc/plfm-radar/CHANGELOG.md}
      - {src: "docs/*", dst: /usr/share/doc/plfm-radar/docs/}
    scripts:
      postinstall: packaging/deb/postinst
      preremove: packaging/deb/prerm
      postremove: packaging/deb/postrm

checksum:
  name_template: SHA256SUMS

changelog: {disable: true}
release: {disable: true}
