// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/signed-div-rem-parameters.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/signed-div-rem-parameters.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/signed-div-rem-parameters.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/signed-div-rem-parameters.expected

// Bounds and subscripts come from signed division and remainder of a value that may be
// negative, nested and written inside the loop. A wrong optimiser treats them as floor
// division and modulo, or refers to them before the loop that defines them.

func.func @kernel(%A: memref<?x?xi32>, %B: memref<?xi32>, %n: index, %p: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4_i32 = arith.constant 4 : i32
  %c3_i32 = arith.constant 3 : i32
  %c5_i32 = arith.constant 5 : i32
  %c2_i32 = arith.constant 2 : i32
  %c6_i32 = arith.constant 6 : i32
  %c20 = arith.constant 20 : index
  %c5 = arith.constant 5 : index
  scf.for %i = %c0 to %n step %c1 {
    %q = arith.divsi %p, %c4_i32 : i32
    %0 = arith.remsi %p, %c3_i32 : i32
    %1 = arith.addi %q, %0 : i32
    %r = arith.remsi %1, %c5_i32 : i32
    %2 = arith.index_cast %q : i32 to index
    %3 = arith.divsi %q, %c2_i32 : i32
    %4 = arith.addi %3, %r : i32
    %5 = arith.addi %4, %c6_i32 : i32
    %6 = arith.index_cast %5 : i32 to index
    scf.for %j = %2 to %6 step %c1 {
      %7 = arith.addi %j, %c20 : index
      %8 = memref.load %A[%i, %7] : memref<?x?xi32>
      %9 = arith.muli %8, %c2_i32 : i32
      %10 = arith.index_cast %r : i32 to index
      %11 = arith.addi %i, %10 : index
      %12 = arith.addi %11, %c5 : index
      %13 = memref.load %B[%12] : memref<?xi32>
      %14 = arith.addi %9, %13 : i32
      %15 = arith.addi %j, %c20 : index
      memref.store %14, %A[%i, %15] : memref<?x?xi32>
    }
  }
  return
}

func.func private @run(%p: i32) {
  %c1_i64 = arith.constant 1 : i64
  %c7 = arith.constant 7 : index
  %c48 = arith.constant 48 : index
  %c2_i64 = arith.constant 2 : i64
  %c20 = arith.constant 20 : index
  %A = func.call @make_i32_2d(%c1_i64, %c7, %c48) : (i64, index, index) -> memref<?x?xi32>
  %B = func.call @make_i32_1d(%c2_i64, %c20) : (i64, index) -> memref<?xi32>
  func.call @kernel(%A, %B, %c7, %p) : (memref<?x?xi32>, memref<?xi32>, index, i32) -> ()
  %0 = func.call @checksum_i32_2d(%A) : (memref<?x?xi32>) -> i64
  vector.print %0 : i64
  memref.dealloc %A : memref<?x?xi32>
  memref.dealloc %B : memref<?xi32>
  return
}

func.func @main() {
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %cm1_i32 = arith.constant -1 : i32
  %cm4_i32 = arith.constant -4 : i32
  %cm7_i32 = arith.constant -7 : i32
  %c7_i32 = arith.constant 7 : i32
  %cm17_i32 = arith.constant -17 : i32
  %c17_i32 = arith.constant 17 : i32
  %cm33_i32 = arith.constant -33 : i32
  %cm67_i32 = arith.constant -67 : i32
  %c67_i32 = arith.constant 67 : i32
  func.call @run(%c0_i32) : (i32) -> ()
  func.call @run(%c1_i32) : (i32) -> ()
  func.call @run(%cm1_i32) : (i32) -> ()
  func.call @run(%cm4_i32) : (i32) -> ()
  func.call @run(%cm7_i32) : (i32) -> ()
  func.call @run(%c7_i32) : (i32) -> ()
  func.call @run(%cm17_i32) : (i32) -> ()
  func.call @run(%c17_i32) : (i32) -> ()
  func.call @run(%cm33_i32) : (i32) -> ()
  func.call @run(%cm67_i32) : (i32) -> ()
  func.call @run(%c67_i32) : (i32) -> ()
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
