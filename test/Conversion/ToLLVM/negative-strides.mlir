// RUN: polymlir-opt %s --polymlir-lower-to-llvm | FileCheck %s
// RUN: polymlir-opt %s --polymlir-optimize | FileCheck %s --check-prefix=OPTIMISED

// CHECK-LABEL: @any_stride
// CHECK-NOT: nuw
// CHECK: llvm.load
// CHECK-NOT: nuw
// CHECK: llvm.store
func.func @any_stride(%a: memref<?xf32, strided<[?], offset: ?>>, %b: memref<?xf32, strided<[-1], offset: ?>>, %i: index) {
  %x = memref.load %a[%i] : memref<?xf32, strided<[?], offset: ?>>
  memref.store %x, %b[%i] : memref<?xf32, strided<[-1], offset: ?>>
  return
}

// CHECK-LABEL: @contiguous
// CHECK: llvm.getelementptr inbounds|nuw
func.func @contiguous(%a: memref<?x?xf32>, %i: index) -> f32 {
  %x = memref.load %a[%i, %i] : memref<?x?xf32>
  return %x : f32
}

// Optimised loops index a flat view. It starts at the last row if the rows run backwards, so that
// no index is negative.
// OPTIMISED-LABEL: @rows_may_run_backwards
// OPTIMISED: arith.minsi %{{.*}}, %c0
// OPTIMISED: memref.reinterpret_cast %{{.*}} to offset: [%{{.*}}], {{.*}} to memref<?xf32, strided<[1], offset: ?>>
func.func @rows_may_run_backwards(%a: memref<?x?xf32, strided<[?, 1], offset: ?>>, %n: index, %x: f32) {
  affine.for %i = 0 to %n {
    affine.store %x, %a[%i, %i] : memref<?x?xf32, strided<[?, 1], offset: ?>>
  }
  return
}
