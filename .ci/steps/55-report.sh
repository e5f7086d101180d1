# The report in headless Chromium: no script, no request, whole images, and a phone's width.
source .ci/lib.sh

command -v chromium >/dev/null || apt_install chromium fonts-dejavu-core
python_env report 'playwright==1.66.1' 'pillow==13.0.0'

cargo build --quiet
binary=${CARGO_TARGET_DIR:-target}/debug/hermes-studio
"$TOOLS/report/bin/python" tests/report/browser/check.py "$binary"

if [ -n "${SCREENSHOT:-}" ]; then
  apt_install fonts-inter
  "$TOOLS/report/bin/python" tests/report/browser/screenshot.py "$binary" "$SCREENSHOT"
fi
