// RUN: %same-results | FileCheck %s --implicit-check-not=polymlir:

func.func private @sweep(%A: memref<?x?xi32>, %columns: index) {
  affine.for %i = 0 to 8 {
    affine.for %j = 1 to %columns {
      %0 = affine.load %A[%i, %j - 1] : memref<?x?xi32>
      %1 = affine.load %A[%i, %j] : memref<?x?xi32>
      %2 = arith.subi %0, %1 : i32
      affine.store %2, %A[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

func.func @main() {
  %c10 = arith.constant 10 : index
  %c11 = arith.constant 11 : index
  %c100 = arith.constant 100 : index
  %a = call @make(%c100) : (index) -> memref<?xi32>
  %A = call @square(%a, %c10) : (memref<?xi32>, index) -> memref<?x?xi32>
  // CHECK: polymlir: optimised
  call @sweep(%A, %c10) : (memref<?x?xi32>, index) -> ()
  // Each row now ends in the next, so the rows are not independent.
  // CHECK: polymlir: original
  call @sweep(%A, %c11) : (memref<?x?xi32>, index) -> ()
  call @show(%a) : (memref<?xi32>) -> ()
  memref.dealloc %a : memref<?xi32>
  return
}
