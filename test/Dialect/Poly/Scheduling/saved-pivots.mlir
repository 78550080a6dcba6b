// RUN: polymlir-opt %s --polymlir-optimize="cpu=skylake-avx512 report=true" -o /dev/null 2>&1 \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// Unlike a minimum, this update changes the pivot row and column, so both versions of each matter.
// CHECK: [DomainSplit]{{.*}}loop k by 64 [Tiled]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  scf.for %k = %c.0 to %n step %c.1 {
    scf.for %i = %c.0 to %n step %c.1 {
      scf.for %j = %c.0 to %n step %c.1 {
        %0 = memref.load %A[%i, %j] : memref<?x?xi32>
        %1 = memref.load %A[%i, %k] : memref<?x?xi32>
        %2 = memref.load %A[%k, %j] : memref<?x?xi32>
        %3 = arith.muli %1, %2 : i32
        %4 = arith.addi %0, %3 : i32
        memref.store %4, %A[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 65, 150]>
