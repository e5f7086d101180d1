# The three libraries keep every public item of the release. They may add and deprecate.
source .ci/lib.sh
cargo_tool cargo-semver-checks 0.51.0
release_source

cargo semver-checks --baseline-root "$RELEASE_SOURCE" --release-type minor \
  -p hermes-studio-policy -p hermes-studio-sandbox -p hermes-studio-core
