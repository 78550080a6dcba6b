// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/division-in-empty-loop.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/division-in-empty-loop.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/division-in-empty-loop.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/division-in-empty-loop.expected

// The divisor is zero only when the loop does not run or a guard skips the division.
// A wrong optimiser computes the invariant quotient or remainder ahead of the loop,
// to use it as a bound or an offset, and traps.

func.func @kernel(%A: memref<?xi32>, %d: index, %p: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3_i32 = arith.constant 3 : i32
  scf.for %i = %c0 to %d step %c1 {
    %0 = arith.divsi %p, %d : index
    scf.for %j = %c0 to %0 step %c1 {
      %1 = arith.addi %i, %j : index
      %2 = memref.load %A[%1] : memref<?xi32>
      %3 = arith.muli %2, %c3_i32 : i32
      %4 = arith.remsi %p, %d : index
      %5 = arith.index_cast %4 : index to i32
      %6 = arith.addi %3, %5 : i32
      %7 = arith.addi %i, %j : index
      memref.store %6, %A[%7] : memref<?xi32>
    }
  }
  return
}

func.func @kernel_guarded(%A: memref<?xi32>, %n: index, %d: index, %p: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c80 = arith.constant 80 : index
  scf.for %i = %c0 to %n step %c1 {
    %0 = arith.cmpi ne, %d, %c0 : index
    scf.if %0 {
      %1 = memref.load %A[%i] : memref<?xi32>
      %2 = arith.remsi %p, %d : index
      %3 = arith.addi %c80, %2 : index
      %4 = memref.load %A[%3] : memref<?xi32>
      %5 = arith.addi %1, %4 : i32
      memref.store %5, %A[%i] : memref<?xi32>
    }
  }
  return
}

func.func private @run(%n: index, %d: index, %p: index) {
  %c1_i64 = arith.constant 1 : i64
  %c100 = arith.constant 100 : index
  %A = func.call @make_i32_1d(%c1_i64, %c100) : (i64, index) -> memref<?xi32>
  func.call @kernel(%A, %d, %p) : (memref<?xi32>, index, index) -> ()
  %0 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %0 : i64
  func.call @kernel_guarded(%A, %n, %d, %p) : (memref<?xi32>, index, index, index) -> ()
  %1 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %1 : i64
  memref.dealloc %A : memref<?xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c7 = arith.constant 7 : index
  %c5 = arith.constant 5 : index
  %c1 = arith.constant 1 : index
  %cm3 = arith.constant -3 : index
  %c20 = arith.constant 20 : index
  %c17 = arith.constant 17 : index
  %c4 = arith.constant 4 : index
  %cm33 = arith.constant -33 : index
  %c33 = arith.constant 33 : index
  %c67 = arith.constant 67 : index
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  func.call @run(%c0, %c0, %c0) : (index, index, index) -> ()
  func.call @run(%c7, %c0, %c5) : (index, index, index) -> ()
  func.call @run(%c1, %c1, %c1) : (index, index, index) -> ()
  func.call @run(%c7, %cm3, %c20) : (index, index, index) -> ()
  func.call @run(%c17, %c4, %cm33) : (index, index, index) -> ()
  func.call @run(%c33, %c5, %c67) : (index, index, index) -> ()
  func.call @run(%c67, %c2, %c9) : (index, index, index) -> ()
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
