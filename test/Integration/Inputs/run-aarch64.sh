# Compiles the LLVM dialect on standard input to the AArch64 program $1, and runs its @main.
set -euo pipefail
mlir-translate --mlir-to-llvmir |
  clang --target=aarch64-linux-gnu -O2 -Wno-override-module -static -fuse-ld=lld -Wl,--wrap=main \
    "$(dirname "$0")/runner.c" -x ir - -lm -o "$1"
qemu-aarch64 "$1"
