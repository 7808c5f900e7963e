version: 2
project_name: toolchat
builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true] # the version comes from the tag
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"
archives:
  - files: [README.md, CHANGELOG.md, CONTRIBUTING.md, tools.toml, docs, examples]
    format_overrides:
      - goos: windows
        formats: [zip]
changelog:
  disable: true
release:
  disable: true # the archives are left in dist/
