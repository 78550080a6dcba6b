// RUN: %same-results | FileCheck %s --implicit-check-not=polymlir:

!view = memref<?x?xi32, strided<[?, ?], offset: ?>>

func.func private @add(%from: !view, %to: !view) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 20 {
      %0 = affine.load %from[%i, %j] : !view
      %1 = affine.load %to[%i, %j] : !view
      %2 = arith.subi %0, %1 : i32
      affine.store %2, %to[%i, %j] : !view
    }
  }
  return
}

// Reads the first 80 elements, and writes a view with the given layout.
func.func private @try(%offset: index, %row: index, %column: index) {
  %c4 = arith.constant 4 : index
  %c20 = arith.constant 20 : index
  %c400 = arith.constant 400 : index
  %A = call @make(%c400) : (index) -> memref<?xi32>
  %first = memref.reinterpret_cast %A to offset: [0], sizes: [4, 20], strides: [20, 1]
    : memref<?xi32> to memref<4x20xi32>
  %from = memref.cast %first : memref<4x20xi32> to !view
  %to = memref.reinterpret_cast %A to offset: [%offset], sizes: [%c4, %c20], strides: [%row, %column]
    : memref<?xi32> to !view
  call @add(%from, %to) : (!view, !view) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  memref.dealloc %A : memref<?xi32>
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c19 = arith.constant 19 : index
  %c20 = arith.constant 20 : index
  %c40 = arith.constant 40 : index
  %c79 = arith.constant 79 : index
  %c80 = arith.constant 80 : index
  %c139 = arith.constant 139 : index
  %c140 = arith.constant 140 : index
  %back = arith.constant -20 : index
  // Neighbours, and then one element in common.
  // CHECK: polymlir: optimised
  call @try(%c80, %c20, %c1) : (index, index, index) -> ()
  // CHECK: polymlir: original
  call @try(%c79, %c20, %c1) : (index, index, index) -> ()
  // The same with the rows reversed.
  // CHECK: polymlir: optimised
  call @try(%c140, %back, %c1) : (index, index, index) -> ()
  // CHECK: polymlir: original
  call @try(%c139, %back, %c1) : (index, index, index) -> ()
  // Rows that overlap one another, and rows with gaps.
  // CHECK: polymlir: original
  call @try(%c80, %c19, %c1) : (index, index, index) -> ()
  // CHECK: polymlir: original
  call @try(%c80, %c40, %c2) : (index, index, index) -> ()
  return
}
