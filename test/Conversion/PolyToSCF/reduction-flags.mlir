// RUN: polymlir-opt %s --polymlir-optimize="cpu=haswell" | FileCheck %s

// Vector lanes start at the identity, an infinity, so their updates lose `ninf` and keep the rest.

// CHECK-LABEL: @maximum
// CHECK: arith.maximumf %{{.*}} fastmath<nnan> : vector<8xf32>
// CHECK-NOT: ninf{{.*}}vector
func.func @maximum(%a: memref<?xf32>, %n: index, %initial: f32) -> f32 {
  %result = affine.for %i = 0 to %n iter_args(%best = %initial) -> f32 {
    %x = affine.load %a[%i] : memref<?xf32>
    %next = arith.maximumf %best, %x fastmath<nnan,ninf> : f32
    affine.yield %next : f32
  }
  return %result : f32
}

// CHECK-LABEL: @least_magnitude
// CHECK: arith.cmpf olt, %{{[^ ]*}}, %{{[^ ]*}} : vector<8xf32>
// CHECK-NOT: ninf{{.*}}vector
func.func @least_magnitude(%a: memref<?xf32>, %n: index, %initial: f32) -> f32 {
  %result = affine.for %i = 0 to %n iter_args(%best = %initial) -> f32 {
    %x = affine.load %a[%i] : memref<?xf32>
    %magnitude = math.absf %x : f32
    %is_less = arith.cmpf olt, %magnitude, %best fastmath<ninf> : f32
    %next = arith.select %is_less, %magnitude, %best : f32
    affine.yield %next : f32
  }
  return %result : f32
}
