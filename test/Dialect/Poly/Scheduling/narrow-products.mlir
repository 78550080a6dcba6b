// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// Products of bytes are summed in pairs, along the rows, with nothing packed.
// CHECK-NOT: packed
// CHECK: loop k by 32 [Vectorized]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  scf.for %i = %c.0 to %n step %c.1 {
    scf.for %j = %c.0 to %n step %c.1 {
      scf.for %k = %c.0 to %n step %c.1 {
        %0 = memref.load %C[%i, %j] : memref<?x?xi32>
        %1 = memref.load %A[%i, %k] : memref<?x?xi32>
        %2 = arith.trunci %1 : i32 to i8
        %3 = arith.extsi %2 : i8 to i32
        %4 = memref.load %B[%j, %k] : memref<?x?xi32>
        %5 = arith.trunci %4 : i32 to i8
        %6 = arith.extui %5 : i8 to i32
        %7 = arith.muli %3, %6 : i32
        %8 = arith.addi %0, %7 : i32
        memref.store %8, %C[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 17, 67]>
