# A short run of each fuzz target, with a fixed seed and from an empty corpus.
source .ci/lib.sh
cargo_tool cargo-fuzz 0.13.2

.fuzz/run --seeded
