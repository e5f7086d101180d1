# Search quality through the real server: word forms, banned words, then XQuAD. Fails under the targets.
source .ci/lib.sh

cargo build --quiet
binary=${CARGO_TARGET_DIR:-target}/debug/hermes-studio

python_env word-forms pymorphy3==2.0.6 pymorphy3-dicts-ru==2.4.417150.4580142 wordfreq==3.1.1
"$TOOLS/word-forms/bin/python" -B tests/search/word_forms.py "$binary"
"$TOOLS/word-forms/bin/python" -B tests/search/banned_words.py "$binary"

if [ -z "${HERMES_STUDIO_DATA:-}" ]; then
  echo "SKIPPED: XQuAD. Set HERMES_STUDIO_DATA to a folder with xquad-{ru,zh,en}.json."
  exit 0
fi

python3 tests/search/evaluate.py "$binary" \
  "$HERMES_STUDIO_DATA/xquad-ru.json=0.945" \
  "$HERMES_STUDIO_DATA/xquad-zh.json=0.955" \
  "$HERMES_STUDIO_DATA/xquad-en.json=0.96" \
  --translated "$HERMES_STUDIO_DATA/xquad-ru.json" "$HERMES_STUDIO_DATA/xquad-en.json"
