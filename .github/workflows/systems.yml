name: Build and test on each system

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: systems-${{ github.ref }}
  cancel-in-progress: true

jobs:
  # The README's two commands, with the oldest and the newest Python.
  book:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
        python: ["3.11", "3.15"]
        include:
          - { os: ubuntu-24.04-arm, python: "3.13" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      COVARY_FACES: lfw
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: python run.py docs
      - run: python run.py tests
        if: ${{ !cancelled() }}

  # Where JAX has no wheel, run.py refuses, and the library works without it.
  library:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15-intel, windows-11-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    env:
      MPLBACKEND: agg
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: (python run.py docs 2>&1 || true) | grep "needs JAX"
      - run: pip install ".[notebook]"
      - run: python gallery/kernels/plot_imq_c_epsilon.py
      - run: python gallery/factors/plot_reading_loadings.py
