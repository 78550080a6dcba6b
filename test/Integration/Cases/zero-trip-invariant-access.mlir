// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/zero-trip-invariant-access.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/zero-trip-invariant-access.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/zero-trip-invariant-access.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/zero-trip-invariant-access.expected

// The invariant load has a wild subscript exactly when one of the loops is empty, and
// the invariant store must not happen then. A wrong optimiser moves the load out of the
// nest and faults, or moves the store out and sets the flag.

func.func @kernel(%A: memref<?x?xi32>, %T: memref<?xi32>, %n: index, %m: index, %k: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %m {
      %0 = affine.load %A[%i, %j] : memref<?x?xi32>
      %1 = affine.load %T[symbol(%k)] : memref<?xi32>
      %2 = arith.addi %0, %1 : i32
      affine.store %2, %A[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

func.func @kernel_flag(%A: memref<?xi32>, %F: memref<?xi32>, %m: index) {
  %c1234_i32 = arith.constant 1234 : i32
  %c5_i32 = arith.constant 5 : i32
  affine.for %j = 0 to %m {
    affine.store %c1234_i32, %F[0] : memref<?xi32>
    %0 = affine.load %A[%j] : memref<?xi32>
    %1 = arith.muli %0, %c5_i32 : i32
    affine.store %1, %A[%j] : memref<?xi32>
  }
  return
}

func.func private @run(%n: index, %m: index, %k: index) {
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %c5 = arith.constant 5 : index
  %c3_i64 = arith.constant 3 : i64
  %A = func.call @make_i32_2d(%c1_i64, %n, %m) : (i64, index, index) -> memref<?x?xi32>
  %T = func.call @make_i32_1d(%c2_i64, %c5) : (i64, index) -> memref<?xi32>
  %B = func.call @make_i32_1d(%c3_i64, %m) : (i64, index) -> memref<?xi32>
  func.call @kernel(%A, %T, %n, %m, %k) : (memref<?x?xi32>, memref<?xi32>, index, index, index) -> ()
  func.call @kernel_flag(%B, %T, %m) : (memref<?xi32>, memref<?xi32>, index) -> ()
  %0 = func.call @checksum_i32_2d(%A) : (memref<?x?xi32>) -> i64
  vector.print %0 : i64
  %1 = func.call @checksum_i32_1d(%B) : (memref<?xi32>) -> i64
  vector.print %1 : i64
  %2 = func.call @checksum_i32_1d(%T) : (memref<?xi32>) -> i64
  vector.print %2 : i64
  memref.dealloc %A : memref<?x?xi32>
  memref.dealloc %T : memref<?xi32>
  memref.dealloc %B : memref<?xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c35184372088832 = arith.constant 35184372088832 : index
  %c7 = arith.constant 7 : index
  %cm35184372088832 = arith.constant -35184372088832 : index
  %c1 = arith.constant 1 : index
  %c17 = arith.constant 17 : index
  %c3 = arith.constant 3 : index
  %c33 = arith.constant 33 : index
  %c67 = arith.constant 67 : index
  %c4 = arith.constant 4 : index
  func.call @run(%c0, %c0, %c35184372088832) : (index, index, index) -> ()
  func.call @run(%c7, %c0, %c35184372088832) : (index, index, index) -> ()
  func.call @run(%c0, %c7, %cm35184372088832) : (index, index, index) -> ()
  func.call @run(%c1, %c1, %c0) : (index, index, index) -> ()
  func.call @run(%c7, %c17, %c3) : (index, index, index) -> ()
  func.call @run(%c33, %c67, %c4) : (index, index, index) -> ()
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
