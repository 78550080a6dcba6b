#!/usr/bin/env bash
# same-results.sh PROGRAM RUNNER...
# The program prints the same with each set of options as it does unoptimised. Prints the branches
# that its guards took with the last set.
set -euo pipefail
program=$(cat "$1" "$(dirname "$0")/buffers.mlir")
if grep -q 'constant @sizes' "$1"; then
  program+=$'\n'$(cat "$(dirname "$0")/squares.mlir")
fi
expected=$(polymlir-opt --polymlir-lower-to-llvm <<<"$program" | "${@:2}")
for options in "" "force=true parallel=true reverse-parallel=true" "force=true parallel=true"; do
  output=$(polymlir-opt --polymlir-optimize="trace=true $options" --polymlir-lower-to-llvm \
    <<<"$program" | "${@:2}")
  if [[ $(grep -v polymlir: <<<"$output") != "$expected" ]]; then
    echo "the results differ with '$options'" >&2
    exit 1
  fi
done
grep polymlir: <<<"$output"
