// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/accumulator-target-still-live.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/accumulator-target-still-live.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/accumulator-target-still-live.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/accumulator-target-still-live.expected

// A running sum ends up in X[i], but the old X[i] is still read while the sum is being
// built. A wrong optimiser keeps the running sum in X[i] and destroys the old value.
// The second kernel has the same shape, and is safe only when its arguments differ.

func.func @kernel_in_place(%M: memref<?x?xi32>, %X: memref<?xi32>, %n: index) {
  %c0_i32 = arith.constant 0 : i32
  affine.for %i = 0 to %n {
    %s_2 = affine.for %j = 0 to %n iter_args(%s = %c0_i32) -> (i32) {
      %0 = affine.load %M[%i, %j] : memref<?x?xi32>
      %1 = affine.load %X[%j] : memref<?xi32>
      %2 = arith.muli %0, %1 : i32
      %s_1 = arith.addi %s, %2 : i32
      affine.yield %s_1 : i32
    }
    affine.store %s_2, %X[%i] : memref<?xi32>
  }
  return
}

func.func @kernel_out_of_place(%M: memref<?x?xi32>, %X: memref<?xi32>, %Y: memref<?xi32>, %n: index) {
  %c1_i32 = arith.constant 1 : i32
  affine.for %i = 0 to %n {
    %t_2 = affine.for %j = 0 to %n iter_args(%t = %c1_i32) -> (i32) {
      %0 = affine.load %M[%j, %i] : memref<?x?xi32>
      %1 = affine.load %X[%j] : memref<?xi32>
      %2 = arith.muli %0, %1 : i32
      %t_1 = arith.addi %t, %2 : i32
      affine.yield %t_1 : i32
    }
    affine.store %t_2, %Y[%i] : memref<?xi32>
  }
  return
}

func.func private @run(%n: index) {
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %c3_i64 = arith.constant 3 : i64
  %M = func.call @make_i32_2d(%c1_i64, %n, %n) : (i64, index, index) -> memref<?x?xi32>
  %X = func.call @make_i32_1d(%c2_i64, %n) : (i64, index) -> memref<?xi32>
  %Y = func.call @make_i32_1d(%c3_i64, %n) : (i64, index) -> memref<?xi32>
  func.call @kernel_out_of_place(%M, %X, %Y, %n) : (memref<?x?xi32>, memref<?xi32>, memref<?xi32>, index) -> ()
  %0 = func.call @checksum_i32_1d(%Y) : (memref<?xi32>) -> i64
  vector.print %0 : i64
  func.call @kernel_out_of_place(%M, %Y, %Y, %n) : (memref<?x?xi32>, memref<?xi32>, memref<?xi32>, index) -> ()
  %1 = func.call @checksum_i32_1d(%Y) : (memref<?xi32>) -> i64
  vector.print %1 : i64
  func.call @kernel_in_place(%M, %X, %n) : (memref<?x?xi32>, memref<?xi32>, index) -> ()
  %2 = func.call @checksum_i32_1d(%X) : (memref<?xi32>) -> i64
  vector.print %2 : i64
  memref.dealloc %M : memref<?x?xi32>
  memref.dealloc %X : memref<?xi32>
  memref.dealloc %Y : memref<?xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %c17 = arith.constant 17 : index
  %c33 = arith.constant 33 : index
  %c67 = arith.constant 67 : index
  func.call @run(%c0) : (index) -> ()
  func.call @run(%c1) : (index) -> ()
  func.call @run(%c2) : (index) -> ()
  func.call @run(%c7) : (index) -> ()
  func.call @run(%c17) : (index) -> ()
  func.call @run(%c33) : (index) -> ()
  func.call @run(%c67) : (index) -> ()
  return
}

