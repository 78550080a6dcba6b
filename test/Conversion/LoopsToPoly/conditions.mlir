// RUN: polymlir-opt %s --convert-loops-to-poly --split-input-file | FileCheck %s

// CHECK-LABEL: @on_counters
// CHECK: poly.stmt "{ S0[i0] : 0 <= i0 <= 2 }"
// CHECK: poly.stmt "{ S1[i0] : 3 <= i0 <= 7 }"
func.func @on_counters(%A: memref<8xf32>, %x: f32, %y: f32) {
  %c3 = arith.constant 3 : index
  affine.for %i = 0 to 8 {
    %early = arith.cmpi ult, %i, %c3 : index
    scf.if %early {
      memref.store %x, %A[%i] : memref<8xf32>
    } else {
      memref.store %y, %A[%i] : memref<8xf32>
    }
  }
  return
}

// -----

// CHECK-LABEL: @on_data
// CHECK: %[[SAFE:.*]] = arith.select
// CHECK: %[[QUOTIENT:.*]] = arith.divui %arg2, %[[SAFE]]
// CHECK: poly.write %[[QUOTIENT]] to "{ S{{.}}[i0] -> A1[(0)] }" indirect [0](%{{.*}}) if %
func.func @on_data(%A: memref<8xi32>, %B: memref<?xi32>, %total: i32) {
  %zero = arith.constant 0 : i32
  affine.for %i = 0 to 8 {
    %v = affine.load %A[%i] : memref<8xi32>
    %taken = arith.cmpi ne, %v, %zero : i32
    scf.if %taken {
      %q = arith.divui %total, %v : i32
      %k = arith.index_cast %v : i32 to index
      memref.store %q, %B[%k] : memref<?xi32>
    }
  }
  return
}

// -----

// CHECK-LABEL: @only_computes
// CHECK:     poly.stmt
// CHECK:     %[[V:.*]] = poly.read "{ S0[i0] -> A0[(-1 + i0)] }" if %
// CHECK:     arith.select %{{.*}}, %[[V]], %arg2
// CHECK-NOT: poly.stmt
func.func @only_computes(%A: memref<8xf32>, %B: memref<8xf32>, %edge: f32) {
  affine.for %i = 0 to 8 {
    %v = affine.if affine_set<(i) : (i - 1 >= 0)>(%i) -> f32 {
      %inner = affine.load %A[%i - 1] : memref<8xf32>
      affine.yield %inner : f32
    } else {
      affine.yield %edge : f32
    }
    affine.store %v, %B[%i] : memref<8xf32>
  }
  return
}

// -----

// CHECK-LABEL: @both_store
// CHECK:     %[[V:.*]] = arith.select %{{.*}}, %arg2, %arg3
// CHECK:     poly.write %[[V]] to "{ S0[i0] -> A1[(1 + i0)] }" : f32
// CHECK-NOT: poly.write
func.func @both_store(%flags: memref<8xi1>, %A: memref<9xf32>, %x: f32, %y: f32) {
  affine.for %i = 0 to 8 {
    %flag = affine.load %flags[%i] : memref<8xi1>
    scf.if %flag {
      affine.store %x, %A[%i + 1] : memref<9xf32>
    } else {
      affine.store %y, %A[%i + 1] : memref<9xf32>
    }
  }
  return
}

// -----

// CHECK-LABEL: @different_elements
// CHECK: poly.write %arg2 to "{ S{{.}}[i0] -> A1[(1 + i0)] }" if %
// CHECK: poly.write %arg3 to "{ S{{.}}[i0] -> A1[(i0)] }" if %
func.func @different_elements(%flags: memref<8xi1>, %A: memref<9xf32>, %x: f32, %y: f32) {
  affine.for %i = 0 to 8 {
    %flag = affine.load %flags[%i] : memref<8xi1>
    scf.if %flag {
      affine.store %x, %A[%i + 1] : memref<9xf32>
    } else {
      affine.store %y, %A[%i] : memref<9xf32>
    }
  }
  return
}

// -----

// CHECK-LABEL: @on_both
// CHECK: poly.stmt "{ S0[i0] : 0 < i0 <= 7 }"
// CHECK: poly.write %arg2 to "{ S0[i0] -> A1[(-1 + i0)] }" if %
func.func @on_both(%flags: memref<8xi1>, %A: memref<8xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  affine.for %i = 0 to 8 {
    %flag = affine.load %flags[%i] : memref<8xi1>
    %inside = arith.cmpi sgt, %i, %c0 : index
    %both = arith.andi %flag, %inside : i1
    scf.if %both {
      affine.store %x, %A[%i - 1] : memref<8xf32>
    }
  }
  return
}

// -----

// CHECK-LABEL: @skips_terms
// CHECK:     poly.stmt "{ S1[i0] : 0 < i0 <= 7 }"
// CHECK-NOT: arith.select
// CHECK:     poly.write %{{.*}} to "{ S1[i0] -> L0[] }" : f32
// CHECK-NOT: poly.stmt
func.func @skips_terms(%A: memref<8xf32>, %start: f32) -> f32 {
  %total = affine.for %i = 0 to 8 iter_args(%sum = %start) -> f32 {
    %next = affine.if affine_set<(i) : (i - 1 >= 0)>(%i) -> f32 {
      %v = affine.load %A[%i - 1] : memref<8xf32>
      %more = arith.addf %sum, %v : f32
      affine.yield %more : f32
    } else {
      affine.yield %sum : f32
    }
    affine.yield %next : f32
  }
  return %total : f32
}

// -----

// A domain would have 32 pieces, so the conditions become a predicate.
// CHECK-LABEL: @many_cases
// CHECK: poly.stmt "{ S0[i0, i1, i2, i3, i4] : 0 <= i0 <= 4 and
// CHECK: poly.write %arg1 to {{.*}} if %
func.func @many_cases(%A: memref<f32>, %x: f32) {
  %c2 = arith.constant 2 : index
  scf.forall (%i, %j, %k, %l, %m) in (5, 5, 5, 5, 5) {
    %off0 = arith.cmpi ne, %i, %c2 : index
    %off1 = arith.cmpi ne, %j, %c2 : index
    %all1 = arith.andi %off0, %off1 : i1
    %off2 = arith.cmpi ne, %k, %c2 : index
    %all2 = arith.andi %all1, %off2 : i1
    %off3 = arith.cmpi ne, %l, %c2 : index
    %all3 = arith.andi %all2, %off3 : i1
    %off4 = arith.cmpi ne, %m, %c2 : index
    %all4 = arith.andi %all3, %off4 : i1
    scf.if %all4 {
      memref.store %x, %A[] : memref<f32>
    }
  }
  return
}
