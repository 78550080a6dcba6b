// Appended to execution tests: buffers with known contents, and their hashes.

func.func private @make(%n: index) -> memref<?xi32> attributes {polymlir.skip} {
  %factor = arith.constant 40503 : i32
  %modulus = arith.constant 1009 : i32
  %A = memref.alloc(%n) : memref<?xi32>
  affine.for %i = 0 to %n {
    %0 = arith.index_cast %i : index to i32
    %1 = arith.muli %0, %factor : i32
    %2 = arith.remui %1, %modulus : i32
    affine.store %2, %A[%i] : memref<?xi32>
  }
  return %A : memref<?xi32>
}

func.func private @show(%A: memref<?xi32>) attributes {polymlir.skip} {
  %c0 = arith.constant 0 : index
  %start = arith.constant 17 : i64
  %factor = arith.constant 1000003 : i64
  %n = memref.dim %A, %c0 : memref<?xi32>
  %hash = affine.for %i = 0 to %n iter_args(%h = %start) -> i64 {
    %0 = affine.load %A[%i] : memref<?xi32>
    %1 = arith.extsi %0 : i32 to i64
    %2 = arith.muli %h, %factor : i64
    %3 = arith.addi %1, %2 : i64
    affine.yield %3 : i64
  }
  vector.print %hash : i64
  return
}

func.func private @square(%A: memref<?xi32>, %n: index) -> memref<?x?xi32> {
  %0 = memref.expand_shape %A [[0, 1]] output_shape [%n, %n] : memref<?xi32> into memref<?x?xi32>
  return %0 : memref<?x?xi32>
}
