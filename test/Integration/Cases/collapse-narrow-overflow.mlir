// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/collapse-narrow-overflow.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/collapse-narrow-overflow.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/collapse-narrow-overflow.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/collapse-narrow-overflow.expected

// The counters and the subscript i*m+j are 8 bits wide, and n*m does not always fit.
// A wrong optimiser collapses the nest with an 8-bit trip count and runs too few
// iterations, or widens the counter and loses the wrap of the subscript.

func.func @kernel(%A: memref<?xi32>, %n: i8, %m: i8) {
  %c0_i8 = arith.constant 0 : i8
  %c1_i8 = arith.constant 1 : i8
  %c3_i32 = arith.constant 3 : i32
  %c1_i32 = arith.constant 1 : i32
  scf.for %i = %c0_i8 to %n step %c1_i8 : i8 {
    scf.for %j = %c0_i8 to %m step %c1_i8 : i8 {
      %0 = arith.muli %i, %m : i8
      %1 = arith.addi %0, %j : i8
      %k = arith.index_castui %1 : i8 to index
      %2 = memref.load %A[%k] : memref<?xi32>
      %3 = arith.muli %2, %c3_i32 : i32
      %4 = arith.addi %3, %c1_i32 : i32
      memref.store %4, %A[%k] : memref<?xi32>
    }
  }
  return
}

func.func private @run(%n: i8, %m: i8) {
  %c1_i64 = arith.constant 1 : i64
  %c600 = arith.constant 600 : index
  %A = func.call @make_i32_1d(%c1_i64, %c600) : (i64, index) -> memref<?xi32>
  func.call @kernel(%A, %n, %m) : (memref<?xi32>, i8, i8) -> ()
  %0 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %0 : i64
  memref.dealloc %A : memref<?xi32>
  return
}

func.func @main() {
  %c0_i8 = arith.constant 0 : i8
  %c5_i8 = arith.constant 5 : i8
  %c1_i8 = arith.constant 1 : i8
  %c7_i8 = arith.constant 7 : i8
  %c17_i8 = arith.constant 17 : i8
  %c16_i8 = arith.constant 16 : i8
  %c8_i8 = arith.constant 8 : i8
  %c33_i8 = arith.constant 33 : i8
  %c67_i8 = arith.constant 67 : i8
  func.call @run(%c0_i8, %c5_i8) : (i8, i8) -> ()
  func.call @run(%c1_i8, %c1_i8) : (i8, i8) -> ()
  func.call @run(%c7_i8, %c17_i8) : (i8, i8) -> ()
  func.call @run(%c16_i8, %c8_i8) : (i8, i8) -> ()
  func.call @run(%c16_i8, %c16_i8) : (i8, i8) -> ()
  func.call @run(%c17_i8, %c33_i8) : (i8, i8) -> ()
  func.call @run(%c67_i8, %c7_i8) : (i8, i8) -> ()
  return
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
