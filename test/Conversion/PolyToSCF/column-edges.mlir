// RUN: polymlir-opt %s --polymlir-optimize=cpu=skylake-avx512 | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// A tile is three vectors wide. At its edges, a loop works on one column of them.
// CHECK: = scf.for {{.*}} -> ({{(vector<16xi32>, ){23}vector<16xi32>}})
// CHECK: = scf.for {{.*}} -> ({{(vector<16xi32>, ){7}vector<16xi32>}})
func.func @kernel(%n: index,
    %A: memref<?x?xi32>,
    %B: memref<?x?xi32>,
    %C: memref<?x?xi32>) {
  %c.0 = arith.constant 0 : index
  %c.1 = arith.constant 1 : index
  %cst.2 = arith.constant 3 : i32
  scf.for %i = %c.0 to %n step %c.1 {
    scf.for %j = %c.0 to %n step %c.1 {
      scf.for %k = %c.0 to %n step %c.1 {
        %0 = memref.load %C[%i, %j] : memref<?x?xi32>
        %1 = arith.muli %0, %cst.2 : i32
        %2 = memref.load %A[%i, %k] : memref<?x?xi32>
        %3 = memref.load %B[%k, %j] : memref<?x?xi32>
        %4 = arith.muli %2, %3 : i32
        %5 = arith.addi %1, %4 : i32
        memref.store %5, %C[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-5: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 17, 49, 83]>
