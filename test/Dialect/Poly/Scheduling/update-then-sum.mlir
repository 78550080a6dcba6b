// RUN: polymlir-opt %s --polymlir-optimize="cpu=skylake-avx512 report=true" -o /dev/null 2>&1 \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// CHECK: loops i and i_2 [Fused]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  %cst.2 = arith.constant 3 : i32
  scf.for %k = %c.0 to %n step %c.1 {
    scf.for %j = %c.0 to %n step %c.1 {
      scf.for %i = %c.0 to %n step %c.1 {
        %0 = memref.load %C[%k, %j] : memref<?x?xi32>
        %1 = arith.muli %0, %cst.2 : i32
        %2 = memref.load %B[%k, %i] : memref<?x?xi32>
        %3 = memref.load %A[%i, %j] : memref<?x?xi32>
        %4 = arith.muli %2, %3 : i32
        %5 = arith.addi %1, %4 : i32
        memref.store %5, %C[%k, %j] : memref<?x?xi32>
      }
      scf.for %i = %c.0 to %n step %c.1 {
        %6 = memref.load %A[%i, %j] : memref<?x?xi32>
        %7 = memref.load %B[%k, %i] : memref<?x?xi32>
        %8 = memref.load %C[%k, %j] : memref<?x?xi32>
        %9 = arith.muli %7, %8 : i32
        %10 = arith.subi %6, %9 : i32
        memref.store %10, %A[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 33, 83]>
