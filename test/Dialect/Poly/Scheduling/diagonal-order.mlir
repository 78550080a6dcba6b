// RUN: polymlir-opt %s --polymlir-optimize="cpu=skylake-avx512 report=true" -o /dev/null 2>&1 \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// A table that is filled by diagonals. Its edges are scalar, and the rest is transposed into lanes.
// CHECK: loop order i, l {{.*}} vectorised loop i by 16 [Vectorized]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.2 = arith.constant 2 : index
  %c.1 = arith.constant 1 : index
  %c.0 = arith.constant 0 : index
  %cst.3 = arith.constant 3 : i32
  scf.for %l = %c.2 to %n step %c.1 {
    %0 = arith.subi %n, %l : index
    scf.for %i = %c.0 to %0 step %c.1 {
      %1 = arith.addi %i, %c.1 : index
      %2 = arith.addi %i, %l : index
      %3 = arith.subi %2, %c.1 : index
      %4 = memref.load %A[%1, %3] : memref<?x?xi32>
      %5 = memref.load %A[%1, %2] : memref<?x?xi32>
      %6 = arith.muli %5, %cst.3 : i32
      %7 = arith.addi %4, %6 : i32
      %8 = memref.load %A[%i, %3] : memref<?x?xi32>
      %9 = arith.subi %7, %8 : i32
      memref.store %9, %A[%i, %2] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 33, 83]>
