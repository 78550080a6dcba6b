// A region does not hold two arrays that are sure to overlap: its guard would always fail.
// RUN: %same-results | FileCheck %s
// CHECK-COUNT-3: polymlir: optimised
// CHECK-NOT: polymlir:

func.func @reshaped(%A: memref<?xi32>, %B: memref<?xi32>, %n: index) {
  %c1 = arith.constant 1 : index
  %sums = memref.alloc(%n) : memref<?xi32>
  affine.for %i = 0 to %n {
    %0 = affine.load %A[%i] : memref<?xi32>
    %1 = arith.addi %0, %0 : i32
    affine.store %1, %sums[%i] : memref<?xi32>
  }
  %column = memref.reinterpret_cast %sums to offset: [0], sizes: [%n, 1], strides: [1, 1]
      : memref<?xi32> to memref<?x1xi32>
  affine.for %i = 0 to %n {
    %0 = affine.load %column[%i, 0] : memref<?x1xi32>
    affine.store %0, %B[%i] : memref<?xi32>
  }
  memref.dealloc %sums : memref<?xi32>
  return
}

// Windows at different offsets may well be apart, so they are left to the guard.
func.func @halves(%A: memref<?xi32>) {
  %low = memref.reinterpret_cast %A to offset: [0], sizes: [20], strides: [1]
      : memref<?xi32> to memref<20xi32>
  %high = memref.reinterpret_cast %A to offset: [20], sizes: [20], strides: [1]
      : memref<?xi32> to memref<20xi32, strided<[1], offset: 20>>
  affine.for %i = 0 to 20 {
    %0 = affine.load %low[%i] : memref<20xi32>
    affine.store %0, %high[%i] : memref<20xi32, strided<[1], offset: 20>>
  }
  return
}

func.func @main() {
  %n = arith.constant 40 : index
  %A = func.call @make(%n) : (index) -> memref<?xi32>
  %B = func.call @make(%n) : (index) -> memref<?xi32>
  func.call @reshaped(%A, %B, %n) : (memref<?xi32>, memref<?xi32>, index) -> ()
  func.call @halves(%B) : (memref<?xi32>) -> ()
  func.call @show(%B) : (memref<?xi32>) -> ()
  return
}
