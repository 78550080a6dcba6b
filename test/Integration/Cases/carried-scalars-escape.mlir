// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/carried-scalars-escape.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/carried-scalars-escape.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/carried-scalars-escape.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/carried-scalars-escape.expected

// Two carried values trade places on every iteration and leave the loop, as does the
// last index. A wrong optimiser updates them one after the other instead of together,
// or computes the last index as n-1 even when the loop never runs.

func.func @kernel(%A: memref<?xi32>, %B: memref<?xi32>, %n: index) -> (i32, i32, index) {
  %c5_i32 = arith.constant 5 : i32
  %cm3_i32 = arith.constant -3 : i32
  %cm7 = arith.constant -7 : index
  %c3_i32 = arith.constant 3 : i32
  %prev_1, %cur_1, %last_1 = affine.for %i = 0 to %n iter_args(%prev = %c5_i32, %cur = %cm3_i32, %last = %cm7) -> (i32, i32, index) {
    affine.store %prev, %B[%i] : memref<?xi32>
    %0 = arith.muli %prev, %c3_i32 : i32
    %1 = affine.load %A[%i] : memref<?xi32>
    %t = arith.addi %0, %1 : i32
    affine.yield %cur, %t, %i : i32, i32, index
  }
  return %prev_1, %cur_1, %last_1 : i32, i32, index
}

func.func @kernel_cell(%A: memref<?xi32>, %B: memref<?xi32>, %n: index) -> i32 {
  %c11_i32 = arith.constant 11 : i32
  %c0_i32 = arith.constant 0 : i32
  %c = memref.alloca() : memref<i32>
  affine.store %c11_i32, %c[] : memref<i32>
  affine.for %i = 0 to %n {
    %0 = affine.load %B[%i] : memref<?xi32>
    %1 = affine.load %c[] : memref<i32>
    %2 = arith.addi %0, %1 : i32
    affine.store %2, %B[%i] : memref<?xi32>
    %3 = affine.load %A[%i] : memref<?xi32>
    %4 = arith.cmpi sgt, %3, %c0_i32 : i32
    scf.if %4 {
      %5 = affine.load %A[%i] : memref<?xi32>
      affine.store %5, %c[] : memref<i32>
    }
  }
  %6 = affine.load %c[] : memref<i32>
  return %6 : i32
}

func.func private @run(%n: index) {
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %A = func.call @make_i32_1d(%c1_i64, %n) : (i64, index) -> memref<?xi32>
  %B = func.call @make_i32_1d(%c2_i64, %n) : (i64, index) -> memref<?xi32>
  %p, %q, %l = func.call @kernel(%A, %B, %n) : (memref<?xi32>, memref<?xi32>, index) -> (i32, i32, index)
  vector.print %p : i32
  vector.print %q : i32
  %0 = arith.index_cast %l : index to i64
  vector.print %0 : i64
  %1 = func.call @checksum_i32_1d(%B) : (memref<?xi32>) -> i64
  vector.print %1 : i64
  %2 = func.call @kernel_cell(%A, %B, %n) : (memref<?xi32>, memref<?xi32>, index) -> i32
  vector.print %2 : i32
  %3 = func.call @checksum_i32_1d(%B) : (memref<?xi32>) -> i64
  vector.print %3 : i64
  memref.dealloc %A : memref<?xi32>
  memref.dealloc %B : memref<?xi32>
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
