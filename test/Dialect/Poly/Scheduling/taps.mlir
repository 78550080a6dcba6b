// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule=cpu=skylake-avx512 | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// Sixteen taps at a time take their operands from aligned vectors.
// CHECK: poly.loop unroll(16)
// CHECK-NEXT: poly.loop unroll
// CHECK-NEXT: poly.loop vector(16)
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.32 = arith.constant 32 : index
  %c.1 = arith.constant 1 : index
  %cst.3 = arith.constant 3 : i32
  %0 = arith.subi %n, %c.32 : index
  scf.for %i = %c.0 to %0 step %c.1 {
    scf.for %k = %c.0 to %c.32 step %c.1 {
      %1 = memref.load %C[%c.0, %i] : memref<?x?xi32>
      %2 = arith.muli %1, %cst.3 : i32
      %3 = arith.addi %i, %k : index
      %4 = memref.load %A[%c.0, %3] : memref<?x?xi32>
      %5 = memref.load %B[%c.0, %k] : memref<?x?xi32>
      %6 = arith.muli %4, %5 : i32
      %7 = arith.addi %2, %6 : i32
      memref.store %7, %C[%c.0, %i] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 33, 50, 160, 301]>
