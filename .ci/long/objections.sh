# The search of every sequence of the agent's actions after an objection, at full depth.
source .ci/lib.sh

HERMES_STUDIO_THOROUGH=1 cargo test --quiet --workspace --test gates -- --nocapture search::
