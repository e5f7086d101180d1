# Cleaned pictures and videos, judged by programs that are not ours: nothing private is left, and
# the pixels, frames, orientation, colour profile, copyright and mark of AI origin are as they were.
source .ci/lib.sh

apt_install libimage-exiftool-perl ffmpeg imagemagick libheif-examples libavif-bin webp

cargo build --quiet
PYTHONPATH=tests/bench python3 -B tests/media/check.py "${CARGO_TARGET_DIR:-target}/debug/hermes-studio"
