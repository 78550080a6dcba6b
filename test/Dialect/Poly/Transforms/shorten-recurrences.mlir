// RUN: polymlir-opt %s --convert-loops-to-poly --poly-shorten-recurrences | FileCheck %s
// RUN: polymlir-opt %s --polymlir-optimize | FileCheck %s --check-prefix=LOOP
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// CHECK: poly.stmt
// CHECK: %[[LATE:.*]] = arith.addi
// CHECK: %[[EARLY:.*]] = arith.minsi
// CHECK-NOT: %[[LATE]]
// CHECK-SAME: i32
// CHECK-NEXT: arith.minsi %[[EARLY]], %[[LATE]]
// Unrolled, the minima would become branches.
// LOOP: loop_unroll<disable = true>
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  %cst.2 = arith.constant 1 : i32
  scf.for %i = %c.0 to %n step %c.1 {
    scf.for %j = %c.1 to %n step %c.1 {
      %0 = arith.subi %j, %c.1 : index
      %1 = memref.load %A[%c.0, %0] : memref<?x?xi32>
      %2 = arith.addi %1, %cst.2 : i32
      %3 = memref.load %B[%i, %j] : memref<?x?xi32>
      %4 = arith.minsi %2, %3 : i32
      %5 = memref.load %C[%i, %j] : memref<?x?xi32>
      %6 = arith.minsi %4, %5 : i32
      memref.store %6, %A[%c.0, %j] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 33, 83]>
