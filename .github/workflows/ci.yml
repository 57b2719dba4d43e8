name: CI

on:
  push:
  pull_request:
  schedule:
    - cron: "17 5 * * 1"

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    # A Debian image, because Ubuntu ships Chromium only as a snap.
    container: python:3.13-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - name: Pinned dependencies
        if: github.event_name != 'schedule'
        run: .ci/run
      - name: Newest dependencies
        if: github.event_name == 'schedule'
        run: PINS= .ci/run
