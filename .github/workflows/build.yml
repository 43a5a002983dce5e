name: Build

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  executable:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: ubuntu-22.04, program: dist/fingerdesk/fingerdesk }
          - { system: windows-latest, program: dist/fingerdesk/fingerdesk.exe }
          - { system: macos-latest, program: dist/fingerdesk.app/Contents/MacOS/fingerdesk }
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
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
