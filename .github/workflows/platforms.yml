# Runs the tests on real Windows and macOS, and checks that every scenario has the same hash there as on Linux, and
# that Linux replays their recordings.
# This workflow has not been run. `.ci/platforms` does the same under Wine and qemu, and has been.
name: Platforms

on:
  workflow_dispatch:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo test --locked
      - name: Hash every scenario
        run: |
          for scenario in content/*.ron tests/fixtures/math/content/*.ron; do
            case $scenario in content/game.ron | content/attacks.ron) continue ;; esac
            recording=$(basename "$scenario" .ron).rec
            hash=$(target/debug/lurcher run "$scenario" --seconds 5 --record "$recording" --json | grep -o '"hash":"[0-9a-f]*"')
            echo "$scenario $hash"
          done > hashes.txt
      - run: cargo test --locked --package lurcher_c --profile dev -- generated parity
      - run: bindings/package
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            hashes.txt
            *.rec
            target/debug/lurcher
            target/archives/*.tar.gz

  compare:
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
      - run: diff ubuntu-latest/hashes.txt windows-latest/hashes.txt
      - run: diff ubuntu-latest/hashes.txt macos-latest/hashes.txt
      - name: Replay the recordings from Windows and macOS
        run: |
          chmod +x ubuntu-latest/target/debug/lurcher
          for recording in windows-latest/*.rec macos-latest/*.rec; do
            ubuntu-latest/target/debug/lurcher replay "$recording" --json | grep '"diverged_at":null'
          done
