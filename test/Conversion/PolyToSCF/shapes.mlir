// RUN: polymlir-opt %s --convert-poly-to-scf | FileCheck %s

// Full vectors have no mask; the edge has one. Nothing needs a guard.
// CHECK-LABEL: @edge
// CHECK-NOT: scf.if
// CHECK: scf.for
// CHECK: vector.store
// CHECK: vector.maskedstore
func.func @edge(%a: memref<37xf32>, %v: f32) {
  poly.scop {
    poly.array "A" = %a : memref<37xf32>
    poly.stmt "{ S[i] : 0 <= i < 37 }" {
    ^bb0(%i: index):
      poly.write %v to "{ S[i] -> A[i] }" : f32
    }
    poly.schedule {
      poly.loop {
        poly.loop vector(8) {
          poly.run "{ S[i] -> [floor(i / 8), i mod 8] }"
        }
      }
    }
  } original {
  }
  return
}

// The accumulator is loaded before its loop and stored after it, and the
// expanded scalar is contracted to one vector for each thread.
// CHECK-LABEL: @accumulator
// CHECK: omp.parallel
// CHECK: memref.alloca() {{.*}} : memref<4xf64>
// CHECK: omp.loop_nest
// CHECK: scf.for {{.*}} iter_args({{.*}}) -> (vector<4xf64>)
// CHECK-COUNT-1: vector.load
// CHECK-NOT: vector.load
// CHECK-NOT: vector.store
// CHECK: scf.yield
func.func @accumulator(%a: memref<512x512xf64> {llvm.noalias}, %b: memref<512xf64>, %zero: f64) {
  poly.scop {
    poly.array "A" = %a : memref<512x512xf64>
    poly.array "B" = %b : memref<512xf64>
    poly.local "L" rank 1 : f64
    poly.stmt "{ Start[j] : 0 <= j < 512 }" {
    ^bb0(%j: index):
      poly.write %zero to "{ Start[j] -> L[j] }" : f64
    }
    poly.stmt "{ Add[j, k] : 0 <= j, k < 512 }" {
    ^bb0(%j: index, %k: index):
      %0 = poly.read "{ Add[j, k] -> L[j] }" : f64
      %1 = poly.read "{ Add[j, k] -> A[k, j] }" : f64
      %2 = arith.addf %0, %1 : f64
      poly.write %2 to "{ Add[j, k] -> L[j] }" : f64
    }
    poly.stmt "{ End[j] : 0 <= j < 512 }" {
    ^bb0(%j: index):
      %0 = poly.read "{ End[j] -> L[j] }" : f64
      poly.write %0 to "{ End[j] -> B[j] }" : f64
    }
    poly.schedule {
      poly.loop parallel {
        poly.loop vector(4) {
          poly.run "{ Start[j] -> [floor(j / 4), j mod 4] }"
        }
        poly.loop {
          poly.loop vector(4) {
            poly.run "{ Add[j, k] -> [floor(j / 4), k, j mod 4] }"
          }
        }
        poly.loop vector(4) {
          poly.run "{ End[j] -> [floor(j / 4), j mod 4] }"
        }
      }
    }
  } original {
  }
  return
}

// Lanes outside their extent cannot be generated, so the original stays.
// CHECK-LABEL: @too_many_lanes
// CHECK-NEXT: affine.for
func.func @too_many_lanes(%a: memref<9xf32>, %v: f32) {
  poly.scop {
    poly.array "A" = %a : memref<9xf32>
    poly.stmt "{ S[i] : 0 <= i < 9 }" {
    ^bb0(%i: index):
      poly.write %v to "{ S[i] -> A[i] }" : f32
    }
    poly.schedule {
      poly.loop vector(8) {
        poly.run "{ S[i] -> [i] }"
      }
    }
  } original {
    affine.for %i = 0 to 9 {
      affine.store %v, %a[%i] : memref<9xf32>
    }
  }
  return
}
