# The report in headless Chromium: no script, no request, whole images, and a phone's width.
# Then what an owner does with it: copying, looking at photos, and printing.
source .ci/lib.sh

command -v chromium >/dev/null || apt_install chromium fonts-dejavu-core
command -v pdftotext >/dev/null || apt_install poppler-utils
python_env report 'playwright==1.66.1' 'pillow==13.0.0'

cargo build --quiet
binary=${CARGO_TARGET_DIR:-target}/debug/hermes-studio
"$TOOLS/report/bin/python" tests/report/browser/check.py "$binary"
"$TOOLS/report/bin/python" tests/report/browser/owner.py "$binary"

if [ -n "${SCREENSHOT:-}" ]; then
  apt_install fonts-inter
  "$TOOLS/report/bin/python" tests/report/browser/screenshot.py "$binary" "$SCREENSHOT"
fi
