# Tests on three systems. A tag such as v0.5.0 also gets a release, with an archive for each.
name: build

on: [push, pull_request]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: ubuntu-latest
            target: x86_64-unknown-linux-gnu
            # See build_static in .ci/run.
            flags: -C link-arg=-uposix_spawn_file_actions_addchdir_np
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --locked
      - if: github.ref_type == 'tag'
        run: cargo build --release --locked --target ${{ matrix.target }}
        env:
          RUSTFLAGS: -C target-feature=+crt-static ${{ matrix.flags }}
      - if: github.ref_type == 'tag'
        uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            target/${{ matrix.target }}/release/tromino
            target/${{ matrix.target }}/release/tromino.exe

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: target/built
      - run: |
          native=target/built/x86_64-unknown-linux-gnu/tromino
          chmod +x "$native"
          for folder in target/built/*; do
            .ci/archive "$(basename "$folder")" "$folder"/tromino* "$native"
          done
          gh release create "$GITHUB_REF_NAME" --notes-file CHANGELOG.md target/dist/*
        env:
          GH_TOKEN: ${{ github.token }}
