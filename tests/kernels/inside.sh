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

# The matrix itself requires that an attempt gets through exactly where the kernel is too old for it.
escapes --none-and-all >matrix || { cat matrix; exit 1; }
grep -v '^|' matrix
grep -v '^| Residual' matrix | grep '· *|$' | cut -d'|' -f2 >gaps
sed 's/^/Gets through:/' gaps
case $level in
  strict) [ ! -s gaps ] ;;
  degraded) [ "$(grep -c O_TRUNC gaps) $(wc -l <gaps)" = '2 2' ] ;;
esac

# Left out: the tests that read the source, that play older kernels, or that repeat a long workload.
skipped='citations:: documents:: hermes_config:: kernels:: owner:: races:: removing_any_call doctor::'
if [ $level = degraded ]; then
  # Here the tests start the server as its owner would have to. Those that need `strict` are left out.
  cat >/bin/best-effort <<'WRAPPER'
#!/bin/sh
case "$*" in *--sandbox*) exec /bin/hermes-studio "$@" ;; esac
exec /bin/hermes-studio --sandbox best-effort "$@"
WRAPPER
  chmod 755 /bin/best-effort
  HERMES_STUDIO_TEST_BINARY=/bin/best-effort
  skipped="$skipped the_whole_cycle_runs_fully_confined"
fi
confinement --quiet $(printf -- '--skip %s ' $skipped)
echo "-- Done after $(cut -d. -f1 /proc/uptime) s"
