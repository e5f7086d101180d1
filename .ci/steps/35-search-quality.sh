# Search quality on XQuAD, through the real server. Fails under the targets.
source .ci/lib.sh

if [ -z "${HERMES_STUDIO_DATA:-}" ]; then
  echo "SKIPPED: set HERMES_STUDIO_DATA to a folder with xquad-{ru,zh,en}.json."
  exit 0
fi

cargo build --quiet
python3 tests/search/evaluate.py "${CARGO_TARGET_DIR:-target}/debug/hermes-studio" \
  "$HERMES_STUDIO_DATA/xquad-ru.json=0.945" \
  "$HERMES_STUDIO_DATA/xquad-zh.json=0.955" \
  "$HERMES_STUDIO_DATA/xquad-en.json=0.96"
