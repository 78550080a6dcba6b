// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512 parallel=true" | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// A recurrence along rows has the rows as lanes, and threads across them.
// CHECK: poly.loop parallel
// CHECK: loop i by [[WIDTH:[0-9]+]] [Vectorized]{{.*}}loop j by [[WIDTH]] [UnrolledAndJammed]
func.func @kernel(%n: index, %A: memref<?x?xi32>, %B: memref<?x?xi32>, %C: memref<?x?xi32>) {
  affine.for %i = 0 to %n {
    affine.for %j = 1 to %n {
      %1 = affine.load %B[%i, %j] : memref<?x?xi32>
      %2 = affine.load %A[%i, %j - 1] : memref<?x?xi32>
      %3 = affine.load %C[%i, %j] : memref<?x?xi32>
      %4 = arith.muli %2, %3 : i32
      %5 = arith.subi %1, %4 : i32
      affine.store %5, %A[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-4: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 17, 67]>
