// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// A consumer follows its producer a row behind, and its window is unrolled.
// CHECK: poly.loop unroll(3)
// CHECK: loops i and i_2 [Fused]{{.*}}[Tiled]
func.func @kernel(%n: index, %A: memref<?x?xi32>, %B: memref<?x?xi32>, %C: memref<?x?xi32>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %1 = affine.load %A[%i, %j] : memref<?x?xi32>
      %2 = affine.load %A[%i, %j] : memref<?x?xi32>
      %3 = arith.muli %1, %2 : i32
      affine.store %3, %B[%i, %j] : memref<?x?xi32>
    }
  }
  affine.for %i = 1 to affine_map<()[s] -> (s-1)>()[%n] {
    affine.for %j = 0 to %n {
      affine.for %k = -1 to 2 {
        %4 = affine.load %C[%i, %j] : memref<?x?xi32>
        %5 = affine.load %B[%i + %k, %j] : memref<?x?xi32>
        %6 = arith.subi %4, %5 : i32
        affine.store %6, %C[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[1, 3, 17, 67, 131]>
