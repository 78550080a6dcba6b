// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/aliased-arguments.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/aliased-arguments.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/aliased-arguments.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/aliased-arguments.expected

// The kernels get separate buffers, the same buffer twice, and views that overlap by a
// shift of one. A wrong optimiser takes different arguments for different memory and
// loads ahead of a store, or keeps the scale factor in a register.

func.func @kernel_shift(%D: memref<?xi32, strided<[?], offset: ?>>, %S: memref<?xi32, strided<[?], offset: ?>>, %n: index) {
  %c3_i32 = arith.constant 3 : i32
  %c1_i32 = arith.constant 1 : i32
  affine.for %i = 0 to %n {
    %0 = affine.load %S[%i] : memref<?xi32, strided<[?], offset: ?>>
    %1 = arith.muli %0, %c3_i32 : i32
    %2 = arith.addi %1, %c1_i32 : i32
    affine.store %2, %D[%i] : memref<?xi32, strided<[?], offset: ?>>
  }
  return
}

func.func @kernel_scale(%D: memref<?xi32>, %S: memref<?xi32>, %n: index) {
  affine.for %i = 0 to %n {
    %0 = affine.load %D[%i] : memref<?xi32>
    %1 = affine.load %S[0] : memref<?xi32>
    %2 = arith.addi %0, %1 : i32
    affine.store %2, %D[%i] : memref<?xi32>
  }
  return
}

func.func private @run(%n: index) {
  %c1_i64 = arith.constant 1 : i64
  %c1 = arith.constant 1 : index
  %c2_i64 = arith.constant 2 : i64
  %c0 = arith.constant 0 : index
  %0 = arith.addi %n, %c1 : index
  %A = func.call @make_i32_1d(%c1_i64, %0) : (i64, index) -> memref<?xi32>
  %1 = arith.addi %n, %c1 : index
  %B = func.call @make_i32_1d(%c2_i64, %1) : (i64, index) -> memref<?xi32>
  %2 = memref.subview %A[%c0] [%n] [%c1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  %3 = memref.subview %B[%c0] [%n] [%c1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  func.call @kernel_shift(%2, %3, %n) : (memref<?xi32, strided<[?], offset: ?>>, memref<?xi32, strided<[?], offset: ?>>, index) -> ()
  %4 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %4 : i64
  %5 = memref.subview %A[%c1] [%n] [%c1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  %6 = memref.subview %A[%c0] [%n] [%c1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  func.call @kernel_shift(%5, %6, %n) : (memref<?xi32, strided<[?], offset: ?>>, memref<?xi32, strided<[?], offset: ?>>, index) -> ()
  %7 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %7 : i64
  %8 = memref.subview %B[%c0] [%n] [%c1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  %9 = memref.subview %B[%c1] [%n] [%c1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  func.call @kernel_shift(%8, %9, %n) : (memref<?xi32, strided<[?], offset: ?>>, memref<?xi32, strided<[?], offset: ?>>, index) -> ()
  %10 = func.call @checksum_i32_1d(%B) : (memref<?xi32>) -> i64
  vector.print %10 : i64
  func.call @kernel_scale(%A, %B, %n) : (memref<?xi32>, memref<?xi32>, index) -> ()
  %11 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %11 : i64
  func.call @kernel_scale(%B, %B, %n) : (memref<?xi32>, memref<?xi32>, index) -> ()
  %12 = func.call @checksum_i32_1d(%B) : (memref<?xi32>) -> i64
  vector.print %12 : i64
  memref.dealloc %A : memref<?xi32>
  memref.dealloc %B : memref<?xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c17 = arith.constant 17 : index
  %c33 = arith.constant 33 : index
  %c67 = arith.constant 67 : index
  func.call @run(%c0) : (index) -> ()
  func.call @run(%c1) : (index) -> ()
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
