// RUN: polymlir-opt %s --convert-loops-to-poly --poly-select-writes --poly-schedule="cpu=skylake-avx512" \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// The reads in both branches are within the table, so they lose their conditions.
// CHECK: [Skewed]{{.*}}vectorised loop i by 16 [Vectorized]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.1 = arith.constant 1 : index
  %c.0 = arith.constant 0 : index
  %cst.2 = arith.constant 1 : i32
  scf.for %i = %c.1 to %n step %c.1 {
    scf.for %j = %c.1 to %n step %c.1 {
      %0 = memref.load %B[%c.0, %i] : memref<?x?xi32>
      %1 = memref.load %C[%c.0, %j] : memref<?x?xi32>
      %2 = arith.cmpi slt, %0, %1 : i32
      scf.if %2 {
        %3 = arith.subi %i, %c.1 : index
        %4 = arith.subi %j, %c.1 : index
        %5 = memref.load %A[%3, %4] : memref<?x?xi32>
        %6 = arith.addi %5, %cst.2 : i32
        memref.store %6, %A[%i, %j] : memref<?x?xi32>
      } else {
        %7 = arith.subi %i, %c.1 : index
        %8 = memref.load %A[%7, %j] : memref<?x?xi32>
        %9 = arith.subi %j, %c.1 : index
        %10 = memref.load %A[%i, %9] : memref<?x?xi32>
        %11 = arith.maxsi %8, %10 : i32
        memref.store %11, %A[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[1, 2, 17, 67, 131]>
