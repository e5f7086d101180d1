# The store at full length: 1,000 kills, 16 x 200 contended updates, and on the simulated disk
# every fault and one more round of crashes.
source .ci/lib.sh

export HERMES_STUDIO_THOROUGH=1
cargo test --quiet --test store -- --nocapture no_kill no_contended
cargo test --quiet --lib -- --nocapture store::tests::crashes store::tests::editor store::tests::faults
