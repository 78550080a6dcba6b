// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/parallel-reduce.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/parallel-reduce.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/parallel-reduce.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/parallel-reduce.expected

// A two-dimensional parallel loop with a step of 2 reduces a sum and a maximum, from
// initial values that are not neutral. A wrong optimiser adds the initial value once
// per chunk, drops it, or loses the partial tile at the edge.

func.func @kernel(%A: memref<?x?xi32>, %B: memref<?x?xi32>, %n: index, %m: index, %init: i32) -> (i32, i32) {
  %cm50_i32 = arith.constant -50 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c100_i32 = arith.constant 100 : i32
  %s, %top = scf.parallel (%i, %j) = (%c0, %c1) to (%n, %m) step (%c1, %c2) init (%init, %cm50_i32) -> (i32, i32) {
    %x = memref.load %A[%i, %j] : memref<?x?xi32>
    %0 = arith.muli %x, %x : i32
    memref.store %0, %B[%i, %j] : memref<?x?xi32>
    %1 = arith.addi %i, %c1 : index
    %2 = arith.index_cast %1 : index to i32
    %3 = arith.muli %x, %2 : i32
    %4 = arith.subi %x, %c100_i32 : i32
    scf.reduce(%3, %4 : i32, i32) {
    ^bb0(%lhs: i32, %rhs: i32):
      %5 = arith.addi %lhs, %rhs : i32
      scf.reduce.return %5 : i32
    }, {
    ^bb0(%lhs_1: i32, %rhs_1: i32):
      %6 = arith.maxsi %lhs_1, %rhs_1 : i32
      scf.reduce.return %6 : i32
    }
  }
  return %s, %top : i32, i32
}

func.func private @run(%n: index, %m: index) {
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %c1000_i32 = arith.constant 1000 : i32
  %A = func.call @make_i32_2d(%c1_i64, %n, %m) : (i64, index, index) -> memref<?x?xi32>
  %B = func.call @make_i32_2d(%c2_i64, %n, %m) : (i64, index, index) -> memref<?x?xi32>
  %s, %t = func.call @kernel(%A, %B, %n, %m, %c1000_i32) : (memref<?x?xi32>, memref<?x?xi32>, index, index, i32) -> (i32, i32)
  vector.print %s : i32
  vector.print %t : i32
  %0 = func.call @checksum_i32_2d(%B) : (memref<?x?xi32>) -> i64
  vector.print %0 : i64
  memref.dealloc %A : memref<?x?xi32>
  memref.dealloc %B : memref<?x?xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %c1 = arith.constant 1 : index
  %c17 = arith.constant 17 : index
  %c33 = arith.constant 33 : index
  %c67 = arith.constant 67 : index
  %c5 = arith.constant 5 : index
  func.call @run(%c0, %c0) : (index, index) -> ()
  func.call @run(%c0, %c7) : (index, index) -> ()
  func.call @run(%c1, %c1) : (index, index) -> ()
  func.call @run(%c7, %c17) : (index, index) -> ()
  func.call @run(%c17, %c7) : (index, index) -> ()
  func.call @run(%c33, %c33) : (index, index) -> ()
  func.call @run(%c67, %c5) : (index, index) -> ()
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

func.func private @checksum_i32_2d(%A: memref<?x?xi32>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c17_i64 = arith.constant 17 : i64
  %c29_i64 = arith.constant 29 : i64
  %c1000003_i64 = arith.constant 1000003 : i64
  %n = memref.dim %A, %c0 : memref<?x?xi32>
  %m = memref.dim %A, %c1 : memref<?x?xi32>
  %0 = arith.muli %n, %m : index
  %h_2 = scf.for %k = %c0 to %0 step %c1 iter_args(%h = %c17_i64) -> (i64) {
    %1 = arith.shrui %h, %c29_i64 : i64
    %2 = arith.xori %h, %1 : i64
    %3 = arith.muli %2, %c1000003_i64 : i64
    %4 = arith.divui %k, %m : index
    %5 = arith.remui %k, %m : index
    %6 = memref.load %A[%4, %5] : memref<?x?xi32>
    %7 = arith.extsi %6 : i32 to i64
    %h_1 = arith.addi %3, %7 : i64
    scf.yield %h_1 : i64
  }
  return %h_2 : i64
}
