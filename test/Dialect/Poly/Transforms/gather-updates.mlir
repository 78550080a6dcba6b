// RUN: polymlir-opt %s --convert-loops-to-poly --poly-gather-updates \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// The target moves with the first three counters alone: a row, a pair of columns and a phase.
// CHECK: poly.write {{.*}} -> A0[(i0), (2i1 + i2)]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.2 = arith.constant 2 : index
  %c.1 = arith.constant 1 : index
  %c.3 = arith.constant 3 : index
  %c.5 = arith.constant 5 : index
  %0 = arith.subi %n, %c.2 : index
  scf.for %i = %c.0 to %0 step %c.1 {
    %1 = arith.divsi %n, %c.2 : index
    %2 = arith.subi %1, %c.2 : index
    scf.for %j = %c.0 to %2 step %c.1 {
      scf.for %p = %c.0 to %c.3 step %c.1 {
        scf.for %q = %c.0 to %c.5 step %c.1 {
          %3 = arith.addi %i, %p : index
          %4 = arith.muli %c.2, %j : index
          %5 = arith.addi %4, %q : index
          %6 = memref.load %B[%3, %5] : memref<?x?xi32>
          %7 = memref.load %A[%i, %j] : memref<?x?xi32>
          %8 = arith.muli %c.3, %q : index
          %9 = arith.subi %p, %8 : index
          %10 = arith.addi %9, %i : index
          %11 = arith.index_cast %10 : index to i32
          %12 = arith.muli %7, %11 : i32
          %13 = arith.addi %6, %12 : i32
          memref.store %13, %B[%3, %5] : memref<?x?xi32>
        }
      }
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 17, 67]>
