# The dependencies' licences, sources and bans; the workflows; the libraries' docs and example.
# Advisories need a fresh database from the network, so the workflow checks those.
source .ci/lib.sh
conda_env lint cargo-deny actionlint

"$TOOLS/lint/bin/cargo-deny" check --hide-inclusion-graph bans licenses sources
"$TOOLS/lint/bin/actionlint" .github/workflows/*.yml
RUSTDOCFLAGS="-D warnings" cargo doc --quiet --no-deps --workspace --lib

lines=$(cargo run --quiet --example count_lines -- sandbox/src | awk '$2 == "lib.rs" { print $1 }')
[ "$lines" = "$(wc -l <sandbox/src/lib.rs)" ]
