# The real, confined binary on a tiny tmpfs, which runs out of blocks or of inodes at each point
# of an append in turn, and in the middle of an upload.
source .ci/lib.sh

if [ "${1:-}" != inside ]; then
  unshare --map-root-user --mount true 2>/dev/null ||
    skip "this machine lets no process have a mount namespace of its own."
  cargo build --quiet
  work=$(realpath "$(mktemp -d)")
  trap 'rmdir "$work"' EXIT
  unshare --map-root-user --mount bash "$0" inside "$work"
  exit
fi

work=$2
binary=$(realpath "${CARGO_TARGET_DIR:-target}/debug/hermes-studio")
journal=$work/studio/projects/film/journal.md
sha256=$(printf 'one\n' | sha256sum | cut -d' ' -f1)

call() { "$binary" call --root "$work/studio" "$@"; }
append() {
  call save_document '{"slug":"film","kind":"journal","mode":"append","text":"two","expected_sha256":"'"$sha256"'"}'
}
fail() {
  echo "With $free free $room: $1" >&2
  exit 1
}
require_appended_once() {
  [ "$(cat "$journal")" = $'one\ntwo' ] || fail "the text is wrong"
  grep -qx one "$work/studio/.hermes/versions/film/journal/"*"$sha256.md" || fail "history lacks the old text"
}

# Mounts an empty disk over the last one. Emptying that one would not do: a folder that Landlock
# granted keeps its inode for a moment after the process ends, so room would appear later.
new_disk() { mount -t tmpfs -o size=4m,nr_inodes=100 tmpfs "$work"; }

# leave_blocks N, leave_inodes N: fills the disk but for N of them.
leave_blocks() {
  cat /dev/zero >"$work/filler" 2>/dev/null || true
  truncate --size "-$(($1 * $(getconf PAGESIZE)))" "$work/filler"
}
leave_inodes() {
  local count=$(($(stat --file-system --format %d "$work") - $1))
  for ((; count > 0; count--)); do : >"$work/filler-$count"; done
}

for room in blocks inodes; do
  for ((free = 0; ; free++)); do
    new_disk
    mkdir "$work/studio"
    call create_project '{"slug":"film","title":"Film","brief":"Brief"}' >/dev/null
    # Written by hand, so that the append has a folder to make and a text to save to history.
    printf 'one\n' >"$journal"
    "leave_$room" $free
    if reply=$(append); then
      [ $free -gt 0 ] || fail "the disk was not full"
      require_appended_once
      break
    fi
    grep -Eq '"code": ?"io".*No space left' <<<"${reply//$'\n'/}" || fail "$reply"
    call read_project '{"slug":"film","section":"journal"}' >/dev/null || fail "reading stopped"
    rm "$work"/filler*
    append >/dev/null || fail "the repeat was refused"
    require_appended_once
  done
  echo "Out of $room at $free points: each gave an io error, and its repeat took effect once."
done

for room in blocks inodes; do
  free=0
  new_disk
  mkdir "$work/studio"
  "$binary" doctor --root "$work/studio" >/dev/null || fail "doctor failed before the disk was filled"
  call create_project '{"slug":"film","title":"Film","brief":"Brief"}' >/dev/null
  "leave_$room" $free
  reply=$("$binary" doctor --root "$work/studio") && fail "doctor passed"
  grep -q '^Problem: The disk .* is full' <<<"$reply" || fail "$reply"
done
echo "doctor failed on a disk without blocks, and on one without inodes."

inbox=$(realpath "$(mktemp -d)")
trap 'rm -r "$inbox"' EXIT
head --bytes 1M /dev/urandom >"$inbox/clip.mp4"
upload() {
  call --inbox "$inbox" project_files '{"slug":"film","action":"add","role":"deliverable","source":"'"$inbox"'/clip.mp4"}'
}
room=blocks free=100
rm -f "$work"/filler*
leave_blocks $free
reply=$(upload) && fail "the upload fitted"
grep -Eq '"code": ?"io".*No space left' <<<"$reply" || fail "$reply"
[ -z "$(find "$work/studio" -type f -size +64k)" ] || fail "a part of the upload was left"
rm "$work/filler"
upload >/dev/null || fail "the repeat was refused"
cmp "$inbox/clip.mp4" "$work/studio/projects/film/deliverables/clip.mp4"
echo "An upload that did not fit left nothing, and its repeat stored it whole."

room=blocks free=100
new_disk
mkdir "$work/studio"
call create_project '{"slug":"film","title":"Film","brief":"Brief"}' >/dev/null
mkdir "$work/studio/projects/film/references"
cp "$inbox/clip.mp4" "$work/studio/projects/film/references"
printf 'one\n' >"$journal"
leave_blocks $free
append >/dev/null || fail "a file that history has no room for stopped a save"
check() { call project_delivery '{"slug":"film","action":"check"}'; }
[[ $(check) == *file_not_kept* ]] || fail "nothing says that the file is not kept"
rm "$work/filler"
call project_tasks '{"slug":"film","action":"add","title":"Cut"}' >/dev/null
cmp "$inbox/clip.mp4" "$work/studio/.hermes/versions/film/files/"*
[[ $(check) != *file_not_kept* ]] || fail "the warning stayed"
echo "A file that history had no room for stopped no save, was named, and was kept later."
