# Runs as root in a machine that `.ci/boot-kernel` has started.
set -e
export HERMES_STUDIO_TEST_BINARY=/bin/hermes-studio
cd /tmp
echo "-- Linux $(uname -rm)"

# says TEXT COMMAND...: the command must succeed, and print the text.
says() {
  text=$1
  shift
  "$@" >said 2>&1 && grep -qF -- "$text" said || { cat said; echo "FAILED: $*"; exit 1; }
}

case $(uname -r) in
  6.1.*) level=degraded options='--sandbox best-effort' history=unprotected ;;
  *) level=strict options= history=append-only ;;
esac
says "sandbox: $level" hermes-studio demo demo
says Verified hermes-studio verify demo/projects/*/exports/*.zip
says ready hermes-studio status --root demo
says "History: $history" hermes-studio doctor --root demo
says "--args --root /tmp/studio${options:+ $options}" hermes-studio init studio
echo "The first minute works, with a $level sandbox."

escapes >matrix || { cat matrix; exit 1; }
grep -v '^|' matrix

confinement --quiet
