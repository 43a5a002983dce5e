name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  windows:
    runs-on: windows-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install NSIS and what the tests call
        run: |
          choco install nsis --no-progress --yes
          "$CONDA/Scripts/conda.exe" create --yes --prefix "$RUNNER_TEMP/tools" --override-channels --channel conda-forge poppler
          printf '%s\n' 'C:\Program Files (x86)\NSIS' "$RUNNER_TEMP\\tools\\Library\\bin" "$PGBIN" >>"$GITHUB_PATH"
          echo 'PYTHON=python' >>"$GITHUB_ENV"
      - name: Make room for the window
        shell: powershell
        run: Set-DisplayResolution -Width 1920 -Height 1080 -Force
      - run: python -m scripts.windows build
      - run: python -m scripts.windows check
      - run: python -m scripts.windows test
      - uses: actions/upload-artifact@v4
        with:
          name: fingerdesk-Windows
          path: dist/fingerdesk-*
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: screenshots
          path: dist/*.png
          if-no-files-found: ignore

  others:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-22.04, program: dist/fingerdesk/fingerdesk }
          - { system: macos-latest, program: dist/fingerdesk.app/Contents/MacOS/fingerdesk }
    runs-on: ${{ matrix.system }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: scripts/setup
      - run: python scripts/build.py
      - name: Enroll and identify with the built program
        env:
          FINGERDESK_PASSPHRASE: only for this check
          FINGERDESK_REGISTRY: check.db
          PROGRAM: ${{ matrix.program }}
        run: |
          "$PROGRAM" init
          "$PROGRAM" capture print.png --reader simulated
          "$PROGRAM" enroll --id 1 print.png
          "$PROGRAM" verify --id 1 print.png
      - uses: actions/upload-artifact@v4
        if: runner.os != 'macOS' # its FFmpeg is under the GPL; see resources/licences/NOTICE.txt
        with:
          name: fingerdesk-${{ runner.os }}
          path: dist/fingerdesk-*
