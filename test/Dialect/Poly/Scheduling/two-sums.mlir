// RUN: polymlir-opt %s --polymlir-optimize | FileCheck %s

// Float sums keep their order. In one loop, their latencies overlap.
// CHECK: scf.for {{.*}} -> (f64, f64)
// CHECK-NOT: scf.for
func.func @sums(%a: memref<999xf64>, %b: memref<999xf64>, %zero: f64) -> (f64, f64) {
  %sums:2 = affine.for %i = 0 to 999 iter_args(%x = %zero, %y = %zero) -> (f64, f64) {
    %0 = affine.load %a[%i] : memref<999xf64>
    %1 = arith.addf %x, %0 : f64
    %2 = affine.load %b[%i] : memref<999xf64>
    %3 = arith.addf %y, %2 : f64
    affine.yield %1, %3 : f64, f64
  }
  return %sums#0, %sums#1 : f64, f64
}
