// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// One of the three tables could be filled a row at a time, but the others could not.
// CHECK: [Skewed]{{.*}}vectorised loop i by 16 [Vectorized]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.1 = arith.constant 1 : index
  %cst.1 = arith.constant 1 : i32
  %cst.2 = arith.constant 4 : i32
  %cst.3 = arith.constant 2 : i32
  scf.for %i = %c.1 to %n step %c.1 {
    scf.for %j = %c.1 to %n step %c.1 {
      %0 = arith.subi %j, %c.1 : index
      %1 = memref.load %B[%i, %0] : memref<?x?xi32>
      %2 = arith.subi %1, %cst.1 : i32
      %3 = memref.load %A[%i, %0] : memref<?x?xi32>
      %4 = arith.subi %3, %cst.2 : i32
      %5 = arith.maxsi %2, %4 : i32
      memref.store %5, %B[%i, %j] : memref<?x?xi32>
      %6 = arith.subi %i, %c.1 : index
      %7 = memref.load %C[%6, %j] : memref<?x?xi32>
      %8 = arith.subi %7, %cst.1 : i32
      %9 = memref.load %A[%6, %j] : memref<?x?xi32>
      %10 = arith.subi %9, %cst.2 : i32
      %11 = arith.maxsi %8, %10 : i32
      memref.store %11, %C[%i, %j] : memref<?x?xi32>
      %12 = memref.load %A[%6, %0] : memref<?x?xi32>
      %13 = arith.addi %12, %cst.3 : i32
      %14 = memref.load %B[%i, %j] : memref<?x?xi32>
      %15 = arith.maxsi %13, %14 : i32
      %16 = memref.load %C[%i, %j] : memref<?x?xi32>
      %17 = arith.maxsi %15, %16 : i32
      memref.store %17, %A[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[1, 2, 17, 67, 131]>
