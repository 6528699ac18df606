version: "2"
run:
  build-tags: [compat]
linters:
  default: standard
  enable: [errorlint, misspell, revive, unconvert, unparam]
  settings:
    misspell:
      mode: restricted
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gofmt]
