# The lints, which also keep paths, processes and sockets out of the serving code.
source .ci/lib.sh
rust_component clippy clippy

cargo clippy --workspace --all-targets -- -D warnings
