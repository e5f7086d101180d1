# The sandbox crate as a stranger gets it: packaged, and used from new crates outside the checkout.
# They hold the README's code, the notes server and each tokio runtime. Then it times `enter`.
source .ci/lib.sh

work=$(cd "$(mktemp -d)" && pwd -P)
trap 'rm -rf "$work"' EXIT
sandbox=$PWD/sandbox
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}/library")
export CARGO_TARGET_DIR CARGO_PROFILE_DEV_DEBUG=false

cargo package --quiet --package hermes-studio-sandbox --allow-dirty --no-verify --target-dir "$work/packaged"
cd "$work"
mkdir -p crate .cargo readme/src/bin run/{docs,work,history}
tar -xzmf packaged/package/*.crate -C crate --strip-components 1
# A patch stands in for the registry.
echo "patch.crates-io.hermes-studio-sandbox.path = '$work/crate'" >.cargo/config.toml

block() { sed -n "/^\`\`\`$1/,/^\`\`\`\$/{/^\`\`\`/!p}" crate/README.md; }
{ printf '[package]\nname = "readme"\nedition = "2024"\n'; block toml; } >readme/Cargo.toml
block rust >readme/src/main.rs
cp crate/tests/outside/cost.rs readme/src/bin
(cd readme && cargo build --quiet --release)

mkdir notes
cp -r "$sandbox"/examples/notes/{Cargo.toml,src} notes
sed -i 's/, path = "[^"]*"//' notes/Cargo.toml
install -D crate/tests/outside/runtimes.rs notes/examples/runtimes.rs
(cd notes && cargo build --quiet --examples)

cd run
PATH=$CARGO_TARGET_DIR/release:$CARGO_TARGET_DIR/debug/examples:$PATH
timeout 120 python3 ../crate/tests/outside/test_programs.py
for _ in $(seq 1000); do cost; done | sort -n |
  awk 'NR == 500 { median = $1 } NR == 950 { print "enter: median " median " µs, 95th percentile " $1 " µs" }'
