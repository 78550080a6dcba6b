// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/fusion-preventing.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/fusion-preventing.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/fusion-preventing.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/fusion-preventing.expected

// In each kernel the second loop needs the first to have finished: it reads one element
// ahead, or overwrites an element the first loop keeps reading. A wrong optimiser fuses
// the two loops iteration by iteration.

func.func @kernel_ahead(%A: memref<?xi32>, %B: memref<?xi32>, %C: memref<?xi32>, %n: index) {
  %c7_i32 = arith.constant 7 : i32
  affine.for %i = 0 to %n {
    %0 = affine.load %A[%i] : memref<?xi32>
    %1 = arith.muli %0, %c7_i32 : i32
    affine.store %1, %B[%i] : memref<?xi32>
  }
  affine.for %i_1 = 0 to %n {
    %2 = affine.load %B[%i_1 + 1] : memref<?xi32>
    %3 = affine.load %B[%i_1] : memref<?xi32>
    %4 = arith.subi %2, %3 : i32
    affine.store %4, %C[%i_1] : memref<?xi32>
  }
  return
}

func.func @kernel_pivot(%A: memref<20xi32>) {
  %c5_i32 = arith.constant 5 : i32
  %c1_i32 = arith.constant 1 : i32
  %T = memref.alloc() : memref<20xi32>
  affine.for %i = 0 to 20 {
    %0 = affine.load %A[%i] : memref<20xi32>
    %1 = arith.muli %0, %c5_i32 : i32
    %2 = affine.load %A[4] : memref<20xi32>
    %3 = arith.subi %1, %2 : i32
    affine.store %3, %T[%i] : memref<20xi32>
  }
  affine.for %i_1 = 0 to 20 {
    %4 = affine.load %T[%i_1] : memref<20xi32>
    %5 = arith.addi %4, %c1_i32 : i32
    affine.store %5, %A[%i_1] : memref<20xi32>
  }
  memref.dealloc %T : memref<20xi32>
  return
}

func.func private @run(%n: index) {
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %c1 = arith.constant 1 : index
  %c3_i64 = arith.constant 3 : i64
  %c20 = arith.constant 20 : index
  %A = func.call @make_i32_1d(%c1_i64, %n) : (i64, index) -> memref<?xi32>
  %0 = arith.addi %n, %c1 : index
  %B = func.call @make_i32_1d(%c2_i64, %0) : (i64, index) -> memref<?xi32>
  %C = func.call @make_i32_1d(%c3_i64, %n) : (i64, index) -> memref<?xi32>
  %1 = arith.index_cast %n : index to i64
  %P = func.call @make_i32_1d(%1, %c20) : (i64, index) -> memref<?xi32>
  func.call @kernel_ahead(%A, %B, %C, %n) : (memref<?xi32>, memref<?xi32>, memref<?xi32>, index) -> ()
  %2 = memref.cast %P : memref<?xi32> to memref<20xi32>
  func.call @kernel_pivot(%2) : (memref<20xi32>) -> ()
  %3 = func.call @checksum_i32_1d(%B) : (memref<?xi32>) -> i64
  vector.print %3 : i64
  %4 = func.call @checksum_i32_1d(%C) : (memref<?xi32>) -> i64
  vector.print %4 : i64
  %5 = func.call @checksum_i32_1d(%P) : (memref<?xi32>) -> i64
  vector.print %5 : i64
  memref.dealloc %A : memref<?xi32>
  memref.dealloc %B : memref<?xi32>
  memref.dealloc %C : memref<?xi32>
  memref.dealloc %P : memref<?xi32>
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
