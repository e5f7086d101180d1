# The real, confined binary meets ENOSPC and EIO at each call by which an append changes the disk.
source .ci/lib.sh

command -v strace >/dev/null || apt_install strace
cargo build --quiet
binary=$(realpath "${CARGO_TARGET_DIR:-target}/debug/hermes-studio")
work=$(realpath "$(mktemp -d)")
trap 'rm -rf "$work"' EXIT

fail() {
  echo "$errno at $call $number: $1" >&2
  exit 1
}

mkdir "$work/start"
"$binary" call --root "$work/start" create_project '{"slug":"film","title":"Film","brief":"Brief"}' >/dev/null
# Written by hand, so that the append has a folder to make and a text to save to history.
printf 'one\n' >"$work/start/projects/film/journal.md"
sha256=$(printf 'one\n' | sha256sum | cut -d' ' -f1)
append=("$binary" call --root "$work/studio" save_document
  '{"slug":"film","kind":"journal","mode":"append","text":"two","expected_sha256":"'$sha256'"}')

faults=0
for errno in ENOSPC EIO; do
  for call in write fsync mkdirat '/^renameat'; do
    for ((number = 1; ; number++)); do
      rm -rf "$work/studio"
      cp -a "$work/start" "$work/studio"
      reply=$(strace -f -o "$work/trace" -e "trace=$call" -e "inject=$call:error=$errno:when=$number" \
        "${append[@]}" 2>&1 || true)
      # The writes to files are over once the one that fails is the reply's.
      if ! grep -q INJECTED "$work/trace" || grep -q 'write(1,.*INJECTED' "$work/trace"; then
        [ $number -gt 1 ] || fail "the call is never made"
        break
      fi
      grep -Eq '"code": ?"io"' <<<"$reply" || fail "$reply"
      "${append[@]}" >/dev/null || fail "the repeat was refused"
      [ "$(cat "$work/studio/projects/film/journal.md")" = $'one\ntwo' ] || fail "the text is wrong"
      grep -qx one "$work/studio/.hermes/versions/film/journal/"*"$sha256.md" || fail "history lacks the old text"
      faults=$((faults + 1))
    done
  done
done
echo "$faults faults: each gave an io error, and its repeat took effect once."
