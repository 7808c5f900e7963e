version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    forbidigo:
      forbid:
        - pattern: ^(fmt\.Print.*|os\.Exit|os\.Stdin|os\.Stdout|os\.Stderr|log\.(Print|Fatal|Panic).*)$
          msg: only ui/ prints, reads the terminal or exits
    depguard:
      rules:
        config-is-a-leaf:
          files: ["**/config/*.go", "!$test"]
          deny:
            - pkg: toolchat/tools
            - pkg: toolchat/agent
        tools-knows-no-agent:
          files: ["**/tools/**", "!$test"]
          deny:
            - pkg: toolchat/agent
        only-ui-draws:
          files: ["**/config/**", "**/tools/**", "**/agent/**", "!$test"]
          deny:
            - pkg: toolchat/ui
            - pkg: charm.land/
            - pkg: github.com/charmbracelet/
  exclusions:
    presets: [std-error-handling]
    rules:
      - path: (^main\.go|^ui/|^examples/|^internal/|^scripts/|_test\.go$)
        linters: [forbidigo]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
