# The file system's tests and the whole cycle, on both resolvers, with the root on FUSE.
source .ci/lib.sh
apt_install bindfs

top=$(mktemp -d)
mkdir "$top/disk" "$top/fuse"
cargo test --no-run --quiet --workspace --test files --test confinement
bindfs --no-allow-other "$top/disk" "$top/fuse"
trap '{ umount "$top/fuse" 2>/dev/null || fusermount -u "$top/fuse"; } && rm -rf "$top"' EXIT
[[ $(stat --file-system --format %T "$top/fuse") == fuse* ]]

TMPDIR=$top/fuse cargo test --quiet --workspace --test files --test confinement -- \
  operations:: the_whole_cycle_runs_fully_confined can_be_withdrawn no_openat2 the_list_is_enough
