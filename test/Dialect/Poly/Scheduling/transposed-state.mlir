// RUN: polymlir-opt %s --polymlir-optimize="cpu=skylake-avx512 report=true" -o /dev/null 2>&1 \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// Each row is a filter with a state of its own, and only the rows can be lanes.
// CHECK: packed B, transposed [Packed]{{.*}}loop i by 16 [Vectorized]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  %cst.2 = arith.constant 3 : i32
  scf.for %i = %c.0 to %n step %c.1 {
    scf.for %t = %c.0 to %n step %c.1 {
      %0 = memref.load %A[%i, %t] : memref<?x?xi32>
      %2 = scf.for %k = %c.0 to %n step %c.1 iter_args(%v.1 = %0) -> (i32) {
        %3 = arith.muli %v.1, %cst.2 : i32
        %4 = memref.load %B[%i, %k] : memref<?x?xi32>
        %5 = arith.addi %3, %4 : i32
        memref.store %5, %B[%i, %k] : memref<?x?xi32>
        scf.yield %5 : i32
      }
      memref.store %2, %C[%i, %t] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 33, 83]>
