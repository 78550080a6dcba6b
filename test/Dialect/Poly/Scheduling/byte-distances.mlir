// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule=cpu=skylake-avx512 | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// The lanes follow the sum, for which CPUs have one instruction.
// CHECK: poly.loop vector(32)
// CHECK-NEXT: poly.run {{.*}}((i1) mod 32)] }"
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.32 = arith.constant 32 : index
  %c.1 = arith.constant 1 : index
  %0 = arith.subi %n, %c.32 : index
  scf.for %i = %c.0 to %0 step %c.1 {
    scf.for %k = %c.0 to %c.32 step %c.1 {
      %1 = memref.load %C[%c.0, %i] : memref<?x?xi32>
      %2 = arith.addi %i, %k : index
      %3 = memref.load %A[%c.0, %2] : memref<?x?xi32>
      %4 = arith.trunci %3 : i32 to i8
      %5 = arith.extui %4 : i8 to i32
      %6 = memref.load %B[%c.0, %k] : memref<?x?xi32>
      %7 = arith.trunci %6 : i32 to i8
      %8 = arith.extui %7 : i8 to i32
      %9 = arith.subi %5, %8 : i32
      %10 = math.absi %9 : i32
      %11 = arith.addi %1, %10 : i32
      memref.store %11, %C[%c.0, %i] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 33, 50, 160, 301]>
