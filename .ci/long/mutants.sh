# Every mutant of the policy must fail one of its tests. MUTANTS_SHARD=0/32 tries one in 32.
source .ci/lib.sh
cargo_tool cargo-mutants 27.1.0

# Each job builds in its own copy of the source, so they must not share a target folder.
env -u CARGO_TARGET_DIR cargo mutants --package hermes-studio-policy --jobs 2 \
  --shard "${MUTANTS_SHARD:-0/1}" --sharding round-robin
