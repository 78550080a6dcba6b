// RUN: polymlir-opt %s --convert-loops-to-poly --split-input-file | FileCheck %s

// CHECK-LABEL: @triangle
// CHECK:      poly.param "p0" = %arg1
// CHECK-NOT:  poly.param
// CHECK:      poly.stmt "[p0] -> { S0[i0, i1] : {{.*}}i0 < p0 and 0 <= i1 < i0 }" nest 0
// CHECK:        poly.read "{ S0[i0, i1] -> A0[(i1), (i0)] }"
// CHECK:        poly.write %{{.*}} to "{ S0[i0, i1] -> A0[(i0), (i1)] }"
// CHECK:      poly.schedule
// CHECK-NEXT:   poly.loop
// CHECK-NEXT:     poly.loop
// CHECK-NEXT:       poly.run "{ S0[i0, i1] -> [(i0), (i1)] }"
// CHECK:      original
// CHECK-NEXT:   affine.for
// CHECK-NEXT:     affine.for
func.func @triangle(%A: memref<?x?xf32>, %n: index) {
  affine.for %i = 0 to %n {
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %v = affine.load %A[%j, %i] : memref<?x?xf32>
      affine.store %v, %A[%i, %j] : memref<?x?xf32>
    }
  }
  return
}

// -----

// Equal casts are one parameter, and a narrow counter needs no assumption.
// CHECK-LABEL: @narrow
// CHECK:     poly.param "p0"
// CHECK-NOT: poly.param
// CHECK-NOT: poly.assume
// CHECK:     poly.stmt "[p0] -> { S0[i0] : 0 <= i0 < p0 }" nest 0
// CHECK:     poly.stmt "[p0] -> { S1[i0] : 0 <= i0 < p0 }" nest 1
func.func @narrow(%A: memref<?xi32>, %n: i32) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  scf.for %i = %c0 to %n step %c1 : i32 {
    %k = arith.index_cast %i : i32 to index
    memref.store %i, %A[%k] : memref<?xi32>
  }
  %wide = arith.index_cast %n : i32 to index
  affine.for %i = 0 to %wide {
    affine.store %c1, %A[%i] : memref<?xi32>
  }
  return
}

// -----

// CHECK-LABEL: @tiled
// CHECK: poly.stmt "[p0] -> { S0[i0, i1] : i0 >= 0 and 32i0 <= i1 <= 31 + 32i0 and i1 < p0 }"
func.func @tiled(%A: memref<?xf32>, %n: index, %x: f32) {
  affine.for %t = 0 to %n step 32 {
    affine.for %i = affine_map<(t) -> (t)>(%t) to min affine_map<(t)[n] -> (t + 32, n)>(%t)[%n] {
      affine.store %x, %A[%i] : memref<?xf32>
    }
  }
  return
}

// -----

// A sum that is carried through two loops has one local, which is the result.
// CHECK-LABEL: @nested_sum
// CHECK:     %[[SUM:.*]] = poly.scop -> f64
// CHECK:     poly.local "L0" rank 0 result 0 : f64
// CHECK-NOT: poly.local
// CHECK:     poly.stmt "{ S0[] }"
// CHECK:     poly.stmt "{ S1[i0, i1] :
// CHECK-NOT: poly.stmt
// CHECK:     return %[[SUM]]
func.func @nested_sum(%A: memref<8x8xf64>, %start: f64) -> f64 {
  %sum = affine.for %i = 0 to 8 iter_args(%outer = %start) -> f64 {
    %row = affine.for %j = 0 to 8 iter_args(%inner = %outer) -> f64 {
      %v = affine.load %A[%i, %j] : memref<8x8xf64>
      %next = arith.addf %inner, %v : f64
      affine.yield %next : f64
    }
    affine.yield %row : f64
  }
  return %sum : f64
}

// -----

// The second load is needed after its array has been written.
// CHECK-LABEL: @swap
// CHECK: poly.read "{ S0[i0] -> A0[(i0)] }"
// CHECK: poly.write %{{.*}} to "{ S0[i0] -> L0[] }"
// CHECK: poly.read "{ S1[i0] -> A0[(7 - i0)] }"
// CHECK: poly.write %{{.*}} to "{ S1[i0] -> A0[(i0)] }"
// CHECK: poly.read "{ S2[i0] -> L0[] }"
// CHECK: poly.write %{{.*}} to "{ S2[i0] -> A0[(7 - i0)] }"
func.func @swap(%A: memref<8xf32>) {
  affine.for %i = 0 to 4 {
    %a = affine.load %A[%i] : memref<8xf32>
    %b = affine.load %A[7 - %i] : memref<8xf32>
    affine.store %b, %A[%i] : memref<8xf32>
    affine.store %a, %A[7 - %i] : memref<8xf32>
  }
  return
}

