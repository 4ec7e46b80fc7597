version: 2
project_name: trackerd

before:
  hooks:
    - >-
      sh -c 'mkdir -p completions && for shell in bash zsh fish; do
      go run ./cmd/trackerd completion $shell > completions/trackerd.$shell || exit; done'

builds:
  - main: ./cmd/trackerd
    binary: trackerd
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    targets: [linux_amd64, linux_arm64, darwin_amd64, darwin_arm64, windows_amd64]

archives:
  - files: [LICENSE, README.md, CHANGELOG.md, docs/*, configs/*.opml, configs/*.yaml, configs/*.service, completions/*]
    format_overrides:
      - {goos: windows, formats: [zip]}

nfpms:
  - formats: [deb]
    package_name: trackerd
    maintainer: The trackerd authors
    homepage: https://github.com/trackerd/trackerd
    description: Follows the topics in a stream of news
    license: ISC
    section: news
    dependencies: [ca-certificates, passwd]
    scripts:
      postinstall: configs/postinstall.sh
    contents:
      - {src: configs/trackerd.service, dst: /usr/lib/systemd/system/trackerd.service}
      - {src: configs/trackerd.yaml, dst: /etc/trackerd/trackerd.yaml, type: config|noreplace}
      - {src: configs/*.opml, dst: /etc/trackerd/, type: config|noreplace}
      - {src: configs/prometheus-alerts.yaml, dst: /usr/share/doc/trackerd/prometheus-alerts.yaml}
      - {src: docs/, dst: /usr/share/doc/trackerd/}
      - {src: LICENSE, dst: /usr/share/doc/trackerd/copyright}
      - {src: completions/trackerd.bash, dst: /usr/share/bash-completion/completions/trackerd}
      - {src: completions/trackerd.zsh, dst: /usr/share/zsh/vendor-completions/_trackerd}
      - {src: completions/trackerd.fish, dst: /usr/share/fish/vendor_completions.d/trackerd.fish}

snapshot:
  version_template: "{{ incpatch .Version }}-dev.{{ .ShortCommit }}"

changelog:
  disable: true
