name: Release

# It builds what a release needs, and publishes nothing.
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A program runs only with a glibc at least as new as its builder's, so Linux builds on an older image.
        include:
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: rustup update stable
      - name: Build the programs
        run: |
          cargo build --release --locked --target-dir target/programs
          target/programs/release/batch sokoban data/levels --summary-only
          mkdir dist
          tar -czf "dist/batch-$TARGET.tar.gz" -C target/programs/release batch puzzle-batch
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          args: --release --out dist
      - name: Try the wheel
        run: |
          pip install dist/*.whl
          python -c 'import puzzle_batch; assert puzzle_batch.queens.count(12) == 14200'
          puzzle-batch sudoku data/grids.txt --solve --summary-only
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist

  source:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
      - run: cargo package --locked --no-verify
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - run: cp target/package/*.crate dist
      - uses: actions/upload-artifact@v7
        with:
          name: source
          path: dist
