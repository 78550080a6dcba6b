#!/usr/bin/env bash
# From tensors to an object file that C calls. Writes to the directory $1.
# Needs polymlir-opt and LLVM 22's tools on the PATH.
set -euo pipefail
here=$(dirname "$0")
mkdir -p "$1"

polymlir-opt "$here/dense.mlir" \
  --eliminate-empty-tensors \
  --one-shot-bufferize="bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map" \
  --buffer-deallocation-pipeline --convert-linalg-to-loops \
  --polymlir-optimize=report=true --polymlir-lower-to-llvm --mlir-print-op-on-diagnostic=false |
  mlir-translate --mlir-to-llvmir |
  clang -O3 -march=native -Wno-override-module -fPIC -c -x ir - -o "$1/dense.o"

clang -O2 -ffp-contract=off "$here/main.c" "$1/dense.o" -lm -o "$1/dense"
"$1/dense"
