// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" | FileCheck %s
// RUN: polymlir-opt %s --polymlir-optimize="cpu=skylake-avx512" | FileCheck %s --check-prefix=CODE
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// An integer sum may be reordered, so its lanes hold partial sums.
// A partial sum may overflow, though.
// CODE-NOT: overflow<nsw> : vector
// CODE: arith.addi {{.*}} : vector<16xi32>
// CODE-NOT: overflow<nsw> : vector
// CODE: overflow<nsw> : i32
// CHECK: loop j by 16 [Vectorized]
func.func @kernel(%n: index, %A: memref<?x?xi32>, %B: memref<?x?xi32>, %C: memref<?x?xi32>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %1 = affine.load %C[0, %i] : memref<?x?xi32>
      %2 = affine.load %A[%i, %j] : memref<?x?xi32>
      %3 = affine.load %B[%i, %j] : memref<?x?xi32>
      %4 = arith.muli %2, %3 : i32
      %5 = arith.addi %1, %4 overflow<nsw> : i32
      affine.store %5, %C[0, %i] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-4: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 17, 67]>
