// RUN: cat %s %root/test/Inputs/buffers.mlir \
// RUN:   | polymlir-opt --convert-loops-to-poly --poly-hoist-loads | FileCheck %s
// RUN: cat %s %root/test/Inputs/buffers.mlir > %t.mlir
// RUN: polymlir-opt %t.mlir --polymlir-lower-to-llvm | %run > %t.expected
// RUN: polymlir-opt %t.mlir --convert-loops-to-poly --poly-hoist-loads \
// RUN:   --convert-poly-to-scf="trace=true" \
// RUN:   --polymlir-lower-to-llvm | %run > %t.out
// RUN: grep -v polymlir: %t.out | diff - %t.expected
// RUN: FileCheck %s --check-prefix=GUARD --implicit-check-not=polymlir: < %t.out

// Equal loads merge, and what depends on them alone follows them out.
// CHECK-LABEL: @merges
// CHECK:     %[[V:.*]] = poly.preload %arg1[%{{.*}}] when "[p0] -> {  : p0 > 0 }"
// CHECK-NOT: poly.preload
// CHECK:     %[[SQUARE:.*]] = arith.muli %[[V]], %[[V]]
// CHECK:     poly.stmt
// CHECK-NOT: poly.read
// CHECK:     poly.write %[[SQUARE]]
func.func @merges(%A: memref<?xi32>, %B: memref<?xi32>, %n: index) {
  affine.for %i = 0 to %n {
    %a = affine.load %B[3] : memref<?xi32>
    %b = affine.load %B[3] : memref<?xi32>
    %square = arith.muli %a, %b : i32
    affine.store %square, %A[%i] : memref<?xi32>
  }
  return
}

// One load is a bound, and the subscript of the next.
// CHECK-LABEL: @chained
// CHECK:     poly.preload %arg1
// CHECK:     poly.param "p0"
// CHECK:     %[[V:.*]] = poly.preload %arg1[%{{.*}}] when "[p0] -> {  : p0 > 0 }"
// CHECK-NOT: poly.read
// CHECK:     poly.write %[[V]]
func.func @chained(%A: memref<?xi32>, %B: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  affine.for %t = 0 to 2 {
    %count = affine.load %B[1] : memref<?xi32>
    %n = arith.index_cast %count : i32 to index
    scf.for %i = %c0 to %n step %c1 {
      %v = memref.load %B[%n] : memref<?xi32>
      memref.store %v, %A[%i] : memref<?xi32>
    }
  }
  return
}

// CHECK-LABEL: @other_element
// CHECK: poly.preload %arg0
func.func @other_element(%A: memref<?xi32>) {
  affine.for %i = 3 to 9 {
    %v = affine.load %A[2] : memref<?xi32>
    affine.store %v, %A[%i] : memref<?xi32>
  }
  return
}

// CHECK-LABEL: @overwritten
// CHECK-NOT: poly.preload
func.func @overwritten(%A: memref<?xi32>) {
  affine.for %i = 0 to 9 {
    %v = affine.load %A[2] : memref<?xi32>
    %w = arith.addi %v, %v : i32
    affine.store %w, %A[%i] : memref<?xi32>
  }
  return
}

// The subscript wraps in eight bits when %c is 127. The model would read
// element 256, so the load does not run then.
// CHECK-LABEL: @wraps
// CHECK: poly.preload %arg1[%{{.*}}] when "[p0] -> {  : p0 <= 126 }"
func.func @wraps(%A: memref<?xi32>, %B: memref<?xi32>, %c: i8) {
  %one = arith.constant 1 : i8
  %middle = arith.constant 128 : index
  affine.for %i = 0 to 4 {
    %next = arith.addi %c, %one : i8
    %wide = arith.index_cast %next : i8 to index
    %k = arith.addi %wide, %middle : index
    %v = memref.load %B[%k] : memref<?xi32>
    affine.store %v, %A[%i] : memref<?xi32>
  }
  return
}

func.func @main() attributes {polymlir.skip} {
  %c0 = arith.constant 0 : index
  %c9 = arith.constant 9 : index
  %c256 = arith.constant 256 : index
  %A = call @make(%c256) : (index) -> memref<?xi32>
  %B = call @make(%c256) : (index) -> memref<?xi32>
  %empty = call @make(%c0) : (index) -> memref<?xi32>
  // GUARD-COUNT-2: polymlir: optimised
  call @merges(%A, %B, %c9) : (memref<?xi32>, memref<?xi32>, index) -> ()
  call @merges(%A, %empty, %c0) : (memref<?xi32>, memref<?xi32>, index) -> ()
  // GUARD: polymlir: original
  call @merges(%A, %A, %c9) : (memref<?xi32>, memref<?xi32>, index) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  // GUARD-COUNT-3: polymlir: optimised
  call @chained(%A, %B) : (memref<?xi32>, memref<?xi32>) -> ()
  call @show(%A) : (memref<?xi32>) -> ()
  call @other_element(%B) : (memref<?xi32>) -> ()
  call @overwritten(%B) : (memref<?xi32>) -> ()
  call @show(%B) : (memref<?xi32>) -> ()
  // GUARD-COUNT-255: polymlir: optimised
  // GUARD: polymlir: original
  affine.for %value = -128 to 128 {
    %c = arith.index_cast %value : index to i8
    func.call @wraps(%A, %B, %c) : (memref<?xi32>, memref<?xi32>, i8) -> ()
    func.call @show(%A) : (memref<?xi32>) -> ()
  }
  memref.dealloc %A : memref<?xi32>
  memref.dealloc %B : memref<?xi32>
  memref.dealloc %empty : memref<?xi32>
  return
}
