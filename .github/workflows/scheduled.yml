name: scheduled

# The checks that are too slow for every change.
on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0
  HERMES_STUDIO_NO_SKIP: "1"
  FUZZ_SECONDS: "300"

jobs:
  list:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    outputs:
      checks: ${{ steps.list.outputs.checks }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      # The clients run here too, because their dependencies change when the project does not.
      - id: list
        run: |
          checks=$(basename -s .sh .ci/long/*.sh clients new-owner wheel | grep -vx kernels | jq -Rnc '[inputs]')
          echo "checks=$checks" >>"$GITHUB_OUTPUT"

  check:
    needs: list
    strategy:
      fail-fast: false
      matrix:
        check: ${{ fromJSON(needs.list.outputs.checks) }}
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Let the tests make user namespaces
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: .ci/run "$CHECK"
        env:
          CHECK: ${{ matrix.check }}

  # The kernels come from apt, so this one runs on Debian 12. It borrows the runner's conda.
  kernels:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    container:
      image: rust:1.95.0-bookworm
      volumes:
        - /usr/share/miniconda:/usr/share/miniconda
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: PATH=$PATH:/usr/share/miniconda/condabin .ci/run kernels
