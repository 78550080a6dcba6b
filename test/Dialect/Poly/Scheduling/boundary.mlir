// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// The last row is set from the one above it, between the two sweeps.
// CHECK: [Skewed]{{.*}}tiled loop _t by {{[0-9]+}} [Tiled]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.35 = arith.constant 35 : index
  %c.1 = arith.constant 1 : index
  %c.2 = arith.constant 2 : index
  scf.for %_t = %c.0 to %c.35 step %c.1 {
    %0 = arith.subi %n, %c.1 : index
    scf.for %i = %c.1 to %0 step %c.1 {
      scf.for %j = %c.1 to %0 step %c.1 {
        %1 = arith.subi %i, %c.1 : index
        %2 = memref.load %A[%1, %j] : memref<?x?xi32>
        %3 = arith.addi %i, %c.1 : index
        %4 = memref.load %A[%3, %j] : memref<?x?xi32>
        %5 = arith.addi %2, %4 : i32
        %6 = arith.subi %j, %c.1 : index
        %7 = memref.load %A[%i, %6] : memref<?x?xi32>
        %8 = arith.subi %5, %7 : i32
        %9 = arith.addi %j, %c.1 : index
        %10 = memref.load %A[%i, %9] : memref<?x?xi32>
        %11 = arith.addi %8, %10 : i32
        memref.store %11, %B[%i, %j] : memref<?x?xi32>
      }
    }
    scf.for %j = %c.1 to %0 step %c.1 {
      %12 = arith.subi %n, %c.2 : index
      %13 = memref.load %B[%12, %j] : memref<?x?xi32>
      memref.store %13, %B[%0, %j] : memref<?x?xi32>
    }
    scf.for %i = %c.1 to %n step %c.1 {
      scf.for %j = %c.1 to %0 step %c.1 {
        %14 = memref.load %B[%i, %j] : memref<?x?xi32>
        memref.store %14, %A[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 3, 17, 67, 601]>
