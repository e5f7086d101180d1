name: release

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
        include:
          - { os: ubuntu-24.04, name: linux-x86_64 }
          - { os: ubuntu-24.04-arm, name: linux-arm64 }
          - { os: macos-15, name: macos-arm64 }
          - { os: macos-15-intel, name: macos-x86_64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: rustup update stable && rustup default stable
      - name: Build, statically on Linux
        run: |
          flags=()
          if [ "$RUNNER_OS" = Linux ]; then flags=(-C target-feature=+crt-static); fi
          cargo rustc --release --locked --bin hermes-studio -- "${flags[@]}"
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test "$(target/release/hermes-studio --version)" = "hermes-studio ${GITHUB_REF_NAME#v}"
      - name: Run the demo from the archive, outside the checkout
        env:
          NAME: hermes-studio-${{ matrix.name }}
        run: |
          mkdir "$NAME"
          cp target/release/hermes-studio README.md LICENSE-* "$NAME"
          tar -czf "$NAME.tar.gz" "$NAME"
          cd "$RUNNER_TEMP"
          tar -xzf "$GITHUB_WORKSPACE/$NAME.tar.gz"
          "$NAME/hermes-studio" demo
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: hermes-studio-*.tar.gz
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft a release with the archives and their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*.tar.gz SHA256SUMS
