// isl drops the floor of i / 5 in the piece where 5 divides i, and the verifier refused that.
// RUN: %same-results | FileCheck %s
// CHECK: polymlir: optimised

func.func @kernel(%A: memref<?x?xi32>, %B: memref<?xi32>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c8 = arith.constant 8 : index
  affine.for %i = 0 to %n {
    %row = arith.divsi %i, %c5 : index
    %rest = arith.remsi %i, %c5 : index
    %isFirst = arith.cmpi eq, %rest, %c0 : index
    %other = arith.addi %rest, %c1 : index
    %column = arith.select %isFirst, %c8, %other : index
    %0 = memref.load %A[%row, %column] : memref<?x?xi32>
    %1 = affine.load %B[%i] : memref<?xi32>
    %2 = arith.addi %0, %1 : i32
    memref.store %2, %A[%row, %column] : memref<?x?xi32>
    affine.store %0, %B[%i] : memref<?xi32>
  }
  return
}

func.func @main() {
  %side = arith.constant 10 : index
  %size = arith.constant 100 : index
  %n = arith.constant 47 : index
  %A = func.call @make(%size) : (index) -> memref<?xi32>
  %B = func.call @make(%size) : (index) -> memref<?xi32>
  %square = func.call @square(%A, %side) : (memref<?xi32>, index) -> memref<?x?xi32>
  func.call @kernel(%square, %B, %n) : (memref<?x?xi32>, memref<?xi32>, index) -> ()
  func.call @show(%A) : (memref<?xi32>) -> ()
  func.call @show(%B) : (memref<?xi32>) -> ()
  return
}
