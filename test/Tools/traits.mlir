// RUN: polymlir-opt %s --polymlir-optimize="report=true cpu=haswell" 2>&1 | FileCheck %s
// RUN: %if !sanitized %{ mlir-opt %s --load-dialect-plugin=%build/lib/PolymlirPlugin.so \
// RUN:   --load-pass-plugin=%build/lib/PolymlirPlugin.so \
// RUN:   --pass-pipeline='builtin.module(polymlir-optimize{report=true cpu=haswell})' 2>&1 \
// RUN:   | FileCheck %s %}

// With hidden visibility, a trait in code that GCC compiled is not the trait in MLIR's libraries.
// The bound would then be no constant, and so would need a check at run time.

// CHECK: remark: {{.*}}vectorised
// CHECK-NOT: checked at run time
func.func @constant_bound(%a: memref<64xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c64 = arith.constant 64 : index
  scf.for %i = %c0 to %c64 step %c1 {
    memref.store %x, %a[%i] : memref<64xf32>
  }
  return
}
