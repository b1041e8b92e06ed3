version: "2"
run:
  tests: true
linters:
  enable: [depguard, errorlint, gocritic, misspell, nilerr, revive, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: context-as-argument
        - name: error-return
        - name: error-naming
        - name: indent-error-flow
        - name: receiver-naming
        - name: unused-parameter
        - name: var-naming
    depguard:
      rules:
        # The layers are held by TestLayers in cmd/sweepd.
        only-markdown-knows-goldmark:
          files: ["!**/internal/text/markdown/**"]
          deny: [{pkg: github.com/yuin/goldmark}]
        detectors-do-no-io:
          files: ["**/detectors/**", "!$test"]
          deny:
            - {pkg: os}
            - {pkg: net}
            - {pkg: github.com/sweepd/sweepd/internal/disk/files}
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
