# The README's test command.
source .ci/lib.sh

cargo test
