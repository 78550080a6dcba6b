// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/steps-and-negative-bounds.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/steps-and-negative-bounds.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/steps-and-negative-bounds.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/steps-and-negative-bounds.expected

// The loops start below zero, step by 3 or by a run-time amount, and use floor division
// and modulo of negative indices. A wrong optimiser drops the last partial step, touches
// the elements between steps, or rounds the subscripts towards zero.

func.func @kernel_step(%A: memref<?xi32>, %lo: index, %hi: index) {
  %c2_i32 = arith.constant 2 : i32
  %c1_i32 = arith.constant 1 : i32
  affine.for %i = %lo to %hi step 3 {
    %0 = affine.load %A[%i + 40] : memref<?xi32>
    %1 = arith.muli %0, %c2_i32 : i32
    %2 = arith.addi %1, %c1_i32 : i32
    affine.store %2, %A[%i + 40] : memref<?xi32>
  }
  return
}

func.func @kernel_floor(%A: memref<?xi32>, %B: memref<?xi32>, %lo: index, %hi: index) {
  affine.for %i = %lo to %hi {
    %0 = affine.load %B[%i floordiv 4 + 20] : memref<?xi32>
    %1 = affine.load %B[%i mod 5 + 8] : memref<?xi32>
    %2 = arith.subi %0, %1 : i32
    affine.store %2, %A[%i + 40] : memref<?xi32>
  }
  return
}

func.func @kernel_dynamic(%lo: index, %hi: index, %st: index) -> index {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %s_2 = scf.for %i = %lo to %hi step %st iter_args(%s = %c0) -> (index) {
    %0 = arith.muli %s, %c3 : index
    %s_1 = arith.addi %0, %i : index
    scf.yield %s_1 : index
  }
  return %s_2 : index
}

func.func private @run(%lo: index, %hi: index) {
  %c1_i64 = arith.constant 1 : i64
  %c120 = arith.constant 120 : index
  %c2_i64 = arith.constant 2 : i64
  %c50 = arith.constant 50 : index
  %c7 = arith.constant 7 : index
  %A = func.call @make_i32_1d(%c1_i64, %c120) : (i64, index) -> memref<?xi32>
  %B = func.call @make_i32_1d(%c2_i64, %c50) : (i64, index) -> memref<?xi32>
  func.call @kernel_step(%A, %lo, %hi) : (memref<?xi32>, index, index) -> ()
  %0 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %0 : i64
  func.call @kernel_floor(%A, %B, %lo, %hi) : (memref<?xi32>, memref<?xi32>, index, index) -> ()
  %1 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %1 : i64
  %2 = func.call @kernel_dynamic(%lo, %hi, %c7) : (index, index, index) -> index
  %3 = arith.index_cast %2 : index to i64
  vector.print %3 : i64
  memref.dealloc %A : memref<?xi32>
  memref.dealloc %B : memref<?xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c5 = arith.constant 5 : index
  %cm4 = arith.constant -4 : index
  %cm1 = arith.constant -1 : index
  %cm7 = arith.constant -7 : index
  %cm17 = arith.constant -17 : index
  %c16 = arith.constant 16 : index
  %cm33 = arith.constant -33 : index
  %c34 = arith.constant 34 : index
  %c2 = arith.constant 2 : index
  %c69 = arith.constant 69 : index
  func.call @run(%c0, %c0) : (index, index) -> ()
  func.call @run(%c5, %cm4) : (index, index) -> ()
  func.call @run(%cm1, %c0) : (index, index) -> ()
  func.call @run(%cm7, %c0) : (index, index) -> ()
  func.call @run(%cm17, %c16) : (index, index) -> ()
  func.call @run(%cm33, %c34) : (index, index) -> ()
  func.call @run(%c2, %c69) : (index, index) -> ()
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
