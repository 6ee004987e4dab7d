version: "2"
run:
  allow-parallel-runners: true
linters:
  default: standard
  enable: [errorlint, revive, unconvert]
  settings:
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: unused-parameter
        - name: indent-error-flow
        - name: error-strings
        - name: receiver-naming
  exclusions:
    presets: [std-error-handling]
