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
        # Imports point one way: cli > daemon > sweep > launchaudit > detectors > formats > workspace > reports.
        only-markdown-knows-goldmark:
          files: ["!**/internal/text/markdown/**"]
          deny: [{pkg: github.com/yuin/goldmark}]
        below-the-pipeline:
          files: ["**/config/**", "**/detectors/**", "**/launchaudit/**", "**/reports/**", "**/triggers/**", "**/internal/formats/**", "**/internal/repair/**", "**/internal/workspace/**", "!$test"]
          deny:
            - {pkg: github.com/sweepd/sweepd/sweep$}
            - {pkg: github.com/sweepd/sweepd/internal/daemon}
            - {pkg: github.com/sweepd/sweepd/internal/cli}
        detectors-do-no-io:
          files: ["**/detectors/**", "!$test"]
          deny:
            - {pkg: os}
            - {pkg: net}
            - {pkg: github.com/sweepd/sweepd/internal/disk/files}
            - {pkg: github.com/sweepd/sweepd/internal/formats}
            - {pkg: github.com/sweepd/sweepd/launchaudit}
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
