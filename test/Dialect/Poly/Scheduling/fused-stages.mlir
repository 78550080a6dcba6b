// RUN: polymlir-opt %s --polymlir-optimize="cpu=skylake-avx512 report=true" -o /dev/null 2>&1 \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// The first two nests become one body, which then shares strips with the third.
// CHECK-COUNT-3: loops i, i_2 and i_3 [Fused]{{.*}}[Tiled]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  %cst.2 = arith.constant 3 : i32
  scf.for %i = %c.0 to %n step %c.1 {
    scf.for %j = %c.0 to %n step %c.1 {
      %0 = memref.load %A[%i, %j] : memref<?x?xi32>
      %1 = arith.muli %0, %cst.2 : i32
      memref.store %1, %B[%i, %j] : memref<?x?xi32>
    }
  }
  scf.for %i = %c.0 to %n step %c.1 {
    scf.for %j = %c.0 to %n step %c.1 {
      %2 = memref.load %B[%i, %j] : memref<?x?xi32>
      %3 = arith.muli %2, %2 : i32
      memref.store %3, %C[%i, %j] : memref<?x?xi32>
    }
  }
  %4 = arith.subi %n, %c.1 : index
  scf.for %i = %c.1 to %4 step %c.1 {
    scf.for %j = %c.0 to %n step %c.1 {
      %5 = arith.subi %i, %c.1 : index
      %6 = memref.load %C[%5, %j] : memref<?x?xi32>
      %7 = arith.addi %i, %c.1 : index
      %8 = memref.load %C[%7, %j] : memref<?x?xi32>
      %9 = arith.subi %6, %8 : i32
      memref.store %9, %A[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 33, 83]>
