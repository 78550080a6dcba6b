// RUN: polymlir-opt %s --polymlir-optimize="cpu=skylake-avx512 report=true" -o /dev/null 2>&1 \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// CHECK: [DomainSplit]{{.*}}[Fused]{{.*}}[Tiled]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  %cst.2 = arith.constant 3 : i32
  scf.for %i = %c.0 to %n step %c.1 {
    scf.for %j = %c.0 to %n step %c.1 {
      %0 = arith.addi %i, %n : index
      %1 = arith.subi %0, %c.1 : index
      %2 = arith.remsi %1, %n : index
      %3 = memref.load %A[%2, %j] : memref<?x?xi32>
      %4 = arith.addi %i, %c.1 : index
      %5 = arith.remsi %4, %n : index
      %6 = memref.load %A[%5, %j] : memref<?x?xi32>
      %7 = arith.subi %3, %6 : i32
      memref.store %7, %B[%i, %j] : memref<?x?xi32>
    }
  }
  scf.for %i = %c.0 to %n step %c.1 {
    scf.for %j = %c.0 to %n step %c.1 {
      %8 = memref.load %B[%i, %j] : memref<?x?xi32>
      %9 = arith.muli %8, %cst.2 : i32
      memref.store %9, %A[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 33, 83]>
