name: Test and package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    runs-on: ubuntu-24.04
    # The tests' tools are Debian's, and the packages need a glibc as new as the builder's.
    container:
      image: debian:12
      options: --init --shm-size=1g
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install --yes --no-install-recommends bzip2 ca-certificates curl git make
      - uses: actions/checkout@v5
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run
      - run: make package-deb package-linux
      - uses: actions/upload-artifact@v4
        with:
          name: linux
          path: build/packages
          if-no-files-found: error

  windows:
    runs-on: windows-2025
    timeout-minutes: 90
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - run: git config --global core.autocrlf false
        shell: pwsh
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          path-type: inherit
          install: make zip
          pacboy: gcc:p pkgconf:p libavif:p libwebp:p imagemagick:p
      # With CI cleared, the tests that need MinIO or an X server skip.
      - run: CI='' make test-go
      - run: make package
      - uses: actions/upload-artifact@v4
        with:
          name: windows
          path: build/packages
          if-no-files-found: error

  macos:
    runs-on: macos-15
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: brew install pkgconf libavif dylibbundler webp imagemagick
      - run: CI='' make test-go
      - run: make package
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/packages
          if-no-files-found: error
