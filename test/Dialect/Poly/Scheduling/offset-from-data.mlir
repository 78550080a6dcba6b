// RUN: polymlir-opt %s --polymlir-optimize="cpu=skylake-avx512 report=true" -o /dev/null 2>&1 \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// The offsets run from 0 to 31, so calls take the vector version and the scalar one.
// CHECK: not raised: the access at line {{[0-9]+}} has an offset that changes with the outer loops
// CHECK: [Versioned]{{.*}}loop j by 16 [Vectorized]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  %cst.2 = arith.constant 31 : i32
  %cst.3 = arith.constant 3 : i32
  scf.for %i = %c.0 to %n step %c.1 {
    scf.for %j = %c.0 to %n step %c.1 {
      %0 = memref.load %B[%c.0, %i] : memref<?x?xi32>
      %1 = arith.andi %0, %cst.2 : i32
      %2 = arith.index_cast %j : index to i32
      %3 = arith.cmpi sle, %1, %2 : i32
      scf.if %3 {
        %4 = memref.load %A[%c.0, %j] : memref<?x?xi32>
        %5 = arith.muli %4, %cst.3 : i32
        %6 = memref.load %B[%c.0, %i] : memref<?x?xi32>
        %7 = arith.andi %6, %cst.2 : i32
        %8 = arith.subi %2, %7 : i32
        %9 = arith.index_cast %8 : i32 to index
        %10 = memref.load %A[%c.0, %9] : memref<?x?xi32>
        %11 = arith.addi %5, %10 : i32
        memref.store %11, %A[%c.0, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 33, 140, 200]>
