// UNSUPPORTED: sanitized
// DEFINE: %{stock} = mlir-opt --load-dialect-plugin=%build/lib/PolymlirPlugin.so \
// DEFINE:   --load-pass-plugin=%build/lib/PolymlirPlugin.so
// DEFINE: %{input} = %root/examples/matmul/matmul.mlir

// Stock mlir-opt with the plugin gives what our tool gives.
// RUN: polymlir-opt %{input} --polymlir-optimize > %t.ours
// RUN: FileCheck %s < %t.ours
// RUN: %{stock} %{input} --pass-pipeline='builtin.module(polymlir-optimize)' | cmp - %t.ours

// It reads and writes the dialect.
// RUN: polymlir-opt %{input} --convert-loops-to-poly | %{stock} | FileCheck %s --check-prefix=POLY

// The transform script below can call the passes.
// RUN: %{stock} %{input} --pass-pipeline='builtin.module( \
// RUN:   transform-preload-library{transform-library-paths=%s}, transform-interpreter)' \
// RUN:   | FileCheck %s

// RUN: nm -D %build/lib/PolymlirPlugin.so | not grep ' isl_'

// CHECK: vector.load
// POLY: poly.scop

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !transform.any_op) {
    %0 = transform.apply_registered_pass "polymlir-optimize"
        with options = {"fp" = "contract"} to %module : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
