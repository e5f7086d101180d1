# The real clients against the confined hermes-studio-mcp: Hermes' agent loop and gateway, and the Python SDK.
source .ci/lib.sh

command -v unzip >/dev/null || apt_install unzip
python_env hermes "${HERMES[@]}"
python_env sdk 'mcp==2.3.0' jsonschema

cargo build --quiet
HERMES_STUDIO_BIN=$(realpath "${CARGO_TARGET_DIR:-target}/debug/hermes-studio")
export HERMES_STUDIO_BIN

cd tests/clients
"$TOOLS/sdk/bin/python" -m unittest --verbose test_sdk test_sdk_owner
"$TOOLS/hermes/bin/python" -m unittest --verbose test_hermes test_gateway test_whole_job test_week test_clip test_phone