// -----

// CHECK-LABEL: @counts_down
// CHECK: poly.stmt "[p0] -> { S0[i0] : -p0 <= i0 <= 0 }"
// CHECK: poly.write %{{.*}} to "{ S0[i0] -> A0[(-i0)] }"
func.func @counts_down(%A: memref<?xf32>, %n: index, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.while (%i = %n) : (index) -> index {
    %more = arith.cmpi sge, %i, %c0 : index
    scf.condition(%more) %i : index
  } do {
  ^bb0(%i: index):
    memref.store %x, %A[%i] : memref<?xf32>
    %next = arith.subi %i, %c1 : index
    scf.yield %next : index
  }
  return
}

// -----

// The allocation moves up, the copy is a statement, and the dealloc ends the
// region.
// CHECK-LABEL: @region
// CHECK:      memref.alloc
// CHECK-NEXT: poly.scop
// CHECK:      poly.stmt "{ S0[i0] : 0 <= i0 <= 7 }" nest 0
// CHECK:      poly.stmt "{ S1[i0] : 0 <= i0 <= 7 }" {
// CHECK:      poly.stmt "{ S2[i0] : 0 <= i0 <= 7 }" nest 1
// CHECK:      memref.dealloc
// CHECK-NEXT: poly.scop
func.func @region(%A: memref<8xf32>, %x: f32) {
  scf.forall (%i) in (8) {
    memref.store %x, %A[%i] : memref<8xf32>
  }
  %T = memref.alloc() : memref<8xf32>
  memref.copy %A, %T : memref<8xf32> to memref<8xf32>
  affine.parallel (%i) = (0) to (8) {
    %v = affine.load %T[7 - %i] : memref<8xf32>
    affine.store %v, %A[%i] : memref<8xf32>
  }
  memref.dealloc %T : memref<8xf32>
  affine.for %i = 0 to 4 {
    affine.store %x, %A[%i] : memref<8xf32>
  }
  return
}

// -----

// Views of one memref are one array.
// CHECK-LABEL: @views
// CHECK:     poly.array "A0" = %arg0
// CHECK-NOT: poly.array
// CHECK:     poly.read "{ S0[i0, i1] -> A0[(4 + i0), (2i1)] }"
// CHECK:     poly.write %{{.*}} to "{ S0[i0, i1] -> A0[(i0), (i1)] }"
func.func @views(%A: memref<8x8xf32>) {
  %low = memref.subview %A[4, 0] [4, 4] [1, 2]
      : memref<8x8xf32> to memref<4x4xf32, strided<[8, 2], offset: 32>>
  affine.for %i = 0 to 4 {
    %row = memref.subview %A[%i, 0] [1, 8] [1, 1]
        : memref<8x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    affine.for %j = 0 to 4 {
      %v = affine.load %low[%i, %j] : memref<4x4xf32, strided<[8, 2], offset: 32>>
      affine.store %v, %row[%j] : memref<8xf32, strided<[1], offset: ?>>
    }
  }
  return
}

// -----

func.func private @smaller(%a: i32, %b: i32) -> i32 {
  %less = arith.cmpi slt, %a, %b : i32
  %r = arith.select %less, %a, %b : i32
  return %r : i32
}

// CHECK-LABEL: @calls
// CHECK:      poly.read
// CHECK-NEXT: arith.minsi
// CHECK-NEXT: poly.write
// CHECK:      original
// CHECK:      call @smaller
func.func @calls(%A: memref<8xi32>, %limit: i32) {
  affine.for %i = 0 to 8 {
    %v = affine.load %A[%i] : memref<8xi32>
    %r = func.call @smaller(%v, %limit) : (i32, i32) -> i32
    affine.store %r, %A[%i] : memref<8xi32>
  }
  return
}

// -----

// CHECK-LABEL: @never_runs
// CHECK:     poly.scop
// CHECK-NOT: poly.stmt
// CHECK:     original
func.func @never_runs(%A: memref<8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.if affine_set<(i) : (i - 8 >= 0)>(%i) {
      affine.store %x, %A[%i] : memref<8xf32>
    }
  }
  return
}
