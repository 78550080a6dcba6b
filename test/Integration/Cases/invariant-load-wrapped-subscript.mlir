// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/invariant-load-wrapped-subscript.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/invariant-load-wrapped-subscript.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/invariant-load-wrapped-subscript.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/invariant-load-wrapped-subscript.expected

// The subscript of an invariant load is an 8-bit sum that wraps, once read as unsigned
// and once as signed. A wrong optimiser hoists the load and works the subscript out in
// a wide type, so it reads another element of the table.

func.func @kernel_unsigned(%A: memref<?xi32>, %T: memref<?xi32>, %n: index, %c: i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %cm56_i8 = arith.constant -56 : i8
  scf.for %i = %c0 to %n step %c1 {
    %0 = memref.load %A[%i] : memref<?xi32>
    %1 = arith.addi %c, %cm56_i8 : i8
    %2 = arith.index_castui %1 : i8 to index
    %3 = memref.load %T[%2] : memref<?xi32>
    %4 = arith.muli %0, %3 : i32
    memref.store %4, %A[%i] : memref<?xi32>
  }
  return
}

func.func @kernel_signed(%A: memref<?xi32>, %T: memref<?xi32>, %n: index, %c: i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3_i8 = arith.constant 3 : i8
  %c400 = arith.constant 400 : index
  scf.for %i = %c0 to %n step %c1 {
    %0 = memref.load %A[%i] : memref<?xi32>
    %1 = arith.muli %c, %c3_i8 : i8
    %2 = arith.index_cast %1 : i8 to index
    %3 = arith.addi %2, %c400 : index
    %4 = memref.load %T[%3] : memref<?xi32>
    %5 = arith.subi %0, %4 : i32
    memref.store %5, %A[%i] : memref<?xi32>
  }
  return
}

func.func private @run(%n: index, %c: index) {
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %c800 = arith.constant 800 : index
  %A = func.call @make_i32_1d(%c1_i64, %n) : (i64, index) -> memref<?xi32>
  %T = func.call @make_i32_1d(%c2_i64, %c800) : (i64, index) -> memref<?xi32>
  %0 = arith.index_cast %c : index to i8
  func.call @kernel_unsigned(%A, %T, %n, %0) : (memref<?xi32>, memref<?xi32>, index, i8) -> ()
  %1 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %1 : i64
  %2 = arith.index_cast %c : index to i8
  func.call @kernel_signed(%A, %T, %n, %2) : (memref<?xi32>, memref<?xi32>, index, i8) -> ()
  %3 = func.call @checksum_i32_1d(%A) : (memref<?xi32>) -> i64
  vector.print %3 : i64
  memref.dealloc %A : memref<?xi32>
  memref.dealloc %T : memref<?xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c255 = arith.constant 255 : index
  %c1 = arith.constant 1 : index
  %c7 = arith.constant 7 : index
  %c55 = arith.constant 55 : index
  %c56 = arith.constant 56 : index
  %c17 = arith.constant 17 : index
  %c57 = arith.constant 57 : index
  %c33 = arith.constant 33 : index
  %c200 = arith.constant 200 : index
  %c67 = arith.constant 67 : index
  func.call @run(%c0, %c255) : (index, index) -> ()
  func.call @run(%c1, %c0) : (index, index) -> ()
  func.call @run(%c7, %c55) : (index, index) -> ()
  func.call @run(%c7, %c56) : (index, index) -> ()
  func.call @run(%c17, %c57) : (index, index) -> ()
  func.call @run(%c33, %c200) : (index, index) -> ()
  func.call @run(%c67, %c255) : (index, index) -> ()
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
