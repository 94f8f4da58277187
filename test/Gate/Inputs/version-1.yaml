# Every key of version 1. Later releases must read this file as it is.
version: 1
root: .
data: out
filter: [src/, main\.c]
exclude: .*_test\.c
path-map:
  /ci/job: .
test: "*"
config: []
check:
  min: {line: 60, branch: 50%}
  min-per-file:
    function: 50
  paths:
    src/safe code:
      min:
        mcdc: 25
    "**/main.c":
      min-per-file: {line: 100}
  diff:
    min: {line: 100}
  baseline-metric: [line, mcdc]
  allow: damaged
  fail-on: [stale, unmeasured, flagged]
  conservation: strict
