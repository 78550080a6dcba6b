// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// Only the pivot row and column carry dependences.
// CHECK: [DomainSplit]{{.*}}loop j by 16 [Vectorized]
func.func @kernel(%n: index, %A: memref<?x?xi32>, %B: memref<?x?xi32>, %C: memref<?x?xi32>) {
  affine.for %k = 0 to %n {
    affine.for %i = 0 to %n {
      affine.for %j = 0 to %n {
        %1 = affine.load %A[%i, %j] : memref<?x?xi32>
        %2 = affine.load %A[%i, %k] : memref<?x?xi32>
        %3 = affine.load %A[%k, %j] : memref<?x?xi32>
        %4 = arith.xori %2, %3 : i32
        %5 = arith.subi %1, %4 : i32
        affine.store %5, %A[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-4: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 17, 67]>
