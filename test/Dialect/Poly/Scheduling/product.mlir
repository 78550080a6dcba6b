// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// Any semiring gets packed operands and a register tile.
// CHECK: poly.local "P0"
// CHECK: poly.loop unroll({{[4-8]}})
// CHECK-NEXT: poly.loop unroll({{[2-4]}})
// CHECK-NEXT: poly.loop vector(16)
// CHECK: B [Packed]{{.*}}loop i by 8 [UnrolledAndJammed]
func.func @kernel(%n: index, %A: memref<?x?xi32>, %B: memref<?x?xi32>, %C: memref<?x?xi32>) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      affine.for %k = 0 to %n {
        %1 = affine.load %C[%i, %j] : memref<?x?xi32>
        %2 = affine.load %A[%i, %k] : memref<?x?xi32>
        %3 = affine.load %B[%j, %k] : memref<?x?xi32>
        %4 = arith.addi %2, %3 : i32
        %5 = arith.minsi %1, %4 : i32
        affine.store %5, %C[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-4: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 17, 67, 401]>
