# Each C library makes system calls of its own. Links the server against
# others than this machine's, and checks that the allow-list is enough for them.
source .ci/lib.sh

[ "$(uname -sm)" = "Linux x86_64" ] || skip "the other C libraries are for Linux on x86-64."
builds=$(mktemp -d)
trap 'rm -rf "$builds"' EXIT

# link NAME FLAG...: only the last crate of each binary is compiled again.
link() {
  local folder=$builds/$1 program
  shift
  mkdir "$folder"
  for program in "${PROGRAMS[@]}"; do
    cargo rustc --quiet --bin "$program" -- "$@"
    cp "${CARGO_TARGET_DIR:-target}/debug/$program" "$folder"
  done
}

link static -C target-feature=+crt-static
for version in 2.17 2.28 2.39; do
  # This machine's libgcc_s needs this machine's glibc.
  conda_env "glibc-$version" "sysroot_linux-64=$version" libgcc
  libgcc=$TOOLS/glibc-$version/lib
  sysroot=$TOOLS/glibc-$version/x86_64-conda-linux-gnu/sysroot
  link "glibc-$version" -C "link-args=--sysroot=$sysroot -B$sysroot/usr/lib64 -L$sysroot/usr/lib64 -L$sysroot/lib64 -L$libgcc \
    -Wl,--dynamic-linker=$sysroot/lib64/ld-linux-x86-64.so.2,--disable-new-dtags,-rpath=$sysroot/lib64:$libgcc"
done

for build in "$builds"/*; do
  echo "-- $(basename "$build")"
  HERMES_STUDIO_TEST_BINARY=$build/hermes-studio cargo test --quiet --test confinement -- \
    the_list_is_enough a_panic_costs an_abort read_only_serves every_thread_is_sealed no_openat2 a_sound_studio
done
