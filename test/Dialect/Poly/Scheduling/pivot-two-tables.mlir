// RUN: polymlir-opt %s --convert-loops-to-poly --poly-map-scalars --poly-schedule="cpu=skylake-avx512" \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// Statements under one condition are split together.
// CHECK: [DomainSplit]{{.*}}loop j by 16 [Vectorized]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  scf.for %k = %c.0 to %n step %c.1 {
    scf.for %i = %c.0 to %n step %c.1 {
      scf.for %j = %c.0 to %n step %c.1 {
        %0 = memref.load %A[%i, %k] : memref<?x?xi32>
        %1 = memref.load %A[%k, %j] : memref<?x?xi32>
        %2 = arith.addi %0, %1 : i32
        %3 = memref.load %A[%i, %j] : memref<?x?xi32>
        %4 = arith.cmpi slt, %2, %3 : i32
        scf.if %4 {
          %5 = memref.load %A[%i, %k] : memref<?x?xi32>
          %6 = memref.load %A[%k, %j] : memref<?x?xi32>
          %7 = arith.addi %5, %6 : i32
          memref.store %7, %A[%i, %j] : memref<?x?xi32>
          %8 = memref.load %B[%k, %j] : memref<?x?xi32>
          memref.store %8, %B[%i, %j] : memref<?x?xi32>
        }
      }
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 17, 67]>
