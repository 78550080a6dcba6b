// Calls a kernel at several sizes, and prints a hash of the bits of each array.
// The arrays have room for subscripts up to n + 3.

func.func @fill(%size: index, %seed: i64) -> memref<?xf64> attributes {polymlir.skip} {
  %array = memref.alloc(%size) : memref<?xf64>
  %step = arith.constant 37 : i64
  %period = arith.constant 101 : i64
  %middle = arith.constant 50.5 : f64
  %scale = arith.constant 29.0 : f64
  affine.for %i = 0 to %size {
    %0 = arith.index_cast %i : index to i64
    %1 = arith.muli %0, %step : i64
    %2 = arith.addi %1, %seed : i64
    %3 = arith.remui %2, %period : i64
    %4 = arith.sitofp %3 : i64 to f64
    %5 = arith.subf %4, %middle : f64
    %6 = arith.divf %5, %scale : f64
    affine.store %6, %array[%i] : memref<?xf64>
  }
  return %array : memref<?xf64>
}

func.func @printHash(%size: index, %array: memref<?xf64>) attributes {polymlir.skip} {
  %prime = arith.constant 1099511628211 : i64
  %hash = affine.for %i = 0 to %size iter_args(%h = %prime) -> i64 {
    %0 = affine.load %array[%i] : memref<?xf64>
    %1 = arith.bitcast %0 : f64 to i64
    %2 = arith.muli %h, %prime : i64
    %3 = arith.addi %1, %2 : i64
    affine.yield %3 : i64
  }
  vector.print %hash : i64
  memref.dealloc %array : memref<?xf64>
  return
}

func.func @exercise(%kernel: (index, !matrix, !vector, !vector) -> ()) attributes {polymlir.skip} {
  %seed0 = arith.constant 3 : i64
  %seed1 = arith.constant 14 : i64
  %seed2 = arith.constant 59 : i64
  affine.for %round = 0 to 4 {
    %n = arith.muli %round, %round : index
    %c4 = arith.constant 4 : index
    %length = arith.addi %n, %c4 : index
    %area = arith.muli %length, %length : index
    %flat = func.call @fill(%area, %seed0) : (index, i64) -> !vector
    %x = func.call @fill(%length, %seed1) : (index, i64) -> !vector
    %y = func.call @fill(%length, %seed2) : (index, i64) -> !vector
    %a = memref.reinterpret_cast %flat to offset: [0], sizes: [%length, %length],
        strides: [%length, 1] : !vector to !matrix
    func.call_indirect %kernel(%n, %a, %x, %y) : (index, !matrix, !vector, !vector) -> ()
    func.call @printHash(%area, %flat) : (index, !vector) -> ()
    func.call @printHash(%length, %x) : (index, !vector) -> ()
    func.call @printHash(%length, %y) : (index, !vector) -> ()
  }
  return
}
