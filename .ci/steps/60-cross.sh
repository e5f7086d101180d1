# Type-checks everything, tests included, for the platforms that do not run here.
source .ci/lib.sh

version=1.94.0
targets=(aarch64-apple-darwin aarch64-unknown-linux-gnu)
packages=("${targets[@]/#/rust-std-}")
conda_env cross "rust=$version" "${packages[@]/%/=$version}"

for target in "${targets[@]}"; do
  PATH=$TOOLS/cross/bin:$PATH cargo clippy --quiet --workspace --all-targets \
    --target "$target" --target-dir "${CARGO_TARGET_DIR:-target}/cross" -- -D warnings
done
