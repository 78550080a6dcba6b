// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// The second nest needs all of the first, so they stay apart.
// CHECK-NOT: fused
// CHECK: vectorised
// CHECK-NOT: fused
func.func @kernel(%n: index, %A: memref<?x?xi32>, %B: memref<?x?xi32>, %C: memref<?x?xi32>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %1 = affine.load %A[%i, %j] : memref<?x?xi32>
      %2 = affine.load %A[%i, %j] : memref<?x?xi32>
      %3 = arith.muli %1, %2 : i32
      affine.store %3, %B[%i, %j] : memref<?x?xi32>
    }
  }
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %4 = affine.load %B[%j, %i] : memref<?x?xi32>
      %5 = affine.load %B[%i, %j] : memref<?x?xi32>
      %6 = arith.addi %4, %5 : i32
      affine.store %6, %A[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-4: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 17, 67]>
