// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// The iterations before and after the diagonal get a loop each.
// CHECK: poly.run {{.*}} i1 < i0
// CHECK: poly.loop
// CHECK-NEXT: poly.run {{.*}} i1 > i0
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  %cst.2 = arith.constant 3 : i32
  scf.for %i = %c.0 to %n step %c.1 {
    scf.for %j = %c.0 to %n step %c.1 {
      %0 = arith.cmpi ne, %j, %i : index
      scf.if %0 {
        %1 = memref.load %B[%c.0, %i] : memref<?x?xi32>
        %2 = arith.muli %1, %cst.2 : i32
        %3 = memref.load %A[%i, %j] : memref<?x?xi32>
        %4 = memref.load %B[%c.0, %j] : memref<?x?xi32>
        %5 = arith.muli %3, %4 : i32
        %6 = arith.addi %2, %5 : i32
        memref.store %6, %B[%c.0, %i] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 33, 83]>
