# Each fuzz target: a short run from a fixed seed and an empty corpus, or FUZZ_SECONDS of new inputs.
source .ci/lib.sh
cargo_tool cargo-fuzz 0.13.2

.fuzz/run "${FUZZ_SECONDS:---seeded}"
