// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/histogram-and-guarded-gather.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/histogram-and-guarded-gather.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/histogram-and-guarded-gather.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/histogram-and-guarded-gather.expected

// Subscripts come from data: bins repeat, and some gather positions are far outside the
// table and skipped by a test. A wrong optimiser updates several bins at once and loses
// counts, or loads before the test and faults.

func.func @kernel_histogram(%H: memref<?xi32>, %K: memref<?xi32>, %n: index) {
  %c3_i32 = arith.constant 3 : i32
  %c1_i32 = arith.constant 1 : i32
  affine.for %i = 0 to %n {
    %0 = affine.load %K[%i] : memref<?xi32>
    %1 = arith.andi %0, %c3_i32 : i32
    %b = arith.index_cast %1 : i32 to index
    %2 = memref.load %H[%b] : memref<?xi32>
    %3 = arith.addi %2, %c1_i32 : i32
    memref.store %3, %H[%b] : memref<?xi32>
  }
  return
}

func.func @kernel_gather(%O: memref<?xi32>, %T: memref<?xi32>, %K: memref<?xi32>, %n: index, %size: index) {
  %c0 = arith.constant 0 : index
  %c1099511627776 = arith.constant 1099511627776 : index
  affine.for %i = 0 to %n {
    %0 = affine.load %K[%i] : memref<?xi32>
    %p = arith.index_cast %0 : i32 to index
    %1 = arith.cmpi slt, %p, %c0 : index
    %2 = arith.muli %p, %c1099511627776 : index
    %at = arith.select %1, %2, %p : index
    %3 = arith.cmpi ult, %at, %size : index
    scf.if %3 {
      %4 = memref.load %T[%at] : memref<?xi32>
      affine.store %4, %O[%i] : memref<?xi32>
    }
  }
  return
}

func.func private @run(%n: index) {
  %c1_i64 = arith.constant 1 : i64
  %c4 = arith.constant 4 : index
  %c2_i64 = arith.constant 2 : i64
  %c3_i64 = arith.constant 3 : i64
  %c4_i64 = arith.constant 4 : i64
  %c60 = arith.constant 60 : index
  %H = func.call @make_i32_1d(%c1_i64, %c4) : (i64, index) -> memref<?xi32>
  %K = func.call @make_i32_1d(%c2_i64, %n) : (i64, index) -> memref<?xi32>
  %O = func.call @make_i32_1d(%c3_i64, %n) : (i64, index) -> memref<?xi32>
  %T = func.call @make_i32_1d(%c4_i64, %c60) : (i64, index) -> memref<?xi32>
  func.call @kernel_histogram(%H, %K, %n) : (memref<?xi32>, memref<?xi32>, index) -> ()
  func.call @kernel_gather(%O, %T, %K, %n, %c60) : (memref<?xi32>, memref<?xi32>, memref<?xi32>, index, index) -> ()
  %0 = func.call @checksum_i32_1d(%H) : (memref<?xi32>) -> i64
  vector.print %0 : i64
  %1 = func.call @checksum_i32_1d(%O) : (memref<?xi32>) -> i64
  vector.print %1 : i64
  memref.dealloc %H : memref<?xi32>
  memref.dealloc %K : memref<?xi32>
  memref.dealloc %O : memref<?xi32>
  memref.dealloc %T : memref<?xi32>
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
