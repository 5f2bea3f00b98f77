name: CI

on:
  push:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  checks:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - run: .ci/run

  systems:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04-arm, run: ./run, python: .venv/bin/python }
          - { os: macos-15, run: ./run, python: .venv/bin/python }
          - { os: windows-2025, run: ./run.cmd, python: .venv/Scripts/python }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - name: The first command, with the compile in the background
        run: ${{ matrix.run }} doctor
      - run: ${{ matrix.run }} test
      - name: Local models were set up
        if: ${{ !cancelled() }}
        run: ${{ matrix.python }} -c "import llama_cpp"
      - if: ${{ !cancelled() }}
        run: ${{ matrix.python }} -m tools.check_wheel
      - if: ${{ failure() }}
        run: cat .venv/setup.log

  vulkan:
    name: The published Vulkan wheel, on Mesa's software driver
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      LUDOLOG_GPU: vulkan
      GGML_VK_VISIBLE_DEVICES: "0"
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - run: sudo apt-get install -y mesa-vulkan-drivers
      - run: ./run setup
      - run: ./run doctor | grep llvmpipe
      - run: ./run test tests/backends/test_gpu.py

  application:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, run: ./run, python: .venv/bin/python }
          - { os: macos-15, run: ./run, python: .venv/bin/python }
          - { os: windows-2025, run: ./run.cmd, python: .venv/Scripts/python }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/prepare
      - name: Get SWI-Prolog's own application, since Homebrew's cannot be moved
        if: runner.os == 'macOS'
        run: |
          curl -fL -o "$RUNNER_TEMP/swipl.dmg" https://www.swi-prolog.org/download/stable/bin/swipl-latest.fat.dmg
          hdiutil attach -mountpoint /Volumes/swipl "$RUNNER_TEMP/swipl.dmg"
          echo "LUDOLOG_SWIPL=$(echo /Volumes/swipl/*.app/Contents/MacOS/swipl)" >> "$GITHUB_ENV"
      - run: ${{ matrix.run }} setup
      - run: ${{ matrix.run }} bundle
      - run: ${{ matrix.python }} -m tools.check_bundle dist/ludolog-*
      - uses: actions/upload-artifact@v4
        with:
          name: ludolog-${{ runner.os }}
          path: dist/ludolog-*
          compression-level: 0
          if-no-files-found: error
