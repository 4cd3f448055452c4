name: Weekly

on:
  schedule:
    - cron: "17 2 * * 0"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  long:
    runs-on: ubuntu-24.04
    container: debian:12 # whose packages test-linux builds on
    timeout-minutes: 360
    strategy:
      fail-fast: false
      matrix:
        target: [test-all, test-linux, soak, power, coverage, mutate, fuzz]
    name: make ${{ matrix.target }}
    steps:
      - run: >-
          apt-get update && apt-get install --yes --no-install-recommends
          build-essential ca-certificates chromium clang git libclang-rt-dev pkg-config
          python3-dev python3-venv valgrind
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # tests/released takes its sources from the history
      - run: git config --global --add safe.directory '*' # the tests clone the checkout
      - run: make ${{ matrix.target }}
