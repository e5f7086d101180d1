# The escape matrix with no skip allowed, and under root again as a plain user.
# Also takes each allowed system call away in turn, the excused ones too.
source .ci/lib.sh
export HERMES_STUDIO_NO_SKIP=1

cargo test --quiet --test escapes | tail -n 5
cargo test --quiet --test confinement removing_any_call -- --show-output | grep -E '^[a-z_0-9]+ {2,}|^test result'

if [ "$(id -u)" = 0 ]; then
  copy=$(mktemp -d)
  trap 'rm -rf "$copy"' EXIT
  built=$(cargo test --test escapes --no-run 2>&1 | sed -n 's/.*Executable.*(\(.*\))/\1/p')
  install -m 755 "$built" "$copy/escapes"
  chmod 755 "$copy"
  (cd "$copy" && setpriv --reuid 65534 --regid 65534 --clear-groups ./escapes | tail -n 5)
fi
