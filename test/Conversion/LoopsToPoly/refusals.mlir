// RUN: polymlir-opt %s --convert-loops-to-poly="report=true" --verify-diagnostics | FileCheck %s
// RUN: polymlir-opt %s > %t
// RUN: polymlir-opt %s --convert-loops-to-poly="max-operations=1" | diff - %t

func.func private @external(index)

// The nests inside and beside it are raised, with its counter as a parameter.
// CHECK-LABEL: @unknown_call
// CHECK:      poly.scop
// CHECK:      original
// CHECK:      }
// CHECK:      affine.for %[[T:.*]] = 0 to 8 {
// CHECK-NEXT:   call @external
// CHECK-NEXT:   poly.scop
// CHECK-NEXT:     poly.param "p0" = %[[T]]
func.func @unknown_call(%A: memref<8x8xf32>, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.store %x, %A[0, %i] : memref<8x8xf32>
  }
  // expected-remark-re @below {{not raised: the call to @external at line {{[0-9]+}} has effects that are not known}}
  affine.for %t = 0 to 8 {
    func.call @external(%t) : (index) -> ()
    affine.for %i = 0 to 8 {
      affine.store %x, %A[%t, %i] : memref<8x8xf32>
    }
  }
  return
}

// CHECK-LABEL: @sparse_rows
// CHECK:      affine.for
// CHECK-NEXT:   affine.load
// CHECK-NEXT:   poly.scop
func.func @sparse_rows(%ends: memref<8xindex>, %A: memref<?xf32>, %x: f32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-remark @below {{has a bound or a step that is not affine}}
  affine.for %row = 0 to 8 {
    %end = affine.load %ends[%row] : memref<8xindex>
    scf.for %k = %c0 to %end step %c1 {
      memref.store %x, %A[%k] : memref<?xf32>
    }
  }
  return
}

// CHECK-LABEL: @loop_under_data
// CHECK:      scf.if
// CHECK-NEXT:   poly.scop
func.func @loop_under_data(%flags: memref<8xi1>, %A: memref<8xf32>, %x: f32) {
  // expected-remark @below {{runs under a condition that is not affine}}
  affine.for %i = 0 to 8 {
    %flag = affine.load %flags[%i] : memref<8xi1>
    scf.if %flag {
      affine.for %j = 0 to 8 {
        affine.store %x, %A[%j] : memref<8xf32>
      }
    }
  }
  return
}

// The bound is an element that the nest overwrites.
// CHECK-LABEL: @bound_changes
// CHECK-NOT:  poly.preload
// CHECK:      affine.for
// CHECK-NEXT:   affine.load
// CHECK-NEXT:   poly.scop
func.func @bound_changes(%A: memref<?xindex>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  // expected-remark @below {{has a bound or a step that is not affine}}
  affine.for %i = 0 to 8 {
    %end = affine.load %A[0] : memref<?xindex>
    scf.for %k = %c0 to %end step %c1 {
      memref.store %i, %A[%k] : memref<?xindex>
    }
  }
  return
}

// CHECK-LABEL: @skipped
// CHECK-NOT: poly.scop
func.func @skipped(%A: memref<8x8xf32>, %x: f32) {
  // expected-remark @below {{is marked polymlir.skip}}
  affine.for %i = 0 to 8 {
    affine.for %j = 0 to 8 {
      affine.store %x, %A[%i, %j] : memref<8x8xf32>
    }
  } {polymlir.skip}
  return
}

func.func @skipped_function(%A: memref<8xf32>, %x: f32) attributes {polymlir.skip} {
  // expected-remark @below {{'func.func' is marked polymlir.skip}}
  affine.for %i = 0 to 8 {
    affine.store %x, %A[%i] : memref<8xf32>
  }
  return
}

func.func @vectors(%A: memref<8xvector<4xf32>>, %x: vector<4xf32>) {
  // expected-remark @below {{is to elements that are not signless integers}}
  affine.for %i = 0 to 8 {
    affine.store %x, %A[%i] : memref<8xvector<4xf32>>
  }
  return
}

func.func @search(%A: memref<?xindex>, %start: index) -> index {
  // expected-remark @below {{has no counter that takes constant steps}}
  %last = scf.while (%i = %start) : (index) -> index {
    %next = memref.load %A[%i] : memref<?xindex>
    %more = arith.cmpi ne, %next, %i : index
    scf.condition(%more) %next : index
  } do {
  ^bb0(%i: index):
    scf.yield %i : index
  }
  return %last : index
}

// The distance between the bounds does not fit in 64 bits.
func.func @huge_steps(%A: memref<1xindex>) {
  %from = arith.constant -9000000000000000000 : index
  %to = arith.constant 4000000000000000000 : index
  %step = arith.constant 4000000000000000000 : index
  // expected-remark @below {{has a bound or a step that is not affine}}
  scf.for %i = %from to %to step %step {
    affine.store %i, %A[0] : memref<1xindex>
  }
  return
}

// CHECK-LABEL: @deep
// CHECK:      affine.for
// CHECK-NEXT:   poly.scop
func.func @deep(%A: memref<f32>, %x: f32) {
  // expected-remark @below {{is more than 10 loops deep}}
  affine.for %t = 0 to 2 {
    scf.forall (%a, %b, %c, %d, %e, %f, %g, %h, %i, %j) in (2, 2, 2, 2, 2, 2, 2, 2, 2, 2) {
      memref.store %x, %A[] : memref<f32>
    }
  }
  return
}

module attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i64>} {
  // CHECK-LABEL: @narrow_index
  // CHECK-NOT: poly.scop
  func.func @narrow_index(%A: memref<8xf32>, %x: f32) {
    // expected-remark @below {{data layout does not give 'index' 64 bits}}
    affine.for %i = 0 to 8 {
      affine.store %x, %A[%i] : memref<8xf32>
    }
    return
  }
}
