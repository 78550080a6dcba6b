// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/collapse-other-index-use.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/collapse-other-index-use.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/collapse-other-index-use.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/collapse-other-index-use.expected

// The nests walk memory as i*m+j, but one also uses i*m alone and the other also uses j.
// A wrong optimiser collapses them into one loop without rebuilding those values, or
// multiplies two negative bounds into a positive trip count.

func.func @kernel_row_head(%A: memref<?xi32>, %B: memref<?xi32>, %n: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %m step %c1 {
      %0 = arith.muli %i, %m : index
      %1 = arith.addi %0, %j : index
      %2 = memref.load %A[%1] : memref<?xi32>
      %3 = arith.muli %i, %m : index
      %4 = memref.load %B[%3] : memref<?xi32>
      %5 = arith.addi %2, %4 : i32
      %6 = arith.muli %i, %m : index
      %7 = arith.addi %6, %j : index
      memref.store %5, %A[%7] : memref<?xi32>
    }
  }
  return
}

func.func @kernel_column(%A: memref<?xi32>, %n: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2_i32 = arith.constant 2 : i32
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %m step %c1 {
      %0 = arith.muli %i, %m : index
      %1 = arith.addi %0, %j : index
      %2 = memref.load %A[%1] : memref<?xi32>
      %3 = arith.muli %2, %c2_i32 : i32
      %4 = arith.index_cast %j : index to i32
      %5 = arith.addi %3, %4 : i32
      %6 = arith.muli %i, %m : index
      %7 = arith.addi %6, %j : index
      memref.store %5, %A[%7] : memref<?xi32>
    }
  }
  return
}

func.func @kernel_plain(%A: memref<?xi32>, %n: index, %m: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c9_i32 = arith.constant 9 : i32
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %m step %c1 {
      %0 = arith.muli %i, %m : index
      %1 = arith.addi %0, %j : index
      %2 = memref.load %A[%1] : memref<?xi32>
      %3 = arith.subi %2, %c9_i32 : i32
      %4 = arith.muli %i, %m : index
      %5 = arith.addi %4, %j : index
      memref.store %3, %A[%5] : memref<?xi32>
    }
  }
  return
}

func.func private @run(%n: index, %m: index) {
  %c1_i64 = arith.constant 1 : i64
  %c140 = arith.constant 140 : index
  %c2_i64 = arith.constant 2 : i64
  %A = func.call @make_i32_1d(%c1_i64, %c140) : (i64, index) -> memref<?xi32>
  %B = func.call @make_i32_1d(%c2_i64, %c140) : (i64, index) -> memref<?xi32>
  func.call @kernel_row_head(%A, %B, %n, %m) : (memref<?xi32>, memref<?xi32>, index, index) -> ()
  %0 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %0 : i64
  func.call @kernel_column(%A, %n, %m) : (memref<?xi32>, index, index) -> ()
  %1 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %1 : i64
  func.call @kernel_plain(%A, %n, %m) : (memref<?xi32>, index, index) -> ()
  %2 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %2 : i64
  memref.dealloc %A : memref<?xi32>
  memref.dealloc %B : memref<?xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %cm3 = arith.constant -3 : index
  %cm5 = arith.constant -5 : index
  %c1 = arith.constant 1 : index
  %c17 = arith.constant 17 : index
  %c33 = arith.constant 33 : index
  %c3 = arith.constant 3 : index
  %c2 = arith.constant 2 : index
  %c67 = arith.constant 67 : index
  func.call @run(%c0, %c0) : (index, index) -> ()
  func.call @run(%c0, %c7) : (index, index) -> ()
  func.call @run(%c7, %c0) : (index, index) -> ()
  func.call @run(%cm3, %cm5) : (index, index) -> ()
  func.call @run(%c1, %c1) : (index, index) -> ()
  func.call @run(%c7, %c17) : (index, index) -> ()
  func.call @run(%c33, %c3) : (index, index) -> ()
  func.call @run(%c2, %c67) : (index, index) -> ()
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
