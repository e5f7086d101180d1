# The wheel, installed by pip and by uv into an empty environment outside the checkout, with no Rust
# on the path. It is a debug build, unless HERMES_STUDIO_WHEEL names a wheel.
source .ci/lib.sh

work=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$work"' EXIT
[ -n "${HERMES_STUDIO_WHEEL:-}" ] || build_wheel "$work" --profile dev --compression-level 1
wheel=$(realpath "${HERMES_STUDIO_WHEEL:-$work/hermes_studio-}"*)
python_env hermes "${HERMES[@]}"

cd "$work"
python3 -m venv pip
pip/bin/pip install --quiet --disable-pip-version-check --no-index "$wheel"
UV_TOOL_DIR=$work/uv/tools UV_TOOL_BIN_DIR=$work/uv/bin \
  "$TOOLS/wheel/bin/uv" tool install --quiet --offline --no-cache --python "$work/pip/bin/python" "$wheel"

for installer in pip uv; do
  echo "Installed by $installer:"
  home=$work/home-$installer
  mkdir -p "$home/bin"
  ln -s "$TOOLS/hermes/bin/hermes" "$home/bin"
  owner() { env -i HOME="$home" LANG=C.UTF-8 PATH="$work/$installer/bin:$home/bin:/usr/bin:/bin" "$@"; }
  if [ "$(uname -s)" = Linux ]; then
    for program in "${PROGRAMS[@]}"; do require_static_pie "$installer/bin/$program"; done
  fi
  owner hermes-studio demo "$home/demo" >/dev/null
  owner hermes-studio verify "$home"/demo/projects/*/exports/*.zip | tail -n 1
  owner hermes-studio setup "$home/studio" --language ru --currency RUB --timezone Europe/Moscow
  owner hermes -p studio mcp test studio | grep 'Tools discovered: 15'
done
