# What is released: the wheel in target/wheels, and its two binaries in target/bin. Each has its list
# of dependencies inside and, on Linux, is static and position-independent. The limit on the server's
# size catches growth. It is not the target, which docs/benchmark.md gives.
source .ci/lib.sh
cargo_tool cargo-auditable 0.7.7

SERVER_LIMIT=11000000
out=${CARGO_TARGET_DIR:-target}

printf '#!/bin/sh\nexec cargo auditable "$@"\n' >"$TOOLS/auditable-cargo"
chmod +x "$TOOLS/auditable-cargo"
rm -rf "$out/wheels" "$out/bin"
CARGO=$TOOLS/auditable-cargo build_wheel "$out/wheels" --release
unzip -qj "$out"/wheels/*.whl '*/scripts/*' -d "$out/bin"
HERMES_STUDIO_WHEEL=$(echo "$out"/wheels/*.whl) bash .ci/gate/80-wheel.sh

if [ "$(uname -s)" = Linux ]; then
  objcopy --dump-section .dep-v0="$out/dependencies" "$out/bin/hermes-studio-mcp" /dev/null
  python3 -c 'import sys, zlib; assert b"landlock" in zlib.decompress(sys.stdin.buffer.read())' <"$out/dependencies"
fi
bytes=$(($(wc -c <"$out/bin/hermes-studio-mcp")))
echo "hermes-studio-mcp has $bytes bytes, and must have under $SERVER_LIMIT."
[ $bytes -lt $SERVER_LIMIT ]
