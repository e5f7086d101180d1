# The first minute, the escape matrix and the confinement tests on Debian 12's kernels, under
# emulation: 6.1 and 6.12 for x86-64, and 6.12 for arm64.
source .ci/lib.sh

[ "$(uname -sm)" = "Linux x86_64" ] || skip "the kernels are booted from Linux on x86-64."
apt_install qemu-system-x86 qemu-system-arm cpio gcc-aarch64-linux-gnu libc6-dev-arm64-cross
cross_rust
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# gather ARCH STRIP CARGO_OPTION...: builds the programs, and copies them with the libraries that they need.
gather() {
  local folder=$work/$1 strip=$2 program
  shift 2
  mkdir -p "$folder/bin"
  cargo test --quiet --no-run --test escapes --test confinement --message-format json "$@" |
    sed -n 's/.*"executable":"\([^"]*\)".*/\1/p' >"$work/programs"
  while read -r program; do
    "$strip" -o "$folder/bin/$(basename "$program" | sed 's/-[0-9a-f]\{16\}$//')" "$program"
    { ldd "$program" 2>/dev/null || true; } | { grep -o '/[^ ]*' || true; } | xargs -r cp -L --parents -t "$folder"
  done <"$work/programs"
}

# boot ARCH SERIES: prints the log once the machine has stopped, since two run at a time.
boot() {
  local status=0
  .ci/boot-kernel "$1" "$2" "$work/$1" tests/kernels/inside.sh >"$work/$1-$2.log" 2>&1 || status=$?
  cat "$work/$1-$2.log"
  return $status
}

gather amd64 strip
{ boot amd64 6.1 && boot amd64 6.12; } &
on_x86=$!

# Linked as the release workflow links it.
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=$PWD/.ci/static-pie-linker
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUSTFLAGS='-C target-feature=+crt-static'
export STATIC_PIE_CC=aarch64-linux-gnu-gcc PATH=$TOOLS/cross/bin:$PATH
gather arm64 aarch64-linux-gnu-strip --target aarch64-unknown-linux-gnu --target-dir "${CARGO_TARGET_DIR:-target}/cross"
for program in "${PROGRAMS[@]}"; do
  require_static_pie "$work/arm64/bin/$program"
done
boot arm64 6.12
wait $on_x86
