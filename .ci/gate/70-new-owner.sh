# A new owner's first session: an empty home folder, and the commands that `setup` and `init` print.
source .ci/lib.sh

command -v unzip >/dev/null || apt_install unzip
python_env hermes "${HERMES[@]}"
cargo build --quiet
HERMES_STUDIO_BIN=$(realpath "${CARGO_TARGET_DIR:-target}/debug/hermes-studio")
export HERMES_STUDIO_BIN

cd tests/clients
"$TOOLS/hermes/bin/python" -m unittest --verbose test_new_owner
