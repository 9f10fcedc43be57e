name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    container:
      image: debian:bookworm
      options: --privileged # the grader's tests start bubblewrap
    steps:
      - run: apt-get update -qq && apt-get install -y -qq ca-certificates git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # a test updates a workspace that an earlier release writes
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: .ci/run
