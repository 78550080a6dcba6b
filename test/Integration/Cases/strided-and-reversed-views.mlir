// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/strided-and-reversed-views.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/strided-and-reversed-views.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/strided-and-reversed-views.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/strided-and-reversed-views.expected

// One kernel runs on views with offsets and with strides 1, 3 and -1, and last on a
// reversed view that overlaps a forward one. A wrong optimiser treats a view as
// contiguous, or finds no overlap because it takes the first element for the lowest address.

func.func @kernel(%D: memref<?xi32, strided<[?], offset: ?>>, %S: memref<?xi32, strided<[?], offset: ?>>, %n: index) {
  %c2_i32 = arith.constant 2 : i32
  affine.for %i = 0 to %n {
    %0 = affine.load %D[%i] : memref<?xi32, strided<[?], offset: ?>>
    %1 = arith.muli %0, %c2_i32 : i32
    %2 = affine.load %S[%i] : memref<?xi32, strided<[?], offset: ?>>
    %3 = arith.subi %1, %2 : i32
    affine.store %3, %D[%i] : memref<?xi32, strided<[?], offset: ?>>
  }
  return
}

func.func private @run(%n: index) {
  %c3_i64 = arith.constant 3 : i64
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %c4_i64 = arith.constant 4 : i64
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c0 = arith.constant 0 : index
  %cm1 = arith.constant -1 : index
  %0 = arith.muli %c3, %n : index
  %1 = arith.addi %0, %c5 : index
  %A = func.call @make_i32_1d(%c3_i64, %1) : (i64, index) -> memref<?xi32>
  %2 = arith.muli %c3, %n : index
  %3 = arith.addi %2, %c5 : index
  %B = func.call @make_i32_1d(%c4_i64, %3) : (i64, index) -> memref<?xi32>
  %4 = memref.reinterpret_cast %A to offset: [%c2], sizes: [%n], strides: [%c1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  %5 = memref.reinterpret_cast %B to offset: [%c1], sizes: [%n], strides: [%c1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  func.call @kernel(%4, %5, %n) : (memref<?xi32, strided<[?], offset: ?>>, memref<?xi32, strided<[?], offset: ?>>, index) -> ()
  %6 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %6 : i64
  %7 = memref.reinterpret_cast %A to offset: [%c1], sizes: [%n], strides: [%c3] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  %8 = memref.reinterpret_cast %B to offset: [%c4], sizes: [%n], strides: [%c1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  func.call @kernel(%7, %8, %n) : (memref<?xi32, strided<[?], offset: ?>>, memref<?xi32, strided<[?], offset: ?>>, index) -> ()
  %9 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %9 : i64
  %10 = memref.reinterpret_cast %A to offset: [%c0], sizes: [%n], strides: [%c1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  %11 = arith.addi %n, %c2 : index
  %12 = memref.reinterpret_cast %B to offset: [%11], sizes: [%n], strides: [%cm1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  func.call @kernel(%10, %12, %n) : (memref<?xi32, strided<[?], offset: ?>>, memref<?xi32, strided<[?], offset: ?>>, index) -> ()
  %13 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %13 : i64
  %14 = arith.addi %n, %c1 : index
  %15 = memref.reinterpret_cast %A to offset: [%14], sizes: [%n], strides: [%cm1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  %16 = memref.reinterpret_cast %A to offset: [%c1], sizes: [%n], strides: [%c1] : memref<?xi32> to memref<?xi32, strided<[?], offset: ?>>
  func.call @kernel(%15, %16, %n) : (memref<?xi32, strided<[?], offset: ?>>, memref<?xi32, strided<[?], offset: ?>>, index) -> ()
  %17 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %17 : i64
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
