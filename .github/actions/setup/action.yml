name: Set up
description: Installs OpenBLAS and Rust, and restores the build cache
runs:
  using: composite
  steps:
    - run: sudo apt-get update && sudo apt-get install --yes libopenblas-dev pkg-config
      shell: bash
    - run: rustup toolchain install stable --profile minimal --component clippy,rustfmt
      shell: bash
    - uses: Swatinem/rust-cache@v2
