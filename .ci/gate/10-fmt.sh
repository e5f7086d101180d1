# The formatting of the Rust code.
source .ci/lib.sh
rust_component rustfmt fmt

cargo fmt --check
