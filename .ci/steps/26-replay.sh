# One conversation with every tool and action gets the same answers as from the release.
source .ci/lib.sh
release_binary

cargo build --quiet
python3 -m unittest discover --quiet --start-directory tests/replay
python3 tests/replay/main.py "$RELEASE_BINARY" "${CARGO_TARGET_DIR:-target}/debug/hermes-studio"
