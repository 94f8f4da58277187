# Copy to .github/workflows/coverage.yml. It expects gbt's .deb in ci/ of the
# repository, and a CMake project that calls gbt_instrument if COVERAGE is on.
name: coverage
on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - run: apt-get update && apt-get install -y ca-certificates cmake g++ git ninja-build
      - uses: actions/checkout@v4
      - run: apt-get install -y ./ci/gbt_*.deb
      - run: cmake -B build -G Ninja -DCOVERAGE=ON && cmake --build build
      - name: Run one share of the tests
        run: gbt run -- ctest --test-dir build -I ${{ matrix.shard }},,${{ strategy.job-total }} --output-on-failure
      - run: mkdir shards && gbt merge -o shards/${{ matrix.shard }}.gbt
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shards

  coverage:
    needs: test
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - run: apt-get update && apt-get install -y ca-certificates git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # --diff needs the merge base.
      - run: git config --global --add safe.directory "$PWD"
      - run: apt-get install -y ./ci/gbt_*.deb
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
          merge-multiple: true
      - run: |
          gbt report shards --format text --format html -o coverage --format markdown -o coverage.md
          cat coverage.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        with:
          name: coverage
          path: coverage
      - name: Gate on the whole
        run: gbt check shards --min line=80
      - name: Gate on the change
        if: github.event_name == 'pull_request'
        run: |
          gbt report shards --diff "origin/$GITHUB_BASE_REF" --format markdown >> "$GITHUB_STEP_SUMMARY"
          gbt check shards --diff "origin/$GITHUB_BASE_REF" --min line=100 --min branch=90
