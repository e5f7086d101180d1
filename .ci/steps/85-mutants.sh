# Every mutant of the policy must fail one of its tests. Arguments go to `cargo mutants`.
source .ci/lib.sh
cargo_tool cargo-mutants 27.1.0

# Each job builds in its own copy of the source, so they must not share a target folder.
env -u CARGO_TARGET_DIR cargo mutants --package hermes-studio-policy --jobs 2 "$@"
