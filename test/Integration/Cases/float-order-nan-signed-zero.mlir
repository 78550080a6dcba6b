// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/float-order-nan-signed-zero.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/float-order-nan-signed-zero.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/float-order-nan-signed-zero.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/float-order-nan-signed-zero.expected

// The sum depends on its order, and the maxima meet a NaN and zeros of both signs.
// A wrong optimiser splits the sum into lanes, starts it from +0.0, or exchanges
// compare-and-select for a maximum operation. Every NaN prints as -1.

func.func @kernel_sum(%A: memref<?xf32>, %n: index) -> f32 {
  %fm0_0 = arith.constant -0.0 : f32
  %s_2 = affine.for %i = 0 to %n iter_args(%s = %fm0_0) -> (f32) {
    %0 = affine.load %A[%i] : memref<?xf32>
    %s_1 = arith.addf %s, %0 : f32
    affine.yield %s_1 : f32
  }
  return %s_2 : f32
}

func.func @kernel_max(%A: memref<?xf32>, %n: index) -> (f32, f32) {
  %fminf = arith.constant 0xFF800000 : f32
  %a_2, %b_2 = affine.for %i = 0 to %n iter_args(%a = %fminf, %b = %fminf) -> (f32, f32) {
    %x = affine.load %A[%i] : memref<?xf32>
    %0 = arith.cmpf ogt, %x, %a : f32
    %a_1 = arith.select %0, %x, %a : f32
    %b_1 = arith.maximumf %b, %x : f32
    affine.yield %a_1, %b_1 : f32, f32
  }
  return %a_2, %b_2 : f32, f32
}

func.func private @run(%n: index) {
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %fm0_0 = arith.constant -0.0 : f32
  %f0_0 = arith.constant 0.0 : f32
  %fnan = arith.constant 0x7FC00000 : f32
  %c3 = arith.constant 3 : index
  %A = func.call @make_f32_1d(%c1_i64, %n) : (i64, index) -> memref<?xf32>
  %Z = func.call @make_f32_1d(%c2_i64, %n) : (i64, index) -> memref<?xf32>
  scf.for %i = %c0 to %n step %c1 {
    %0 = arith.divsi %n, %c2 : index
    %1 = arith.cmpi sle, %i, %0 : index
    %2 = arith.select %1, %fm0_0, %f0_0 : f32
    memref.store %2, %Z[%i] : memref<?xf32>
  }
  %3 = func.call @kernel_sum(%A, %n) : (memref<?xf32>, index) -> f32
  %4 = func.call @bits_f32(%3) : (f32) -> i64
  vector.print %4 : i64
  %5 = arith.divsi %n, %c2 : index
  %6 = func.call @kernel_sum(%Z, %5) : (memref<?xf32>, index) -> f32
  %7 = func.call @bits_f32(%6) : (f32) -> i64
  vector.print %7 : i64
  %a, %b = func.call @kernel_max(%Z, %n) : (memref<?xf32>, index) -> (f32, f32)
  %8 = func.call @bits_f32(%a) : (f32) -> i64
  vector.print %8 : i64
  %9 = func.call @bits_f32(%b) : (f32) -> i64
  vector.print %9 : i64
  %10 = arith.cmpi sgt, %n, %c0 : index
  scf.if %10 {
    %11 = arith.divsi %n, %c3 : index
    memref.store %fnan, %A[%11] : memref<?xf32>
  }
  %a_1, %b_1 = func.call @kernel_max(%A, %n) : (memref<?xf32>, index) -> (f32, f32)
  %12 = func.call @bits_f32(%a_1) : (f32) -> i64
  vector.print %12 : i64
  %13 = func.call @bits_f32(%b_1) : (f32) -> i64
  vector.print %13 : i64
  memref.dealloc %A : memref<?xf32>
  memref.dealloc %Z : memref<?xf32>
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

func.func private @make_f32_1d(%seed: i64, %n: index) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c977_i64 = arith.constant 977 : i64
  %c2654435761_i64 = arith.constant 2654435761 : i64
  %c15_i64 = arith.constant 15 : i64
  %c40503_i64 = arith.constant 40503 : i64
  %c9_i64 = arith.constant 9 : i64
  %c16777215_i64 = arith.constant 16777215 : i64
  %c2001_i64 = arith.constant 2001 : i64
  %c1000_i64 = arith.constant 1000 : i64
  %c11_i64 = arith.constant 11 : i64
  %c61_i64 = arith.constant 61 : i64
  %c3_i64 = arith.constant 3 : i64
  %A = memref.alloc(%n) : memref<?xf32>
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
    %7 = arith.remui %h, %c2001_i64 : i64
    %8 = arith.subi %7, %c1000_i64 : i64
    %9 = arith.sitofp %8 : i64 to f32
    %10 = arith.shrui %h, %c11_i64 : i64
    %11 = arith.remui %10, %c61_i64 : i64
    %12 = arith.addi %11, %c3_i64 : i64
    %13 = arith.sitofp %12 : i64 to f32
    %14 = arith.divf %9, %13 : f32
    memref.store %14, %A[%k] : memref<?xf32>
  }
  return %A : memref<?xf32>
}

func.func private @bits_f32(%x: f32) -> i64 {
  %cm1_i32 = arith.constant -1 : i32
  %0 = arith.cmpf uno, %x, %x : f32
  %1 = arith.bitcast %x : f32 to i32
  %2 = arith.select %0, %cm1_i32, %1 : i32
  %3 = arith.extsi %2 : i32 to i64
  return %3 : i64
}
