// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// A strip of columns is swept for each pivot of a block.
// CHECK: packed A [Packed]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  scf.for %k = %c.0 to %n step %c.1 {
    %0 = arith.addi %k, %c.1 : index
    scf.for %j = %0 to %n step %c.1 {
      scf.for %i = %c.0 to %n step %c.1 {
        %1 = memref.load %B[%k, %j] : memref<?x?xi32>
        %2 = memref.load %C[%i, %k] : memref<?x?xi32>
        %3 = memref.load %A[%i, %j] : memref<?x?xi32>
        %4 = arith.muli %2, %3 : i32
        %5 = arith.addi %1, %4 : i32
        memref.store %5, %B[%k, %j] : memref<?x?xi32>
      }
      scf.for %i = %c.0 to %n step %c.1 {
        %6 = memref.load %A[%i, %j] : memref<?x?xi32>
        %7 = memref.load %C[%i, %k] : memref<?x?xi32>
        %8 = memref.load %B[%k, %j] : memref<?x?xi32>
        %9 = arith.muli %7, %8 : i32
        %10 = arith.subi %6, %9 : i32
        memref.store %10, %A[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 17, 67, 301]>
