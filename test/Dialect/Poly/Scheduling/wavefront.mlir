// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// Neither loop is parallel, but a diagonal is.
// CHECK: poly.loop vector(16)
// CHECK: [Skewed]{{.*}}loop i by 16 [Vectorized]
func.func @kernel(%n: index, %A: memref<?x?xi32>, %B: memref<?x?xi32>, %C: memref<?x?xi32>) {
  affine.for %i = 1 to %n {
    affine.for %j = 1 to %n {
      %1 = affine.load %A[%i - 1, %j] : memref<?x?xi32>
      %2 = affine.load %A[%i, %j - 1] : memref<?x?xi32>
      %3 = arith.minsi %1, %2 : i32
      %4 = affine.load %A[%i - 1, %j - 1] : memref<?x?xi32>
      %5 = affine.load %B[%i, %j] : memref<?x?xi32>
      %6 = arith.xori %4, %5 : i32
      %7 = arith.addi %3, %6 : i32
      affine.store %7, %A[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[1, 2, 17, 67, 131]>
