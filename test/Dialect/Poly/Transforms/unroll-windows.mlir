// RUN: polymlir-opt %s --convert-loops-to-poly --poly-unroll-windows \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// The start, the window and the store become one statement.
// CHECK: poly.stmt {{.*}}[i0, i1] :
// CHECK-COUNT-25: arith.subi
// CHECK-NOT: poly.stmt
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.4 = arith.constant 4 : index
  %c.1 = arith.constant 1 : index
  %cst.3 = arith.constant 0 : i32
  %c.5 = arith.constant 5 : index
  %0 = arith.subi %n, %c.4 : index
  scf.for %i = %c.0 to %0 step %c.1 {
    scf.for %j = %c.0 to %0 step %c.1 {
      %2 = scf.for %p = %c.0 to %c.5 step %c.1 iter_args(%s.1 = %cst.3) -> (i32) {
        %4 = scf.for %q = %c.0 to %c.5 step %c.1 iter_args(%s.3 = %s.1) -> (i32) {
          %5 = arith.addi %i, %p : index
          %6 = arith.addi %j, %q : index
          %7 = memref.load %A[%5, %6] : memref<?x?xi32>
          %8 = memref.load %C[%5, %6] : memref<?x?xi32>
          %9 = arith.subi %7, %8 : i32
          %10 = arith.maxsi %s.3, %9 : i32
          scf.yield %10 : i32
        }
        scf.yield %4 : i32
      }
      memref.store %2, %B[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 17, 67]>