func.func private @make_i32_2d(%seed: i64, %n: index, %m: index) -> memref<?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c977_i64 = arith.constant 977 : i64
  %c2654435761_i64 = arith.constant 2654435761 : i64
  %c15_i64 = arith.constant 15 : i64
  %c40503_i64 = arith.constant 40503 : i64
  %c9_i64 = arith.constant 9 : i64
  %c16777215_i64 = arith.constant 16777215 : i64
  %c199_i64 = arith.constant 199 : i64
  %c99_i32 = arith.constant 99 : i32
  %A = memref.alloc(%n, %m) : memref<?x?xi32>
  %0 = arith.muli %n, %m : index
  scf.for %k = %c0 to %0 step %c1 {
    %1 = arith.index_cast %k : index to i64
    %2 = arith.muli %seed, %c977_i64 : i64
    %3 = arith.addi %1, %2 : i64
    %x = arith.muli %3, %c2654435761_i64 : i64
    %4 = arith.shrui %x, %c15_i64 : i64
    %5 = arith.xori %x, %4 : i64
    %6 = arith.muli %5, %c40503_i64 : i64
    %7 = arith.shrui %6, %c9_i64 : i64
    %h = arith.andi %7, %c16777215_i64 : i64
    %8 = arith.remui %h, %c199_i64 : i64
    %9 = arith.trunci %8 : i64 to i32
    %10 = arith.subi %9, %c99_i32 : i32
    %11 = arith.divui %k, %m : index
    %12 = arith.remui %k, %m : index
    memref.store %10, %A[%11, %12] : memref<?x?xi32>
  }
  return %A : memref<?x?xi32>
}

func.func private @make_i32_1d(%seed: i64, %n: index) -> memref<?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c977_i64 = arith.constant 977 : i64
  %c2654435761_i64 = arith.constant 2654435761 : i64
  %c15_i64 = arith.constant 15 : i64
  %c40503_i64 = arith.constant 40503 : i64
  %c9_i64 = arith.constant 9 : i64
  %c16777215_i64 = arith.constant 16777215 : i64
  %c199_i64 = arith.constant 199 : i64
  %c99_i32 = arith.constant 99 : i32
  %A = memref.alloc(%n) : memref<?xi32>
  scf.for %k = %c0 to %n step %c1 {
    %0 = arith.index_cast %k : index to i64
    %1 = arith.muli %seed, %c977_i64 : i64
    %2 = arith.addi %0, %1 : i64
    %x = arith.muli %2, %c2654435761_i64 : i64
    %3 = arith.shrui %x, %c15_i64 : i64
    %4 = arith.xori %x, %3 : i64
    %5 = arith.muli %4, %c40503_i64 : i64
    %6 = arith.shrui %5, %c9_i64 : i64
    %h = arith.andi %6, %c16777215_i64 : i64
    %7 = arith.remui %h, %c199_i64 : i64
    %8 = arith.trunci %7 : i64 to i32
    %9 = arith.subi %8, %c99_i32 : i32
    memref.store %9, %A[%k] : memref<?xi32>
  }
  return %A : memref<?xi32>
}

func.func private @checksum_i32_1d(%A: memref<?xi32>) -> i64 {
  %c0 = arith.constant 0 : index
  %c17_i64 = arith.constant 17 : i64
  %c1 = arith.constant 1 : index
  %c29_i64 = arith.constant 29 : i64
  %c1000003_i64 = arith.constant 1000003 : i64
  %n = memref.dim %A, %c0 : memref<?xi32>
  %h_2 = scf.for %k = %c0 to %n step %c1 iter_args(%h = %c17_i64) -> (i64) {
    %0 = arith.shrui %h, %c29_i64 : i64
    %1 = arith.xori %h, %0 : i64
    %2 = arith.muli %1, %c1000003_i64 : i64
    %3 = memref.load %A[%k] : memref<?xi32>
    %4 = arith.extsi %3 : i32 to i64
    %h_1 = arith.addi %2, %4 : i64
    scf.yield %h_1 : i64
  }
  return %h_2 : i64
}
