// RUN: polymlir-opt %s --convert-loops-to-poly --poly-compress-strides \
// RUN:   | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// Pairs of columns read one element.
// CHECK: poly.read {{.*}} S0[i0, i1, i2] -> A{{.}}[(i0), (i1)]
// CHECK: poly.write {{.*}}[(i0), (2i1 + i2)]
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  %c.2 = arith.constant 2 : index
  scf.for %i = %c.0 to %n step %c.1 {
    scf.for %j = %c.0 to %n step %c.1 {
      %0 = arith.divsi %j, %c.2 : index
      %1 = memref.load %A[%i, %0] : memref<?x?xi32>
      %2 = arith.divsi %i, %c.2 : index
      %3 = memref.load %C[%2, %j] : memref<?x?xi32>
      %4 = arith.subi %1, %3 : i32
      memref.store %4, %B[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 15, 17, 67]>
