# The lints, which also keep paths, processes and sockets out of the serving code.
source .ci/lib.sh
rust_component clippy clippy

cargo clippy --workspace --all-targets -- -D warnings

# The fuzz targets include source files by path, so a move or a new import there can break them.
cp Cargo.lock .fuzz/
cargo check --manifest-path .fuzz/Cargo.toml --target-dir "${CARGO_TARGET_DIR:-target}" --no-default-features
