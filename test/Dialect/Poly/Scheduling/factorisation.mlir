// RUN: polymlir-opt %s --convert-loops-to-poly --poly-schedule="cpu=skylake-avx512" | FileCheck %s
// RUN: %same-results | FileCheck %s --check-prefix=GUARD

// Away from the pivot block, elimination is a product.
// CHECK: [DomainSplit]{{.*}}loop k by 192 [Tiled]{{.*}}loop k by 24 [Tiled]{{.*}}[Packed]{{.*}}[UnrolledAndJammed]
func.func @kernel(%n: index, %A: memref<?x?xi32>, %B: memref<?x?xi32>, %C: memref<?x?xi32>) {
  affine.for %k = 0 to %n {
    affine.for %i = affine_map<(d) -> (d+1)>(%k) to %n {
      affine.for %j = affine_map<(d) -> (d+1)>(%k) to %n {
        %1 = affine.load %A[%i, %j] : memref<?x?xi32>
        %2 = affine.load %A[%i, %k] : memref<?x?xi32>
        %3 = affine.load %A[%k, %j] : memref<?x?xi32>
        %4 = arith.muli %2, %3 : i32
        %5 = arith.subi %1, %4 : i32
        affine.store %5, %A[%i, %j] : memref<?x?xi32>
      }
    }
  }
  return
}

// GUARD-COUNT-4: polymlir: optimised
memref.global "private" constant @sizes : memref<5xindex> = dense<[0, 1, 17, 67, 251]>
