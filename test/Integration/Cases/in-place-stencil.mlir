// RUN: polymlir-opt %s --polymlir-lower-to-llvm | %run | diff - %S/in-place-stencil.expected
// RUN: polymlir-opt %s --polymlir-optimize --polymlir-lower-to-llvm \
// RUN:   | %run | diff - %S/in-place-stencil.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true parallel=true" \
// RUN:   --polymlir-lower-to-llvm | %run | diff - %S/in-place-stencil.expected
// RUN: polymlir-opt %s --polymlir-optimize="force=true triple=aarch64-linux-gnu" \
// RUN:   --polymlir-lower-to-llvm | %aarch64 %t | diff - %S/in-place-stencil.expected

// Each point of the grid is updated in place from neighbours that include the one above
// and to the right. A wrong optimiser swaps the two space loops, tiles them into plain
// rectangles, or runs rows in parallel, and reads a neighbour at the wrong time.

func.func @kernel(%A: memref<?x?xf64>, %n: index, %steps: index) {
  %f5_0 = arith.constant 5.0 : f64
  affine.for %t = 0 to %steps {
    affine.for %i = 1 to affine_map<()[s0] -> (s0 - 1)>()[%n] {
      affine.for %j = 1 to affine_map<()[s0] -> (s0 - 1)>()[%n] {
        %0 = affine.load %A[%i - 1, %j + 1] : memref<?x?xf64>
        %1 = affine.load %A[%i, %j - 1] : memref<?x?xf64>
        %2 = arith.addf %0, %1 : f64
        %3 = affine.load %A[%i, %j] : memref<?x?xf64>
        %4 = arith.addf %2, %3 : f64
        %5 = affine.load %A[%i + 1, %j - 1] : memref<?x?xf64>
        %6 = arith.addf %4, %5 : f64
        %7 = affine.load %A[%i + 1, %j] : memref<?x?xf64>
        %8 = arith.addf %6, %7 : f64
        %9 = arith.divf %8, %f5_0 : f64
        affine.store %9, %A[%i, %j] : memref<?x?xf64>
      }
    }
  }
  return
}

func.func @kernel_diagonal(%B: memref<?x?xi32>, %n: index) {
  %c3_i32 = arith.constant 3 : i32
  affine.for %i = 1 to %n {
    affine.for %j = 0 to affine_map<()[s0] -> (s0 - 1)>()[%n] {
      %0 = affine.load %B[%i - 1, %j + 1] : memref<?x?xi32>
      %1 = arith.muli %0, %c3_i32 : i32
      %2 = affine.load %B[%i, %j] : memref<?x?xi32>
      %3 = arith.addi %1, %2 : i32
      affine.store %3, %B[%i, %j] : memref<?x?xi32>
    }
  }
  return
}

func.func private @run(%n: index, %steps: index) {
  %c1_i64 = arith.constant 1 : i64
  %c2_i64 = arith.constant 2 : i64
  %A = func.call @make_f64_2d(%c1_i64, %n, %n) : (i64, index, index) -> memref<?x?xf64>
  %B = func.call @make_i32_2d(%c2_i64, %n, %n) : (i64, index, index) -> memref<?x?xi32>
  func.call @kernel(%A, %n, %steps) : (memref<?x?xf64>, index, index) -> ()
  func.call @kernel_diagonal(%B, %n) : (memref<?x?xi32>, index) -> ()
  %0 = func.call @checksum_f64_2d(%A) : (memref<?x?xf64>) -> i64
  vector.print %0 : i64
  %1 = func.call @checksum_i32_2d(%B) : (memref<?x?xi32>) -> i64
  vector.print %1 : i64
  memref.dealloc %A : memref<?x?xf64>
  memref.dealloc %B : memref<?x?xi32>
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c2 = arith.constant 2 : index
  %c7 = arith.constant 7 : index
  %c17 = arith.constant 17 : index
  %c33 = arith.constant 33 : index
  %c67 = arith.constant 67 : index
  func.call @run(%c0, %c1) : (index, index) -> ()
  func.call @run(%c1, %c1) : (index, index) -> ()
  func.call @run(%c3, %c2) : (index, index) -> ()
  func.call @run(%c7, %c3) : (index, index) -> ()
  func.call @run(%c17, %c2) : (index, index) -> ()
  func.call @run(%c33, %c3) : (index, index) -> ()
  func.call @run(%c67, %c2) : (index, index) -> ()
  return
}

func.func private @make_f64_2d(%seed: i64, %n: index, %m: index) -> memref<?x?xf64> {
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
  %A = memref.alloc(%n, %m) : memref<?x?xf64>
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
    %8 = arith.remui %h, %c2001_i64 : i64
    %9 = arith.subi %8, %c1000_i64 : i64
    %10 = arith.sitofp %9 : i64 to f64
    %11 = arith.shrui %h, %c11_i64 : i64
    %12 = arith.remui %11, %c61_i64 : i64
    %13 = arith.addi %12, %c3_i64 : i64
    %14 = arith.sitofp %13 : i64 to f64
    %15 = arith.divf %10, %14 : f64
    %16 = arith.divui %k, %m : index
    %17 = arith.remui %k, %m : index
    memref.store %15, %A[%16, %17] : memref<?x?xf64>
  }
  return %A : memref<?x?xf64>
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

func.func private @bits_f64(%x: f64) -> i64 {
  %cm1_i64 = arith.constant -1 : i64
  %0 = arith.cmpf uno, %x, %x : f64
  %1 = arith.bitcast %x : f64 to i64
  %2 = arith.select %0, %cm1_i64, %1 : i64
  return %2 : i64
}

func.func private @checksum_f64_2d(%A: memref<?x?xf64>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c17_i64 = arith.constant 17 : i64
  %c29_i64 = arith.constant 29 : i64
  %c1000003_i64 = arith.constant 1000003 : i64
  %n = memref.dim %A, %c0 : memref<?x?xf64>
  %m = memref.dim %A, %c1 : memref<?x?xf64>
  %0 = arith.muli %n, %m : index
  %h_2 = scf.for %k = %c0 to %0 step %c1 iter_args(%h = %c17_i64) -> (i64) {
    %1 = arith.shrui %h, %c29_i64 : i64
    %2 = arith.xori %h, %1 : i64
    %3 = arith.muli %2, %c1000003_i64 : i64
    %4 = arith.divui %k, %m : index
    %5 = arith.remui %k, %m : index
    %6 = memref.load %A[%4, %5] : memref<?x?xf64>
    %7 = func.call @bits_f64(%6) : (f64) -> i64
    %h_1 = arith.addi %3, %7 : i64
    scf.yield %h_1 : i64
  }
  return %h_2 : i64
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
