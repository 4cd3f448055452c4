name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: >-
          apt-get update && apt-get install --yes --no-install-recommends
          build-essential ca-certificates git pkg-config python3-dev python3-venv
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # tests/released takes its sources from the history
      - run: git config --global --add safe.directory '*' # the tests clone the checkout
      - run: .ci/run
