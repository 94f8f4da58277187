# Copy to .gitlab-ci.yml. It expects gbt's .deb in ci/ of the repository, and a
# CMake project that calls gbt_instrument if COVERAGE is on.
workflow:
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH

default:
  image: debian:12
  before_script:
    - apt-get update && apt-get install -y cmake g++ git ninja-build ./ci/gbt_*.deb

test:
  parallel: 4
  script:
    - cmake -B build -G Ninja -DCOVERAGE=ON && cmake --build build
    - gbt run -- ctest --test-dir build -I "$CI_NODE_INDEX,,$CI_NODE_TOTAL" --output-on-failure
    - mkdir shards && gbt merge -o "shards/$CI_NODE_INDEX.gbt"
  artifacts:
    paths: [shards]

coverage:
  needs: [test]
  variables:
    GIT_DEPTH: "0" # --diff needs the merge base.
  script:
    - gbt report shards --format text --format html -o coverage --format cobertura -o cobertura.xml
    - gbt check shards --min line=80
    - |
      if [ -n "$CI_MERGE_REQUEST_DIFF_BASE_SHA" ]; then
        gbt check shards --diff "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --min line=100 --min branch=90
      fi
  coverage: '/^line +\d+ +\d+ +(\d+\.\d+)%/'
  artifacts:
    when: always
    paths: [coverage]
    reports:
      coverage_report:
        coverage_format: cobertura
        path: cobertura.xml
