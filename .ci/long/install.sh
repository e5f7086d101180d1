# Each way of installing with cargo gives two binaries that run the demo, far from the checkout.
# They are debug builds that share their dependencies: the profile is not the point.
source .ci/lib.sh

work=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$work"' EXIT
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}/install")
export CARGO_TARGET_DIR CARGO_INCREMENTAL=0
# Cargo can take one copy of this workspace for another, and reuse its stale crates.
libraries=(hermes-studio-{core,owner,owner-key,policy,sandbox,server})
cargo clean --quiet --package=hermes-studio "${libraries[@]/#/--package=}"

# demo NAME FOLDER: runs the binaries in it with no environment, and verifies the package that they made.
demo() {
  local folder=$work/run-$1
  mkdir "$folder"
  cp "${PROGRAMS[@]/#/$2/}" "$folder"
  (cd "$folder" && env -i ./hermes-studio demo studio >demo.log) || { cat "$folder/demo.log"; return 1; }
  grep -q 'sandbox: strict' "$folder/demo.log"
  echo -n "$1: "
  env -i "$folder/hermes-studio" verify "$folder"/studio/projects/*/exports/*.zip | tail -n 1
}

# The files that git would commit, in a repository of their own.
mkdir "$work/source"
git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$work/source"
git -C "$work/source" init --quiet
git -C "$work/source" add --all
git -C "$work/source" -c user.name=ci -c user.email=ci@example.invalid commit --quiet --message snapshot

cd "$work"
cargo install --quiet --debug --locked --git "file://$work/source" --root "$work/git"
demo git "$work/git/bin"

# The crates as they would be published. Patches stand in for the registry that lacks them.
(cd source && cargo package --quiet --workspace --locked --no-verify --target-dir "$work/packaged")
mkdir crates
for crate in packaged/package/*.crate; do
  tar -xzmf "$crate" -C crates
done
patches=()
for library in "${libraries[@]}"; do
  patches+=(--config "patch.crates-io.$library.path='$(echo "$work/crates/$library"-[0-9]*)'")
done
cd crates/hermes-studio-[0-9]*
cargo build --quiet "${patches[@]}"
demo crates "$CARGO_TARGET_DIR/debug"

for program in "${PROGRAMS[@]}"; do
  cargo rustc --quiet "${patches[@]}" --bin "$program" -- -C target-feature=+crt-static
done
demo static "$CARGO_TARGET_DIR/debug"

# A container with nothing but the binaries, /proc and the studio, as user 10000.
as_root unshare --mount true || skip "only root can make the bare root folder."
trap 'as_root rm -rf "$work"' EXIT
install -D -t "$work/bare/usr/local/bin" "${PROGRAMS[@]/#/$CARGO_TARGET_DIR/debug/}"
as_root install -d -o 10000 -g 10000 "$work/bare/opt/data"
mkdir "$work/bare/proc"
bare() {
  as_root unshare --mount sh -ec 'mount --rbind /proc "$1/proc"; exec chroot --userspec=10000:10000 "$@"' \
    sh "$work/bare" /usr/local/bin/hermes-studio "$@"
}
bare init /opt/data/studio >/dev/null
bare profile /opt/data/studio-profile --root /opt/data/studio --hermes-home /opt/data >/dev/null
bare demo /opt/data/demo >"$work/bare.log"
grep 'sandbox: strict' "$work/bare.log"
