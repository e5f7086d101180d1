# Helpers for the checks in .ci/gate and .ci/long. Source it from the repository root.
set -euo pipefail

# Tools that the checks install live here, outside the checkout, and are reused.
TOOLS=${HERMES_STUDIO_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/hermes-studio-ci}
mkdir -p "$TOOLS"

# The folder with the public data that some checks measure against: the MCP
# schemas and XQuAD. Unless it is set, look for it beside the checkout.
if [ -z "${HERMES_STUDIO_DATA:-}" ]; then
  for schema in ../*/data/mcp-schema-2025-11-25.json; do
    if [ -f "$schema" ]; then
      HERMES_STUDIO_DATA=$(cd "$(dirname "$schema")" && pwd -P)
      export HERMES_STUDIO_DATA
    fi
  done
fi

# The binaries, which are built and installed side by side: the commands, and the server alone.
PROGRAMS=(hermes-studio hermes-studio-mcp)

# The Hermes that the checks run: the last on PyPI.
HERMES=('hermes-agent[mcp]==0.19.0' 'python-telegram-bot==22.6')

# skip REASON: ends a check that this machine cannot finish. Under HERMES_STUDIO_NO_SKIP that fails.
skip() {
  echo "SKIPPED: $1" >&2
  [ -z "${HERMES_STUDIO_NO_SKIP+set}" ] || exit 1
  exit 0
}

# as_root COMMAND...: runs it, through sudo if need be.
as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# rust_component NAME SUBCOMMAND: adds the component if cargo lacks its subcommand.
rust_component() {
  cargo "$2" --version >/dev/null 2>&1 || rustup component add "$1"
}

# apt_install PACKAGE...: installs the Debian packages that are missing.
apt_install() {
  local missing=() package
  for package in "$@"; do
    dpkg -s "$package" >/dev/null 2>&1 || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# python_env NAME REQUIREMENT...: makes $TOOLS/NAME, a virtual environment with these packages.
python_env() {
  local dir=$TOOLS/$1
  shift
  [ "$(cat "$dir/.installed" 2>/dev/null)" != "$*" ] || return 0
  python3 -m venv --clear "$dir"
  "$dir/bin/pip" install --quiet --disable-pip-version-check "$@"
  echo "$*" >"$dir/.installed"
}

# conda_env NAME PACKAGE...: makes $TOOLS/NAME with these conda-forge packages.
conda_env() {
  local dir=$TOOLS/$1 conda
  shift
  [ "$(cat "$dir/.installed" 2>/dev/null)" != "$*" ] || return 0
  if ! conda=$(command -v micromamba || command -v conda); then
    echo "This check needs micromamba or conda on PATH, to install: $*" >&2
    return 1
  fi
  rm -rf "$dir"
  "$conda" create --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "$@"
  echo "$*" >"$dir/.installed"
}

# cargo_tool NAME VERSION: installs a program from crates.io, and puts it on PATH.
# It is built without optimisation, which saves more time than it costs in one run.
cargo_tool() {
  local dir=$TOOLS/$1-$2
  [ -x "$dir/bin/$1" ] ||
    CARGO_INCREMENTAL=0 cargo install --quiet --locked --debug \
      --config profile.dev.debug=false --config 'profile.dev.package."*".opt-level=0' \
      --root "$dir" --target-dir "$TOOLS/tool-builds" "$1@$2"
  PATH=$dir/bin:$PATH
}

# cross_rust: makes $TOOLS/cross, a Rust with the standard libraries of $CROSS_TARGETS.
CROSS_TARGETS=(aarch64-apple-darwin aarch64-unknown-linux-gnu)
cross_rust() {
  local version=1.94.0 packages=("${CROSS_TARGETS[@]/#/rust-std-}")
  conda_env cross "rust=$version" "${packages[@]/%/=$version}"
}

# require_static_pie FILE: fails unless the program needs no library and can load at any address.
require_static_pie() {
  local headers
  headers=$(readelf --file-header --program-headers --dynamic "$1")
  if grep -E 'INTERP|NEEDED' <<<"$headers" || ! grep -Eq 'Type: +DYN' <<<"$headers"; then
    echo "$1 is not static and position-independent." >&2
    return 1
  fi
}

# build_wheel FOLDER OPTION...: builds the wheel into FOLDER, with these options of maturin's.
build_wheel() {
  local options=(--out "$@")
  python_env wheel maturin==1.17.3 uv==0.14.0
  [ "$(uname -s)" != Linux ] || options+=(--compatibility manylinux2014
    -- -C target-feature=+crt-static -C "linker=$PWD/.ci/static-pie-linker")
  "$TOOLS/wheel/bin/maturin" build "${options[@]}"
}
