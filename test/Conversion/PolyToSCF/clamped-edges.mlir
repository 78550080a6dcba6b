// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" --convert-poly-to-scf \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// At the borders, each piece of a clamped subscript is a masked load.
// CHECK-NOT: vector.gather
// CHECK: vector.maskedload
// CHECK-NOT: vector.gather
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  %c.2 = arith.constant 2 : index
  scf.for %i = %c.0 to %n step %c.1 {
    scf.for %j = %c.0 to %n step %c.1 {
      %0 = arith.subi %i, %c.1 : index
      %1 = arith.maxsi %0, %c.0 : index
      %2 = arith.subi %j, %c.2 : index
      %3 = arith.maxsi %2, %c.0 : index
      %4 = memref.load %A[%1, %3] : memref<?x?xi32>
      %5 = arith.addi %i, %c.1 : index
      %6 = arith.subi %n, %c.1 : index
      %7 = arith.minsi %5, %6 : index
      %8 = arith.addi %j, %c.1 : index
      %9 = arith.minsi %8, %6 : index
      %10 = memref.load %A[%7, %9] : memref<?x?xi32>
      %11 = arith.subi %4, %10 : i32
      memref.store %11, %B[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 17, 67]>
