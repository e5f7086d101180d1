# The two binaries as they are released, in target/release: each with its list of dependencies
# inside and, on Linux, static and position-independent. The limit on the server's size
# catches growth. It is not the target, which docs/benchmark.md gives.
source .ci/lib.sh
cargo_tool cargo-auditable 0.7.7

SERVER_LIMIT=11500000
built=${CARGO_TARGET_DIR:-target}/release

for program in "${PROGRAMS[@]}"; do
  build=(cargo auditable rustc --release --locked --bin "$program")
  if [ "$(uname -s)" = Linux ]; then
    "${build[@]}" -- -C target-feature=+crt-static -C "linker=$PWD/.ci/static-pie-linker"
    require_static_pie "$built/$program"
  else
    "${build[@]}"
  fi
done
"$built/hermes-studio" demo

bytes=$(($(wc -c <"$built/hermes-studio-mcp")))
echo "hermes-studio-mcp has $bytes bytes, and must have under $SERVER_LIMIT."
[ $bytes -lt $SERVER_LIMIT ]
