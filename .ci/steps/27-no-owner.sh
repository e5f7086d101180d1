# Without its default features the server still builds cleanly and serves, and lacks the
# commands of the feature `owner`.
source .ci/lib.sh

work=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$work"' EXIT
binary=${CARGO_TARGET_DIR:-target}/debug/hermes-studio
# Only this package is selected: as a member of the workspace, the core would get its defaults.
server=(--quiet --package hermes-studio --no-default-features)
cargo clippy "${server[@]}" -- -D warnings
cargo build "${server[@]}"
cp "$binary" "$work/without"
cargo build --quiet

mkdir "$work/studio"
"$work/without" --root "$work/studio" >"$work/replies" <<'JSON'
{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"ci","version":"0"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"create_project","arguments":{"slug":"film","title":"Film","brief":"Fog"}}}
JSON
grep -qF '\"ok\":true' "$work/replies" || { cat "$work/replies"; exit 1; }
[ "$(cat "$work/studio/projects/film/brief.md")" = Fog ]

for command in report import verify demo; do
  grep -q "^  $command " <<<"$("$binary" --help)"
  if grep "^  $command " <<<"$("$work/without" --help)"; then
    echo "The server has \`$command\` even without its default features." >&2
    exit 1
  fi
done
