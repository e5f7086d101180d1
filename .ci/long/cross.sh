# Type-checks everything, tests included, for the platforms that do not run here.
source .ci/lib.sh

cross_rust

for target in "${CROSS_TARGETS[@]}"; do
  PATH=$TOOLS/cross/bin:$PATH cargo clippy --quiet --workspace --all-targets \
    --target "$target" --target-dir "${CARGO_TARGET_DIR:-target}/cross" -- -D warnings
done
