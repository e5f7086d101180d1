name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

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
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: Build the wheel, static on Linux, install it, and check the server's size
        run: .ci/run release
      - name: The tag names this version
        if: github.ref_type == 'tag'
        run: test "$(target/bin/hermes-studio --version)" = "hermes-studio ${GITHUB_REF_NAME#v}"
      - name: Run the demo from the archive, outside the checkout
        env:
          NAME: hermes-studio-${{ matrix.name }}
        run: |
          mkdir "$NAME"
          cp target/bin/hermes-studio{,-mcp} README.md LICENSE-* "$NAME"
          cp target/wheels/*.whl .
          tar -czf "$NAME.tar.gz" "$NAME"
          cd "$RUNNER_TEMP"
          tar -xzf "$GITHUB_WORKSPACE/$NAME.tar.gz"
          "$NAME/hermes-studio" demo
      - uses: actions/upload-artifact@b7c566a772e6b6bfb58ed0dc250532a479d7789f # v6.0.0
        with:
          name: ${{ matrix.name }}
          path: |
            hermes-studio-*.tar.gz
            hermes_studio-*.whl
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      attestations: write
      contents: write
      id-token: write
    steps:
      - uses: actions/download-artifact@37930b1c2abaa49bbe596cd826c3c89aef350131 # v7.0.0
        with:
          merge-multiple: true
      - name: Unpack the binaries, so that they are attested too
        run: for archive in ./*.tar.gz; do tar -xzf "$archive"; done
      - uses: actions/attest-build-provenance@977bb373ede98d70efdf65b84cb5f73e068dcc2a # v3.0.0
        with:
          subject-path: |
            *.tar.gz
            *.whl
            hermes-studio-*/hermes-studio
            hermes-studio-*/hermes-studio-mcp
      - name: Draft a release with the archives, the wheels and their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- *.tar.gz *.whl > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*.tar.gz ./*.whl SHA256SUMS
