// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/narrow-and-unsigned-counters.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/narrow-and-unsigned-counters.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/narrow-and-unsigned-counters.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/narrow-and-unsigned-counters.expected

// An unsigned 8-bit loop crosses 127, an 8-bit subscript wraps in mid-loop, and a range
// test is one unsigned compare. A wrong optimiser reads the bounds or the compare as
// signed, or treats the wrapping subscript as a straight line.

func.func @kernel_unsigned(%A: memref<?xi32>, %lo: i8, %hi: i8) {
  %c1_i8 = arith.constant 1 : i8
  scf.for unsigned %i = %lo to %hi step %c1_i8 : i8 {
    %0 = arith.index_castui %i : i8 to index
    %1 = memref.load %A[%0] : memref<?xi32>
    %2 = arith.extui %i : i8 to i32
    %3 = arith.addi %1, %2 : i32
    %4 = arith.index_castui %i : i8 to index
    memref.store %3, %A[%4] : memref<?xi32>
  }
  return
}

func.func @kernel_wrap(%A: memref<?xi32>, %n: i32) {
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %c5_i32 = arith.constant 5 : i32
  %c190_i32 = arith.constant 190 : i32
  %c3_i32 = arith.constant 3 : i32
  scf.for %i = %c0_i32 to %n step %c1_i32 : i32 {
    %0 = arith.muli %i, %c5_i32 : i32
    %1 = arith.addi %0, %c190_i32 : i32
    %2 = arith.trunci %1 : i32 to i8
    %k = arith.index_castui %2 : i8 to index
    %3 = memref.load %A[%k] : memref<?xi32>
    %4 = arith.muli %3, %c3_i32 : i32
    %5 = arith.addi %4, %i : i32
    memref.store %5, %A[%k] : memref<?xi32>
  }
  return
}

func.func @kernel_range(%A: memref<?xi32>, %n: i32) {
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %c9_i32 = arith.constant 9 : i32
  %c20_i32 = arith.constant 20 : i32
  scf.for %i = %c0_i32 to %n step %c1_i32 : i32 {
    %0 = arith.subi %i, %c9_i32 : i32
    %1 = arith.cmpi ult, %0, %c20_i32 : i32
    scf.if %1 {
      %2 = arith.index_cast %i : i32 to index
      %3 = memref.load %A[%2] : memref<?xi32>
      %4 = arith.subi %c0_i32, %3 : i32
      %5 = arith.index_cast %i : i32 to index
      memref.store %4, %A[%5] : memref<?xi32>
    }
  }
  return
}

func.func private @run(%lo: index, %hi: index) {
  %c1_i64 = arith.constant 1 : i64
  %c1500 = arith.constant 1500 : index
  %A = func.call @make_i32_1d(%c1_i64, %c1500) : (i64, index) -> memref<?xi32>
  %0 = arith.index_cast %lo : index to i8
  %1 = arith.index_cast %hi : index to i8
  func.call @kernel_unsigned(%A, %0, %1) : (memref<?xi32>, i8, i8) -> ()
  %2 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %2 : i64
  %3 = arith.index_cast %hi : index to i32
  func.call @kernel_wrap(%A, %3) : (memref<?xi32>, i32) -> ()
  %4 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %4 : i64
  %5 = arith.index_cast %hi : index to i32
  func.call @kernel_range(%A, %5) : (memref<?xi32>, i32) -> ()
  %6 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %6 : i64
  memref.dealloc %A : memref<?xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c100 = arith.constant 100 : index
  %c133 = arith.constant 133 : index
  %c120 = arith.constant 120 : index
  %c187 = arith.constant 187 : index
  %c130 = arith.constant 130 : index
  %c147 = arith.constant 147 : index
  %c200 = arith.constant 200 : index
  %c3 = arith.constant 3 : index
  %c250 = arith.constant 250 : index
  func.call @run(%c0, %c0) : (index, index) -> ()
  func.call @run(%c0, %c1) : (index, index) -> ()
  func.call @run(%c100, %c133) : (index, index) -> ()
  func.call @run(%c120, %c187) : (index, index) -> ()
  func.call @run(%c130, %c147) : (index, index) -> ()
  func.call @run(%c200, %c100) : (index, index) -> ()
  func.call @run(%c3, %c250) : (index, index) -> ()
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
