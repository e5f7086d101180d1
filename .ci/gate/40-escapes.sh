# The escape matrix and the confinement tests with no skip allowed, which takes root or sudo.
# Then the matrix again as a plain user.
source .ci/lib.sh
export HERMES_STUDIO_NO_SKIP=1

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"

runner=()
[ "$(id -u)" = 0 ] ||
  runner=(--config "target.'cfg(unix)'.runner=['sudo', '--preserve-env=HERMES_STUDIO_NO_SKIP']")
cargo test --quiet "${runner[@]}" --test escapes --test confinement --test files --test enter | grep -v '^|'

# The build folder may be closed to others, so the plain user gets copies.
for test in escapes confinement; do
  built=$(cargo test --test $test --no-run --color never 2>&1 | sed -n 's/.*Executable.*(\(.*\))/\1/p')
  install -m 755 "$built" "$work/$test"
done
cd "$work"
as_nobody() { as_root setpriv --reuid 65534 --regid 65534 --clear-groups env "$@"; }
as_nobody HERMES_STUDIO_NO_SKIP=1 ./escapes | grep -v '^|'

# A test that needs root tells a plain user of its skip, and fails where that is forbidden.
needs_root=(./confinement other_user::)
said=$(as_nobody -u HERMES_STUDIO_NO_SKIP "${needs_root[@]}" 2>&1)
grep -q '^SKIPPED other_user::' <<<"$said" || { echo "The skip was silent: $said" >&2; exit 1; }
if as_nobody HERMES_STUDIO_NO_SKIP=1 "${needs_root[@]}" >/dev/null 2>&1; then
  echo "A forbidden skip passed." >&2
  exit 1
fi
