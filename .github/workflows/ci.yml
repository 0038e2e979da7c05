name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
env:
  LEANPROOF_AGENT: none
jobs:
  checks:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - uses: actions/setup-node@v6
        with:
          node-version: "26"
      - run: .ci/run
      - run: python scripts/run.py tests -m slow

  matrix:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        python: ["3.11", "3.12", "3.13", "3.14", "3.15"]
        pytest: ["8", "9"]
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: pip install . hatchling && leanproof setup
      - run: python scripts/matrix.py ${{ matrix.python }}:${{ matrix.pytest }}

  action:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: pip install .
      - uses: ./
        with:
          working-directory: examples/toolbox
          base: ""
