// RUN: polymlir-opt %s --convert-loops-to-poly --poly-compress-strides \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// Each colour is counted with no gaps.
// CHECK: poly.stmt
// CHECK-NOT: mod 2
// CHECK: poly.write {{.*}} + 2i2)]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.2 = arith.constant 2 : index
  %c.1 = arith.constant 1 : index
  scf.for %c = %c.0 to %c.2 step %c.1 {
    %0 = arith.subi %n, %c.1 : index
    scf.for %i = %c.1 to %0 step %c.1 {
      scf.for %j = %c.1 to %0 step %c.1 {
        %1 = arith.addi %i, %j : index
        %2 = arith.remsi %1, %c.2 : index
        %3 = arith.cmpi eq, %2, %c : index
        scf.if %3 {
          %4 = arith.subi %i, %c.1 : index
          %5 = memref.load %A[%4, %j] : memref<?x?xi32>
          %6 = arith.addi %i, %c.1 : index
          %7 = memref.load %A[%6, %j] : memref<?x?xi32>
          %8 = arith.addi %5, %7 : i32
          %9 = arith.subi %j, %c.1 : index
          %10 = memref.load %A[%i, %9] : memref<?x?xi32>
          %11 = arith.subi %8, %10 : i32
          %12 = arith.addi %j, %c.1 : index
          %13 = memref.load %A[%i, %12] : memref<?x?xi32>
          %14 = arith.addi %11, %13 : i32
          memref.store %14, %A[%i, %j] : memref<?x?xi32>
        }
      }
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 17, 67]>
